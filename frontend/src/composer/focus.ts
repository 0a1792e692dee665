import { select } from "../store/store";

export const composerId = "composer";

export function focusComposer() {
  const field = document.getElementById(composerId);
  // Focusing lays out the page, even if the focus does not move.
  if (field !== document.activeElement) field?.focus();
}

export function startThread() {
  select(null);
  focusComposer();
}
