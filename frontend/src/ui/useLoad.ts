import { useEffect, useState } from "react";
import { type ApiError, asApiError } from "../api/client";

/** Fetches whenever load changes, so load must be memoised. The last value stays until the next arrives. */
export function useLoad<T>(load: () => Promise<T>): { value?: T; error?: ApiError } {
  const [result, setResult] = useState<{ value?: T; error?: ApiError }>({});
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setResult({ value }),
      (error: unknown) => wanted && setResult(({ value }) => ({ value, error: asApiError(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [load]);
  return result;
}
