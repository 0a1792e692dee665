import { call } from "../api/client";
import type { Staged } from "../api/types.gen";
import { useStore } from "../store/store";
import { importFiles } from "../types/importFiles";
import { base64, tooLarge } from "../ui/upload";
import { attach, slotOf, updateDraft } from "./drafts";
import { focusComposer } from "./focus";

const largest = 20 << 20;

/** Takes dropped, pasted or chosen files: Markdown becomes a helper type, and the rest goes with the open thread's draft. */
export function receiveFiles(files: File[]) {
  const { app, selected } = useStore.getState();
  if (!app?.project) return;
  const types = files.filter(({ name }) => /\.(md|markdown|mdc)$/i.test(name));
  if (types.length > 0) void importFiles(types);
  if (types.length === files.length) return;
  const slot = slotOf(selected ?? undefined);
  updateDraft(slot, { error: undefined });
  void attach(
    slot,
    files.filter((file) => !types.includes(file)),
    stage,
  );
  focusComposer();
}

async function stage(file: File): Promise<Staged> {
  if (file.size > largest) throw new Error(tooLarge(file.name));
  return call("attach", { name: file.name, data: await base64(file) });
}

/** Takes files that are dropped anywhere on the window, or pasted outside other fields. */
export function bindFiles() {
  const mark = (over: boolean) => document.documentElement.toggleAttribute("data-dropping", over);
  // WebKit would replace the app with a dropped file.
  for (const name of ["dragenter", "dragover"] as const) {
    window.addEventListener(name, (event) => {
      event.preventDefault();
      mark(event.dataTransfer?.types.includes("Files") ?? false);
    });
  }
  window.addEventListener("dragleave", (event) => event.relatedTarget ?? mark(false));
  window.addEventListener("drop", (event) => {
    event.preventDefault();
    mark(false);
    if (event.dataTransfer?.files.length) receiveFiles([...event.dataTransfer.files]);
  });
  window.addEventListener("paste", (event) => {
    const { clipboardData: data, target } = event;
    // Cells copied from a spreadsheet come with a picture of themselves, and the text is what is meant.
    const text = data?.types.includes("text/html") && data.getData("text/plain").trim() !== "";
    if (!data?.files.length || text || (target instanceof Element && target.closest(".dialog, .xterm"))) return;
    event.preventDefault();
    receiveFiles([...data.files]);
  });
}
