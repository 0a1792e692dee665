import type { Changes } from "../api/types.gen";
import { small, uncover, usePanel } from "../panel/state";
import { select, useStore } from "../store/store";
import { keepUnsaved, unsavedIn, useUnsaved } from "../store/unsaved";

/** What the user has chosen in the start form. The rest follows the run that is continued, or else the composer. */
interface Start {
  open?: boolean;
  file?: string;
  workers?: number;
  changes?: Changes;
  publish?: boolean;
  afresh?: boolean;
}

const formOf = ({ app } = useStore.getState()) => `start:${app?.project?.dir}`;

export function useStart(): Start {
  return useUnsaved<Start>(useStore(formOf), {})[0];
}

export function choose(choices: Start) {
  keepUnsaved(formOf(), { ...unsavedIn<Start>(formOf()), ...choices });
}

export function closeStart() {
  keepUnsaved(formOf());
}

export function offerStart(file?: string) {
  choose(file ? { open: true, file } : { open: true });
  usePanel.setState({ open: true, tab: "tiers" });
}

export function showTree() {
  choose({ open: false });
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
