import { create } from "zustand";
import { recallAll, remember } from "./storage";

const prefix = "typed.";

/** What has been typed into fields and not yet sent, by `owner/field`. It outlasts the field, and the page. */
export const useAllTyped = create<Record<string, string | undefined>>(() => recallAll(prefix));

/** With no text, the field is forgotten. Stored is what of it may go to the browser's storage. */
export function setTyped(key: string, text: string | undefined, stored = text) {
  useAllTyped.setState(({ [key]: _, ...rest }) => (text === undefined ? rest : { ...rest, [key]: text }), true);
  remember(prefix + key, stored ?? "");
}

/** The state of a field that belongs to a thread or a project. */
export function useTyped(owner: string, field: string) {
  const key = `${owner}/${field}`;
  return [useAllTyped((all) => all[key]), (text: string | undefined) => setTyped(key, text), key] as const;
}

export function forgetTyped(owner: string) {
  for (const key of Object.keys(useAllTyped.getState())) if (key.startsWith(`${owner}/`)) setTyped(key, undefined);
}
