import { useCallback, useState, useSyncExternalStore } from "react";
import { call } from "../api/client";
import { pause } from "../ui/pause";
import { useFresh } from "./useFresh";

const retryMillis = 1000;
/** Stands for the revision while Fanout does not answer, when nothing is known to be current. */
const lost = -1;

/** 0 until it is known. */
let revision = 0;
let following = false;
const listeners = new Set<() => void>();

async function follow() {
  following = true;
  while (listeners.size > 0) {
    revision = await call("revision", { revision }).then(
      (answer) => answer.revision,
      () => lost,
    );
    for (const listener of [...listeners]) listener();
    if (revision === lost) await pause(retryMillis);
  }
  revision = 0;
  following = false;
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  if (!following) void follow();
  return () => listeners.delete(listener);
}

/**
 * A number that changes whenever a file of the project's electronics does: a design, its waivers, cards or settings, a BOM
 * or a Gerber. A hidden tab keeps the one that it last showed, so that it runs nothing until it is shown again.
 */
export function useRevision(shown = true): number {
  const now = useSyncExternalStore(subscribe, () => revision);
  const [held, hold] = useState(now);
  if (shown && held !== now) hold(now);
  return shown ? now : held;
}

/**
 * Loads a result that rests on those files. When one changes, it is outdated at once, until it has been loaded again.
 * Unless it rests on the files alone, it is also loaded again as useFresh would.
 */
export function useCurrent<T>(load: () => Promise<T>, shown: boolean, { filesAlone = false } = {}) {
  const revision = useRevision(shown);
  // Another function is what makes the result outdated.
  const loadRevision = useCallback(() => load(), [load, revision]);
  return useFresh(loadRevision, shown && !filesAlone);
}
