import type { Terminal } from "@xterm/xterm";
import { call } from "../api/client";
import { report } from "../store/actions";
import type { Display } from "./display";

/** Keeps a long paste within what the shell reads before a request gives up. */
const bytesPerRequest = 4096;

/** Sends what is typed, and the screen's size, one request at a time: requests in flight can overtake each other. */
export function connectShell(display: Display): () => void {
  const { terminal } = display;
  let unsent = "";
  let resized = true;
  let sending = false;

  async function send() {
    if (sending) return;
    sending = true;
    try {
      while (resized || unsent) {
        if (resized) {
          resized = false;
          await call("resizeShell", { columns: terminal.cols, rows: terminal.rows });
        } else {
          const data = btoa(unsent.slice(0, bytesPerRequest));
          unsent = unsent.slice(bytesPerRequest);
          await call("typeKeys", { data });
        }
      }
    } finally {
      // After a failure, the rest of a command could mean something else.
      unsent = "";
      sending = false;
    }
  }

  function type(bytes: string) {
    if (display.replaying && bytes.startsWith("\x1b")) return;
    unsent += bytes;
    report(send());
  }

  const listeners = [
    terminal.onData((text) => type(Array.from(new TextEncoder().encode(text), (b) => String.fromCharCode(b)).join(""))),
    terminal.onBinary(type),
    terminal.onResize(() => {
      resized = true;
      report(send());
    }),
  ];
  report(send());
  return () => {
    for (const listener of listeners) listener.dispose();
  };
}

/** Leaves Ctrl+Shift+C and Ctrl+Shift+V to the clipboard, and reports whether the key was one of them. */
export function clipboardKey(terminal: Terminal, event: KeyboardEvent): boolean {
  if (!event.ctrlKey || !event.shiftKey || !["KeyC", "KeyV"].includes(event.code)) return false;
  if (event.code === "KeyC" && event.type === "keydown") {
    event.preventDefault();
    // xterm.js fills the copy event, which needs no permission.
    if (terminal.hasSelection()) document.execCommand("copy");
  }
  return true;
}
