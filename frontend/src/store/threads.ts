import type { Status, Thread } from "../api/types.gen";
import type { Threads } from "./mirror";

export const statusWords: Record<Status, string> = {
  idle: "idle",
  queued: "queued",
  working: "working",
  waiting: "waiting for you",
  finished: "finished",
  stopped: "stopped",
  failed: "failed",
};

/** Whether something more will happen without new input. */
export function isActive(thread: Thread): boolean {
  return thread.status === "working" || thread.status === "waiting" || thread.status === "queued";
}

export interface Family {
  thread: Thread;
  helpers: Thread[];
}

/** Top-level threads, latest first, each with its helpers in the order of their start. */
export function families(threads: Threads): Family[] {
  const byParent = new Map<string, Family>();
  for (const thread of Object.values(threads).sort((a, b) => a.order - b.order)) {
    if (thread.parent) byParent.get(thread.parent)?.helpers.push(thread);
    else byParent.set(thread.id, { thread, helpers: [] });
  }
  return [...byParent.values()].reverse();
}

export function helpersOf(threads: Threads, parent: string | undefined): Thread[] {
  return Object.values(threads)
    .filter((thread) => thread.parent === parent)
    .sort((a, b) => a.order - b.order);
}

/** The thread that a project opens on, or null for an empty composer. */
export function landing(threads: Threads, demo: boolean): string | null {
  const all = families(threads);
  const unfinished = all.find(({ thread, helpers }) => [thread, ...helpers].some((t) => isActive(t) || t.interrupted));
  return (unfinished ?? (demo ? all[0] : undefined))?.thread.id ?? null;
}

export function titleOf(thread: Thread): string {
  return thread.name || "New thread";
}

export function typeOf(helper: Thread): string {
  const label = helper.typeLabel || helper.type || "";
  return helper.replaced ? `${label} (replaces built-in)` : label;
}
