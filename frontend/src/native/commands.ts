import { startThread } from "../composer/focus";
import { chooseFolder, report } from "../store/actions";
import { select, show, useStore } from "../store/store";
import { act } from "./act";
import { type FedFile, takeFiles } from "./files";
import "./native.css";

type Plain = "newThread" | "openFolder" | "settings" | "zoomIn" | "zoomOut" | "zoomReset" | "quit" | "confirmQuit";

/** What the window's menus, notifications and drops tell the page. app/internal/desktop sends them. */
type Command =
  | { command: Plain }
  | { command: "openThread" | "edit" | "insert"; value: string }
  | { command: "dragging"; value: boolean }
  | { command: "scale"; value: number }
  | { command: "files"; value: FedFile[] };

const keys: Record<string, Plain> = {
  o: "openFolder",
  ",": "settings",
  q: "quit",
  "+": "zoomIn",
  "=": "zoomIn",
  // The key that has + on a Japanese keyboard.
  ";": "zoomIn",
  "-": "zoomOut",
  "0": "zoomReset",
};

export function bindCommands() {
  window.addEventListener("fanout", (event) => obey((event as CustomEvent<Command>).detail));
  window.addEventListener("keydown", (event) => {
    const command = keys[event.key.toLowerCase()];
    const held = navigator.userAgent.includes("Mac") ? event.metaKey : event.ctrlKey;
    // A browser keeps these keys for itself.
    if (!command || !held || event.altKey || event.defaultPrevented || !useStore.getState().app?.native) return;
    event.preventDefault();
    obey({ command });
  });
}

function obey(told: Command) {
  const { app, overlay, threads } = useStore.getState();
  const root = document.documentElement;
  switch (told.command) {
    case "newThread":
      if (!overlay && app?.project) startThread();
      break;
    case "openFolder":
      if (!overlay) report(chooseFolder());
      break;
    case "settings":
      if (!overlay) show({ kind: "settings" });
      break;
    case "openThread":
      if (threads[told.value]) select(told.value);
      break;
    case "confirmQuit":
      act("heardQuit");
      show({ kind: "quit" });
      break;
    case "edit":
      document.execCommand(told.value);
      break;
    case "insert":
      document.execCommand("insertText", false, told.value);
      break;
    case "scale":
      root.style.setProperty("--zoom", String(told.value));
      root.toggleAttribute("data-zoomed", told.value !== 1);
      break;
    case "dragging":
      root.toggleAttribute("data-dropping", told.value);
      break;
    case "files":
      takeFiles(told.value);
      break;
    default:
      act(told.command);
  }
}
