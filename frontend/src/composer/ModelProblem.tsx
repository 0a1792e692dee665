import { Failure } from "../ui/Failure";
import { useCall } from "../ui/useLoad";

/** Says why a new thread could not work with a model. Asking has a local server load it, so this waits for the first key. */
export function ModelProblem({ model }: { model: string }) {
  const { error } = useCall("checkModel", { model });
  return <Failure error={error} />;
}
