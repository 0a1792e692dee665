import { call } from "../api/client";
import { show, useStore } from "../store/store";
import { base64 } from "../ui/upload";
import { begin, settle, update } from "./outcomes";

/** One byte past what Fanout takes, which is enough for it to refuse the file. */
const mostBytes = (1 << 20) + 1;

/** Imports agent files as helper types, and shows what became of each. It never rejects. */
export async function importFiles(files: File[]) {
  if (files.length === 0 || !useStore.getState().app?.project) return;
  const ids = begin(files.map((file) => file.name));
  show({ kind: "types" });
  for (const [i, file] of files.entries()) {
    const id = ids[i] ?? 0;
    await settle(id, async () => {
      const request = { file: file.name, data: await base64(file, mostBytes) };
      update(id, { request });
      return call("importType", request);
    });
  }
}
