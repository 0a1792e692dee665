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

export function forgetDraft(thread: string) {
  writeDraft(slotOf(thread), "");
  updateDraft(slotOf(thread), { files: [] });
}

/** Where the files that are on their way will go. */
const arrivals = new Set<{ slot: string }>();

/** Adds files to a draft, one at a time. */
export async function attach(slot: string, uploads: (() => Promise<Staged>)[]) {
  const to = { slot };
  const count = (more: number) => updateDraft(to.slot, { staging: (draftAt(to.slot).staging ?? 0) + more });
  arrivals.add(to);
  count(uploads.length);
  for (const upload of uploads) {
    try {
      const file = await upload();
      updateDraft(to.slot, { files: [...draftAt(to.slot).files.filter(({ id }) => id !== file.id), file] });
    } catch (error) {
      updateDraft(to.slot, { error: asApiError(error) });
    }
    count(-1);
  }
  arrivals.delete(to);
}

function moveDraft(from: string, to: string) {
  const { text, files, staging, error } = draftAt(from);
  writeDraft(from, "");
  updateDraft(from, { files: [], staging: 0, error: undefined });
  writeDraft(to, text);
  updateDraft(to, { files, staging, error });
  for (const arrival of arrivals) if (arrival.slot === from) arrival.slot = to;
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
  // What was typed or attached in the meantime stays, and moves to the new thread.
  const typed = draftAt(slot).text;
  writeDraft(slot, typed.startsWith(draft.text) ? typed.slice(draft.text.length) : typed);
  detach(slot, draft.files);
  updateDraft(slot, { attempt: undefined, sending: false });
  if (!thread) moveDraft(slot, slotOf(target));
  useDrafts.setState(({ sent }) => ({ sent: sent + 1 }));
  if (!thread && target && !useStore.getState().selected) select(target);
}
