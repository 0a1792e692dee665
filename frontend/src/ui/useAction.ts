import { useRef, useState } from "react";
import { type ApiError, asApiError } from "../api/client";

/** Runs one action at a time, and keeps its failure to be shown in place. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<ApiError | null>(null);
  // State lags by a render, which a double click can beat.
  const running = useRef(false);

  async function run(action: () => Promise<unknown>) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    setError(null);
    try {
      await action();
    } catch (failure) {
      setError(asApiError(failure));
    } finally {
      running.current = false;
      setBusy(false);
    }
  }

  return { run, busy, error };
}
