import { create } from "zustand";
import { call } from "../api/client";
import type { TypeDraft, TypeReview } from "../api/types.gen";
import { refresh } from "../store/feed";
import { useStore } from "../store/store";
import { keepUnsaved, unsavedIn } from "../store/unsaved";
import { clearOutcomes } from "./outcomes";

export interface Editing {
  draft: TypeDraft;
  /** The text as it was opened, before any change. */
  opened: string;
  /** The form's values before the draft's edits; absent while the file is edited as text. */
  fields?: Record<string, string>;
  review: TypeReview;
  /** Set while the user is asked whether to discard the changes. */
  leaving?: boolean;
}

const formOf = ({ app } = useStore.getState()) => `type:${app?.project?.dir}`;

/** A changed draft stays with its project until it is saved or discarded. Last names the type or file to return to. */
export const useEditing = create<{ editing?: Editing; last?: string }>(() => ({ editing: unsavedIn(formOf()) }));

useEditing.subscribe(({ editing }, before) => {
  if (editing !== before.editing) keepUnsaved(formOf(), editing && isChanged(editing) ? editing : undefined);
});

useStore.subscribe((now, before) => {
  if (formOf(now) !== formOf(before)) useEditing.setState({ editing: unsavedIn(formOf(now)), last: undefined });
});

function change(changes: Partial<Editing>) {
  useEditing.setState(({ editing }) => ({ editing: editing && { ...editing, ...changes } }));
}

async function start(draft: TypeDraft, builtIn?: string) {
  const review = await call("reviewType", draft);
  // A form cannot show a mistake in the front matter's syntax.
  const fields = review.problem?.reason === "frontmatter" ? undefined : review.fields;
  clearOutcomes();
  useEditing.setState({ editing: { draft, opened: draft.text, fields, review }, last: builtIn ?? draft.file });
}

export function createType() {
  return start({ file: "", version: "", text: "---\n---\n" });
}

export async function editFile(file: string) {
  await start(await call("openType", { file }));
}

export async function overrideType(name: string) {
  await start(await call("overrideType", { name }), name);
}

export function isChanged({ draft, opened, fields }: Editing): boolean {
  return draft.text !== opened || Object.entries(draft.edits ?? {}).some(([key, value]) => value !== fields?.[key]);
}

/** Takes a new draft and has it reviewed. The answer is dropped if the user has typed on. */
export async function revise(draft: TypeDraft) {
  change({ draft, leaving: false });
  // The last review stays on screen if there is no answer; saving then reports why.
  const review = await call("reviewType", draft).catch(() => undefined);
  if (review && useEditing.getState().editing?.draft === draft) change({ review });
}

/** The project's files may have changed while the draft was out of sight. */
export function reviewAgain() {
  const { editing } = useEditing.getState();
  if (editing) void revise(editing.draft);
}

/** Moves the edits into the text, and shows that as a form or as it is. */
export async function showAs(view: "form" | "text", { draft }: Editing) {
  const review = await call("reviewType", draft);
  if (useEditing.getState().editing?.draft !== draft) return;
  const fields = view === "form" ? review.fields : undefined;
  change({ draft: { ...draft, text: review.text, edits: undefined }, review, fields });
}

/** Reads the file again. Edits in the form are laid over it; changes to its text are lost. */
export async function reload({ draft, fields }: Editing) {
  const fresh = await call("openType", { file: draft.file });
  const review = await call("reviewType", fresh);
  change({ opened: fresh.text, fields: fields && review.fields, review });
  await revise({ ...fresh, edits: review.fields && draft.edits });
}

export async function save({ draft }: Editing) {
  try {
    const saved = await call("saveType", draft);
    await refresh();
    useEditing.setState({ editing: undefined, last: saved.source });
  } catch (error) {
    const review = await call("reviewType", draft);
    change({ review });
    if (!review.outdated && !review.problem) throw error;
  }
}

/** Goes back to the list, asking first if that would lose changes. Asked twice, it takes the question back. */
export function leave(editing: Editing) {
  if (isChanged(editing)) change({ leaving: !editing.leaving });
  else discard();
}

export function discard() {
  useEditing.setState({ editing: undefined });
}
