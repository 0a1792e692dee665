import { useCallback, useEffect, useState } from "react";
import { call } from "../api/client";
import { useFresh } from "../panel/useFresh";

const typingMillis = 250;

/** The dry run of a file with the run that it would take up, or its refusal. It follows edits to the file while watching. */
export function usePlan(typed: string, workers: number, afresh: boolean, watching: boolean) {
  const [file, setFile] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setFile(typed), typingMillis);
    return () => clearTimeout(timer);
  }, [typed]);
  const load = useCallback(
    async () => (file ? call("planTree", { file, workers, afresh, changes: {} }) : null),
    [file, workers, afresh],
  );
  const { value, error, outdated, reload } = useFresh(load, watching);
  return { plan: value?.run, earlier: value?.earlier, error, settled: !outdated && file === typed, reload };
}
