import { create } from "zustand";
import { type ApiError, asApiError, call, newKey } from "../api/client";
import { refresh } from "../store/feed";
import { recall, remember } from "../store/storage";
import { select, useStore } from "../store/store";

export interface Draft {
  text: string;
  /** The last try that failed or is under way. Sending the same text again reuses its key, so it arrives once. */
  attempt?: { text: string; key: string };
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
  return useDrafts.getState().drafts[slot] ?? { text: recall(slot) ?? "" };
}

function update(slot: string, changes: Partial<Draft>) {
  useDrafts.setState(({ drafts }) => ({ drafts: { ...drafts, [slot]: { ...draftAt(slot), ...changes } } }));
}

export function writeDraft(slot: string, text: string) {
  update(slot, { text });
  remember(slot, text);
}

/** Sends a thread's draft or, with no thread, starts one. The text goes only once it is stored. */
export async function sendDraft(thread: string | undefined) {
  const slot = slotOf(thread);
  const draft = draftAt(slot);
  const text = draft.text.trim();
  if (!text || draft.sending) return;
  const attempt = draft.attempt?.text === text ? draft.attempt : { text, key: newKey() };
  update(slot, { attempt, sending: true, error: undefined });
  let target = thread;
  try {
    if (thread) await call("send", { thread, ...attempt });
    else {
      target = (await call("new", { ...attempt, changes: {} })).id;
      await refresh();
    }
  } catch (error) {
    update(slot, { sending: false, error: asApiError(error) });
    return;
  }
  // What was typed in the meantime stays, and moves to the new thread.
  const typed = draftAt(slot).text;
  writeDraft(slot, "");
  writeDraft(slotOf(target), typed.startsWith(draft.text) ? typed.slice(draft.text.length) : typed);
  update(slot, { attempt: undefined, sending: false });
  useDrafts.setState(({ sent }) => ({ sent: sent + 1 }));
  if (!thread && target && !useStore.getState().selected) select(target);
}
