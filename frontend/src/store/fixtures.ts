import type { Thread } from "../api/types.gen";

/** A thread for tests. */
export function thread(id: string, changes: Partial<Thread> = {}): Thread {
  return {
    id,
    parent: null,
    name: id,
    type: null,
    status: "idle",
    edits: 0,
    requests: [],
    model: "anthropic/claude-sonnet-4-5",
    effort: "",
    mode: "default",
    usage: { inputTokens: 0, outputTokens: 0, costUsd: null, millis: 0, context: 0, window: 0 },
    order: 0,
    updatedAt: 0,
    ...changes,
  };
}
