import { call } from "../api/client";
import { report } from "../store/actions";

type Action = "zoomIn" | "zoomOut" | "zoomReset" | "pasteFiles" | "quit" | "heardQuit" | "forceQuit";

// Calls can overtake each other, and the order of zoom steps matters.
let last: Promise<unknown> = Promise.resolve();

/** Asks the native window for something that a page cannot do. */
export function act(action: Action) {
  const done = last.then(() => call("act", { action }));
  last = done.catch(() => {});
  report(done);
}
