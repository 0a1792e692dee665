import { select } from "../store/store";

export const composerId = "composer";

export function focusComposer() {
  document.getElementById(composerId)?.focus();
}

export function startThread() {
  select(null);
  focusComposer();
}
