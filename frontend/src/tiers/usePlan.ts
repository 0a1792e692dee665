import { useCallback, useEffect, useState } from "react";
import { call } from "../api/client";
import type { TreeRun } from "../api/types.gen";
import { useFresh } from "../panel/useFresh";
import { useStore } from "../store/store";
import { continues } from "./tasks";

const typingMillis = 250;

/** The run that starting a plan would take up, if there is one. */
async function earlierRun(plan: TreeRun): Promise<TreeRun | undefined> {
  const namesakes = Object.values(useStore.getState().threads)
    // A long title is cut short.
    .filter(({ parent, tier }) => !parent && tier && plan.name.startsWith(tier.title.replace(/…$/, "")))
    .sort((a, b) => b.updatedAt - a.updatedAt);
  for (const { id } of namesakes) {
    const { run } = await call("tree", { thread: id });
    if (run && continues(run, plan)) return run;
  }
  return undefined;
}

/** The dry run of a file, or its refusal. It follows edits to the file while watching. */
export function usePlan(typed: string, workers: number, watching: boolean) {
  const [file, setFile] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setFile(typed), typingMillis);
    return () => clearTimeout(timer);
  }, [typed]);
  const load = useCallback(async () => {
    const plan = file ? (await call("planTree", { file, workers, changes: {} })).run : null;
    return plan && { plan, earlier: await earlierRun(plan) };
  }, [file, workers]);
  const { value, error, outdated, reload } = useFresh(load, watching);
  return { plan: value?.plan, earlier: value?.earlier, error, settled: !outdated && file === typed, reload };
}
