import { useShallow } from "zustand/react/shallow";
import type { Thread } from "../api/types.gen";
import type { Threads } from "../store/mirror";
import { useRun } from "../store/run";
import { useStore } from "../store/store";

/** A thread that ended early goes on only if the user says so. Archiving it says no. */
function isStranded(thread: Thread): boolean {
  const early =
    thread.status === "failed" || (thread.status === "stopped" && Boolean(thread.interrupted || thread.capped));
  return early && !thread.parent && !thread.archived;
}

export function useWaiting() {
  const where = (test: (thread: Thread) => boolean) => (state: { threads: Threads }) =>
    Object.values(state.threads).filter(test);
  const asking = useStore(useShallow(where((thread) => thread.requests.length > 0)));
  const stranded = useStore(useShallow(where(isStranded)));
  const run = useRun((state) => (state.run?.remote ? state.run : undefined));
  const unpublished = useStore((state) => (state.threads[run?.id ?? ""]?.archived ? undefined : run));
  const count = asking.flatMap((thread) => thread.requests).length + stranded.length + (unpublished ? 1 : 0);
  return { asking, stranded, unpublished, count };
}
