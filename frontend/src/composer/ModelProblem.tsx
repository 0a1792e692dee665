import { useCallback } from "react";
import { call } from "../api/client";
import { Failure } from "../ui/Failure";
import { useLoad } from "../ui/useLoad";

/** Says why a new thread could not work with a model. Asking has a local server load it, so this waits for the first key. */
export function ModelProblem({ model }: { model: string }) {
  const { error } = useLoad(useCallback(() => call("checkModel", { model }), [model]));
  return <Failure error={error} />;
}
