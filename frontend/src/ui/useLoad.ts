import { useEffect, useState } from "react";
import { type ApiError, asApiError, call } from "../api/client";
import type { Routes } from "../api/types.gen";

/** Fetches again whenever one of its causes changes, and on reload. The last value stays until the next arrives. */
export function useLoad<T>(load: () => Promise<T>, causes: unknown[]) {
  const [result, setResult] = useState<{ value?: T; error?: ApiError }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setResult({ value }),
      (error: unknown) => wanted && setResult(({ value }) => ({ value, error: asApiError(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [round, ...causes]);
  return { ...result, reload: () => setRound((last) => last + 1) };
}

/** Loads a route's answer, again whenever its input changes. */
export function useCall<Name extends keyof Routes>(name: Name, input: Routes[Name]["in"], ...causes: unknown[]) {
  return useLoad(() => call(name, input), [name, JSON.stringify(input), ...causes]);
}
