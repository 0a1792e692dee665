import { useCallback, useEffect, useRef, useState } from "react";
import { type ApiError, asApiError } from "../api/client";
import type { Mirror } from "../store/mirror";
import { useStore } from "../store/store";

const gatherMillis = 500;

/** Changes when a tool call ends. Only the open thread's calls are known; the others show it in their activity. */
function progress({ threads, timelines: [latest] }: Mirror): string {
  const calls = latest?.rows.findLast((row) => row.calls)?.calls ?? [];
  const others = Object.values(threads).map(({ status, activity, usage }) => [status, activity, usage.inputTokens]);
  return [calls.map(({ id, state }) => id + state), others].join();
}

/**
 * Like useLoad, and while watching it also loads again when a tool call ends or the window regains focus.
 * Loads take turns, so a busy thread can neither pile them up nor keep a slow one from being shown.
 */
export function useFresh<T>(load: () => Promise<T>, watching: boolean) {
  const [round, setRound] = useState(0);
  const [result, setResult] = useState<{ load?: typeof load; round?: number; value?: T; error?: ApiError }>({});
  const inFlight = useRef(false);
  const missed = useRef(false);
  const reload = useCallback(() => setRound((last) => last + 1), []);

  useEffect(() => {
    if (inFlight.current || (result.load === load && result.round === round)) return;
    inFlight.current = true;
    const settle = (outcome: { value?: T; error?: ApiError }) => {
      inFlight.current = false;
      setResult({ load, round, ...outcome });
    };
    load().then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error: asApiError(error) }),
    );
  }, [load, round, result]);

  useEffect(() => {
    if (watching && missed.current) reload();
    missed.current = !watching;
    if (!watching) return;
    let timer: number | undefined;
    let last = progress(useStore.getState());
    const unsubscribe = useStore.subscribe((state) => {
      const now = progress(state);
      if (now === last) return;
      last = now;
      timer ??= window.setTimeout(() => {
        timer = undefined;
        reload();
      }, gatherMillis);
    });
    window.addEventListener("focus", reload);
    return () => {
      unsubscribe();
      window.clearTimeout(timer);
      window.removeEventListener("focus", reload);
    };
  }, [watching, reload]);

  return { value: result.value, error: result.error, outdated: result.load !== load, reload };
}
