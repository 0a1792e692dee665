import { asApiError, call } from "../api/client";
import type { OpenRequest } from "../api/types.gen";
import { language } from "../words/language";
import { refresh } from "./feed";
import { show, useStore } from "./store";

/** Lets an action run on, and shows its failure as a toast. */
export function report(action: Promise<unknown>) {
  action.catch((error: unknown) => useStore.setState({ toast: asApiError(error).message }));
}

export function stop(thread: string, all = false) {
  report(spareFlash((force) => call("stop", { thread, all, force })));
}

/** Makes a request to stop. If that would cut a flash command short, it asks first. */
export async function spareFlash(request: (force: boolean) => Promise<unknown>) {
  try {
    await request(false);
  } catch (error) {
    if (asApiError(error).code !== "busy") throw error;
    show({ kind: "flashing", force: () => request(true) });
  }
}

/** Opens a project. If work is running in the present one, it asks first. */
export async function openProject(request: OpenRequest) {
  try {
    await call("open", { ...request, language });
  } catch (error) {
    if (asApiError(error).code !== "busy") throw error;
    show({ kind: "busy", request });
    return;
  }
  await refresh();
  show(null);
}

export async function chooseFolder() {
  if (!useStore.getState().app?.native) {
    show({ kind: "folders" });
    return;
  }
  const { dir } = await call("pick", {});
  if (dir) await openProject({ dir });
}

export function openLink(url: string) {
  if (useStore.getState().app?.native) report(call("openUrl", { url }));
  else window.open(url, "_blank", "noopener,noreferrer");
}
