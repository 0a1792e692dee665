import { useMemo } from "react";
import { setTyped, useAllTyped } from "./typed";

/** The forms that hold more than is stored, since a secret stays in memory. */
const withSecrets = new Set<string>();

function askBeforeLeaving(event: Event) {
  event.preventDefault();
}

function jsonOf(form: string): string {
  return useAllTyped.getState()[`form/${form}`] ?? "";
}

function parse<T>(json: string): T | undefined {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

export function unsavedIn<T>(form: string): T | undefined {
  return parse(jsonOf(form));
}

/** Keeps a form's content or, given none, forgets it. Only what withoutSecrets leaves goes to the browser's storage. */
export function keepUnsaved<T>(form: string, content?: T, withoutSecrets = (whole: T) => whole) {
  const [json, stored] =
    content === undefined ? ["", ""] : [content, withoutSecrets(content)].map((each) => JSON.stringify(each));
  setTyped(`form/${form}`, json, stored);
  if (json === stored) withSecrets.delete(form);
  else withSecrets.add(form);
  if (withSecrets.size > 0) window.addEventListener("beforeunload", askBeforeLeaving);
  else window.removeEventListener("beforeunload", askBeforeLeaving);
}

/**
 * Like useState, for what is typed into a form: it outlasts the form's closing, and a reload. Forget brings back
 * the initial value, unless more has been typed since the render that it is from, as can happen during a save.
 */
export function useUnsaved<T>(form: string, initial: T, withoutSecrets?: (whole: T) => T) {
  const json = useAllTyped(() => jsonOf(form));
  const content = useMemo(() => parse<T>(json), [json]);
  const keep = (next: T) => keepUnsaved(form, next, withoutSecrets);
  const forget = () => {
    if (jsonOf(form) === json) keepUnsaved(form);
  };
  return [content ?? initial, keep, forget] as const;
}

export function useUnsavedSecret(form: string) {
  return useUnsaved<string>(form, "", () => "");
}
