import { create } from "zustand";
import { ApiError, asApiError, call, newKey } from "../api/client";
import type { Staged } from "../api/types.gen";
import { refresh } from "../store/feed";
import { recall, remember } from "../store/storage";
import { select, useStore } from "../store/store";
import { t } from "../words/t";

const mostFiles = 10;

export interface Draft {
  text: string;
  files: Staged[];
  /** The names of the files that are on their way. */
  staging: string[];
  /** Those that got no answer, while the error shows. A page that is being reloaded sees its uploads fail so. */
  missed?: string[];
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

/** A draft as the last page left it. The program keeps the files themselves, once they have reached it. */
function recallDraft(slot: string): Draft {
  const draft: Draft = { text: recall(slot) ?? "", files: [], staging: [] };
  try {
    const { files, staging }: Draft = JSON.parse(recall(`files.${slot}`) ?? "");
    const lost = t("The page closed before {names} had been attached. Attach again.", { names: staging.join(", ") });
    return { ...draft, files, error: staging.length > 0 ? new ApiError(lost, "failed") : undefined };
  } catch {
    return draft;
  }
}

export function draftAt(slot: string): Draft {
  return useDrafts.getState().drafts[slot] ?? recallDraft(slot);
}

export function updateDraft(slot: string, changes: Partial<Draft>) {
  const draft = { ...draftAt(slot), ...changes };
  if (!draft.error) draft.missed = undefined;
  const { text, files, missed = [] } = draft;
  const staging = [...new Set([...missed, ...draft.staging])];
  useDrafts.setState(({ drafts }) => ({ drafts: { ...drafts, [slot]: draft } }));
  remember(slot, text);
  remember(`files.${slot}`, files.length + staging.length > 0 ? JSON.stringify({ files, staging }) : "");
}

/** Puts text in a draft, after whatever is there. */
export function addToDraft(slot: string, text: string) {
  updateDraft(slot, { text: [draftAt(slot).text.trimEnd(), text].filter(Boolean).join("\n\n") });
}

export function forgetDraft(thread: string) {
  updateDraft(slotOf(thread), { text: "", files: [] });
}

/** Where the files that are on their way will go. */
const arrivals = new Set<{ slot: string }>();

/** Adds files to a draft, one at a time. */
export async function attach(slot: string, uploads: File[], stage: (file: File) => Promise<Staged>) {
  const to = { slot };
  arrivals.add(to);
  updateDraft(slot, { staging: [...draftAt(slot).staging, ...uploads.map(({ name }) => name)] });
  const refused: string[] = [];
  for (const upload of uploads) {
    try {
      const file = await stage(upload);
      // An id begins with the hash of the content.
      const others = draftAt(to.slot).files.filter(({ id }) => id.split("-")[0] !== file.id.split("-")[0]);
      if (others.length >= mostFiles) {
        refused.push(upload.name);
        const names = refused.join(", ");
        throw new Error(t("A message takes at most {count} files. Not attached: {names}", { count: mostFiles, names }));
      }
      updateDraft(to.slot, { files: [...others, file] });
    } catch (failure) {
      const error = asApiError(failure);
      const { missed = [] } = draftAt(to.slot);
      updateDraft(to.slot, { error, missed: error.code === "unreachable" ? [...missed, upload.name] : missed });
    }
    const { staging } = draftAt(to.slot);
    updateDraft(to.slot, { staging: staging.toSpliced(staging.indexOf(upload.name), 1) });
  }
  arrivals.delete(to);
}

/** Resolves when no file is on its way to a draft. */
function attached(slot: string): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = useDrafts.subscribe(() => {
      if (draftAt(slot).staging.length > 0) return;
      unsubscribe();
      resolve();
    });
  });
}

function moveDraft(from: string, to: string) {
  const { text, files, staging, error } = draftAt(from);
  updateDraft(to, { text, files, staging, error });
  updateDraft(from, { text: "", files: [], staging: [], error: undefined });
  for (const arrival of arrivals) if (arrival.slot === from) arrival.slot = to;
}

export function detach(slot: string, files: Staged[]) {
  updateDraft(slot, { files: draftAt(slot).files.filter(({ id }) => !files.some((file) => file.id === id)) });
}

export function canSend(draft: Draft): boolean {
  return (draft.text.trim() !== "" || draft.files.length + draft.staging.length > 0) && !draft.sending;
}

/** Sends a thread's draft or, with no thread, starts one. The text goes only once it is stored. */
export async function sendDraft(thread: string | undefined) {
  const slot = slotOf(thread);
  let draft = draftAt(slot);
  if (!canSend(draft)) return;
  if (draft.staging.length > 0) {
    updateDraft(slot, { sending: true, error: undefined });
    await attached(slot);
    updateDraft(slot, { sending: false });
    draft = { ...draftAt(slot), text: draft.text };
    // Without one of its files, it is not the message that was meant.
    if (draft.error || !canSend(draft)) return;
  }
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
  updateDraft(slot, { text: typed.startsWith(draft.text) ? typed.slice(draft.text.length) : typed });
  detach(slot, draft.files);
  updateDraft(slot, { attempt: undefined, sending: false });
  if (!thread) moveDraft(slot, slotOf(target));
  useDrafts.setState(({ sent }) => ({ sent: sent + 1 }));
  if (!thread && target && !useStore.getState().selected) select(target);
}
