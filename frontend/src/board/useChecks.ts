import { useCallback, useEffect, useState } from "react";
import { call } from "../api/client";
import type { CheckProgress } from "../api/types.gen";
import { useCurrent } from "../panel/useCurrent";
import { pause } from "../ui/pause";

const progressMillis = 400;

export type Checking = ReturnType<typeof useChecks>;

/** A board's checks, which run again when its files change or run does. While they are outdated, their progress is known. */
export function useChecks(path: string, run: number, shown: boolean) {
  const load = useCallback(async () => ({ at: Date.now(), ...(await call("check", { path })) }), [path, run]);
  const { value, error, outdated } = useCurrent(load, shown, { filesAlone: true });
  const [progress, setProgress] = useState<CheckProgress>();
  useEffect(() => {
    if (!outdated || !shown) return;
    let wanted = true;
    void (async () => {
      while (wanted) {
        await pause(progressMillis);
        // The run itself reports an outage.
        const now = wanted ? await call("checkProgress", { path }).catch(() => undefined) : undefined;
        if (wanted) setProgress(now?.running.length ? now : undefined);
      }
    })();
    return () => {
      wanted = false;
      setProgress(undefined);
    };
  }, [path, outdated, shown]);
  return { value, error, outdated, progress };
}
