import { useMemo } from "react";
import { useRun } from "../store/run";
import { useStore } from "../store/store";
import { type Family, families, wasCutShort } from "../store/threads";

/** A thread that ended early goes on only if the user says so. Archiving it says no. */
function isStranded(family: Family): boolean {
  const { thread } = family;
  const early =
    thread.status === "failed" || (thread.status === "stopped" && Boolean(thread.interrupted || thread.capped));
  return (early || wasCutShort(family)) && !thread.archived;
}

export function useWaiting() {
  const threads = useStore((state) => state.threads);
  const asking = Object.values(threads).filter((thread) => thread.requests.length > 0);
  const stranded = useMemo(() => families(threads).filter(isStranded), [threads]);
  const run = useRun((state) => (state.run?.remote ? state.run : undefined));
  const unpublished = threads[run?.id ?? ""]?.archived ? undefined : run;
  const count = asking.flatMap((thread) => thread.requests).length + stranded.length + (unpublished ? 1 : 0);
  return { asking, stranded, unpublished, count };
}
