import { create } from "zustand";
import { asApiError } from "../api/client";
import type { Imported, ImportTypeRequest } from "../api/types.gen";
import { refresh } from "../store/feed";

export interface Outcome {
  id: number;
  source: string;
  /** Absent while the import runs. */
  result?: Imported;
  /** What was sent, so that a clash can be settled without choosing the file again. */
  request?: ImportTypeRequest;
}

export const useOutcomes = create<{ outcomes: Outcome[] }>(() => ({ outcomes: [] }));

let lastId = 0;

/** Shows these files as the latest import, in place of the one before. */
export function begin(sources: string[]): number[] {
  const outcomes = sources.map((source) => ({ id: ++lastId, source }));
  useOutcomes.setState({ outcomes });
  return outcomes.map(({ id }) => id);
}

export function clearOutcomes() {
  begin([]);
}

export function update(id: number, changes: Partial<Outcome>) {
  useOutcomes.setState(({ outcomes }) => ({
    outcomes: outcomes.map((outcome) => (outcome.id === id ? { ...outcome, ...changes } : outcome)),
  }));
}

/** Runs one import and shows its result, or its failure. */
export async function settle(id: number, run: () => Promise<Imported>) {
  try {
    update(id, { result: await run() });
    void refresh();
  } catch (error) {
    const problem = asApiError(error).message;
    update(id, { result: { source: "", status: "failed", type: null, changes: [], notes: [], problem } });
  }
}
