import { recall, remember } from "../store/storage";
import { show } from "../store/store";

const key = "settingsPage";

// A change of language loads the page again, and the user is put back where they made it.
let wanted = recall(key);
remember(key, "");
if (wanted) show({ kind: "settings" });

/** Opens Settings on this page after a reload, unless Settings is closed first. */
export function reopenAt(page: string) {
  remember(key, page);
}

export function reopenedPage(): string | null {
  return wanted;
}

export function forgetPage() {
  wanted = null;
  remember(key, "");
}
