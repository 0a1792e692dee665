import { create } from "zustand";
import { type ApiError, asApiError, call, newKey } from "../api/client";
import type { Staged } from "../api/types.gen";
import { refresh } from "../store/feed";
import { recall, remember } from "../store/storage";
import { select, useStore } from "../store/store";

export interface Draft {
  text: string;
  files: Staged[];
  /** How many files are on their way. */
  staging?: number;
  /** The last try that failed or is under way. Sending the same again reuses its key, so it arrives once. */
  attempt?: { content: string; key: string };
  sending?: boolean;
  error?: ApiError;
}

/** The drafts by slot, and a count of the messages sent. */
export const useDrafts = create(() => ({ drafts: {} as Record<string, Draft>, sent: 0 }));

/** Where a draft is kept: under its thread or, before there is one, under the project. */
export function slotOf(thread: string | undefined): string {
  return `draft.${thread ?? useStore.getState().app?.project?.dir}`;
}

export function draftAt(slot: string): Draft {
  return useDrafts.getState().drafts[slot] ?? { text: recall(slot) ?? "", files: [] };
}

export function updateDraft(slot: string, changes: Partial<Draft>) {
  useDrafts.setState(({ drafts }) => ({ drafts: { ...drafts, [slot]: { ...draftAt(slot), ...changes } } }));
}

export function writeDraft(slot: string, text: string) {
  updateDraft(slot, { text });
  remember(slot, text);
}

export function attach(slot: string, file: Staged) {
  updateDraft(slot, { files: [...draftAt(slot).files.filter(({ id }) => id !== file.id), file] });
}

export function detach(slot: string, files: Staged[]) {
  updateDraft(slot, { files: draftAt(slot).files.filter((file) => !files.includes(file)) });
}

export function canSend(draft: Draft): boolean {
  return (draft.text.trim() !== "" || draft.files.length > 0) && !draft.sending && !draft.staging;
}

/** Sends a thread's draft or, with no thread, starts one. The text goes only once it is stored. */
export async function sendDraft(thread: string | undefined) {
  const slot = slotOf(thread);
  const draft = draftAt(slot);
  if (!canSend(draft)) return;
  const message = { text: draft.text.trim(), attachments: draft.files };
  const content = JSON.stringify(message);
  const attempt = draft.attempt?.content === content ? draft.attempt : { content, key: newKey() };
  updateDraft(slot, { attempt, sending: true, error: undefined });
  let target = thread;
  try {
    if (thread) await call("send", { thread, key: attempt.key, ...message });
    else {
      target = (await call("new", { key: attempt.key, ...message, changes: {} })).id;
      await refresh();
    }
  } catch (error) {
    updateDraft(slot, { sending: false, error: asApiError(error) });
    return;
  }
  // What was typed in the meantime stays, and moves to the new thread.
  const typed = draftAt(slot).text;
  writeDraft(slot, "");
  writeDraft(slotOf(target), typed.startsWith(draft.text) ? typed.slice(draft.text.length) : typed);
  detach(slot, draft.files);
  updateDraft(slot, { attempt: undefined, sending: false });
  useDrafts.setState(({ sent }) => ({ sent: sent + 1 }));
  if (!thread && target && !useStore.getState().selected) select(target);
}
