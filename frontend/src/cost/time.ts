import { useSyncExternalStore } from "react";
import type { Thread } from "../api/types.gen";

const listeners = new Set<() => void>();
let timer: number | undefined;
let now = Date.now();

/** Ticks fall on the beat of the badges' pulse, so that they need no frame of their own. */
function schedule() {
  timer = window.setTimeout(tick, 1000 - (performance.now() % 1000) + 1);
}

function tick() {
  schedule();
  if (document.hidden) return;
  now = Date.now();
  for (const listener of listeners) listener();
}

/** Every figure shares one timer, so that all are painted together. It runs only while one of them does. */
function subscribe(listener: () => void) {
  if (listeners.size === 0) {
    now = Date.now();
    schedule();
  }
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) window.clearTimeout(timer);
  };
}

const stand = () => () => {};

/** The working time of some threads together, in milliseconds. It runs on while any of them works. */
export function useWorkingTime(threads: Thread[]): number {
  const working = threads.filter((thread) => thread.status === "working");
  const at = useSyncExternalStore(working.length > 0 ? subscribe : stand, () => (working.length > 0 ? now : 0));
  const stored = threads.reduce((sum, thread) => sum + thread.usage.millis, 0);
  return working.reduce((sum, thread) => sum + Math.max(0, at - thread.updatedAt), stored);
}
