import { followAppearance } from "./appearance";
import { bindCommands } from "./commands";
import { bindPaste } from "./files";
import { followNews } from "./notify";

/** Joins the page to the system around it, whether that is the window or a browser. */
export function bindNative() {
  followAppearance();
  bindCommands();
  bindPaste();
  followNews();
}
