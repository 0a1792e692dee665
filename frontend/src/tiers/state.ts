import { create } from "zustand";
import { small, uncover, usePanel } from "../panel/state";
import { select, useStore } from "../store/store";

/** The file that the start form opened with, which may be empty; null while the form is closed. */
export const useStart = create<{ file: string | null }>(() => ({ file: null }));

useStore.subscribe((now, before) => {
  if (now.app?.project?.dir !== before.app?.project?.dir) closeStart();
});

export function closeStart() {
  useStart.setState({ file: null });
}

export function offerStart(file = "") {
  useStart.setState({ file });
  usePanel.setState({ open: true, tab: "tiers" });
}

export function showTree() {
  closeStart();
  usePanel.setState({ open: true, tab: "tiers" });
}

/** Opens a tier's thread from the panel, which may be covering it. */
export function openTier(thread: string) {
  select(thread);
  uncover();
}

/** Opens a run's first tier, with the tree beside it if there is room. */
export function openRun(id: string) {
  openTier(id);
  closeStart();
  if (!small.matches) showTree();
}
