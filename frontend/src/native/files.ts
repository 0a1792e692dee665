import { receiveFiles } from "../composer/receive";
import { useStore } from "../store/store";
import { tooLarge, unreadable } from "../ui/upload";
import { act } from "./act";

/** A dropped or pasted file that the window has read, since WebKitGTK shows the page none. */
export interface FedFile {
  name: string;
  /** In base64. */
  data?: string;
  problem?: "large" | "unreadable";
}

export function takeFiles(fed: FedFile[]) {
  const files = fed.filter(({ problem }) => !problem).map(({ name, data = "" }) => new File([decode(data)], name));
  if (files.length > 0) receiveFiles(files);
  const problems = fed
    .filter(({ problem }) => problem)
    .map(({ name, problem }) => (problem === "large" ? tooLarge : unreadable)(name));
  if (problems.length > 0) useStore.setState({ toast: problems.join(" ") });
}

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** Has the window look at the clipboard when a paste brings the page neither files nor text. */
export function bindPaste() {
  window.addEventListener("paste", (event) => {
    const { clipboardData: data, target } = event;
    if (!useStore.getState().app?.native || !navigator.userAgent.includes("Linux") || !data || data.files.length)
      return;
    if (target instanceof Element && target.closest(".dialog, .xterm")) return;
    if (data.getData("text/plain") !== "") return;
    event.preventDefault();
    act("pasteFiles");
  });
}
