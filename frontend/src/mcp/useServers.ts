import { useEffect, useState } from "react";
import { type ApiError, asApiError, call } from "../api/client";
import type { MCPResponse } from "../api/types.gen";
import { useStore } from "../store/store";

/** The servers and the project's trust, fetched again whenever the app's state changes. */
export function useServers(start: boolean): { value?: MCPResponse; error?: ApiError } {
  const app = useStore((state) => state.app);
  const [result, setResult] = useState<{ value?: MCPResponse; error?: ApiError }>({});
  useEffect(() => {
    if (!app?.project) return;
    let wanted = true;
    call("mcp", { start }).then(
      (value) => wanted && setResult({ value }),
      (error: unknown) => wanted && setResult(({ value }) => ({ value, error: asApiError(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [app, start]);
  return result;
}
