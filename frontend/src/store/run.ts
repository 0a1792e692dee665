import { create } from "zustand";
import { type ApiError, asApiError, call } from "../api/client";
import type { Thread, TreeRun } from "../api/types.gen";
import { pause } from "../ui/pause";
import { useStore } from "./store";
import { ancestorsOf } from "./threads";

/** A large tree is a large answer, so a busy run is fetched a few times a second at most. */
const restMillis = 150;

/** The run that the open thread is a tier of, or else the latest: null if there is none, undefined until that is known. */
export const useRun = create<{ run?: TreeRun | null; error?: ApiError }>(() => ({}));

export function useRunOf(thread: Thread | undefined): TreeRun | undefined {
  return useRun(({ run }) =>
    thread?.tier && run?.sessions.some((each) => each.thread === thread.id) ? run : undefined,
  );
}

export function isUp(run: TreeRun): boolean {
  return run.status === "starting" || run.status === "running";
}

/** The first tier of the open thread's run, if it has one. */
function openRunId(): string | undefined {
  const { threads, selected } = useStore.getState();
  const thread = threads[selected ?? ""];
  return thread?.tier && (ancestorsOf(threads, thread.id).at(-1) ?? thread).id;
}

let loading = false;
let outdated = false;

/** Loads take turns, so no answer overwrites a newer one. */
export async function reloadRun() {
  outdated = true;
  if (loading) return;
  loading = true;
  while (outdated) {
    outdated = false;
    const { epoch, threads } = useStore.getState();
    const thread = openRunId();
    const wanted = () => epoch === useStore.getState().epoch && thread === openRunId();
    try {
      const run = Object.values(threads).some((each) => each.tier) ? await call("tree", { thread }) : null;
      if (wanted()) useRun.setState({ run, error: undefined });
    } catch (error) {
      if (wanted()) useRun.setState({ error: asApiError(error) });
    }
    await pause(restMillis);
  }
  loading = false;
}

/** Keeps the run up to date for as long as the page lives. */
export function followRun() {
  let last = "";
  useStore.subscribe((now, before) => {
    const id = openRunId();
    const version = [now.epoch, now.treeCursor, id, now.outage === null, Object.keys(now.threads).length].join();
    if (version === last || now.app === null) return;
    last = version;
    const otherRun = id !== undefined && id !== useRun.getState().run?.id;
    if (otherRun || now.app.project?.dir !== before.app?.project?.dir)
      useRun.setState({ run: undefined, error: undefined });
    if (!now.outage) void reloadRun();
  });
}
