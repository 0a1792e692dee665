import type { AppState, Live, Row, Stale, SyncRequest, SyncResponse, Thread, Timeline } from "../api/types.gen";

export type Threads = Readonly<Record<string, Thread>>;

/** The rows of one thread that are loaded: a run without gaps that ends at its last row. */
export interface Loaded {
  thread: string;
  rows: Row[];
  cursor: number;
  live: Live;
  stale: Stale[];
}

/** The page's copy of what Fanout knows. Only responses change it. */
export interface Mirror {
  epoch: string;
  appCursor: number;
  threadsCursor: number;
  treeCursor: number;
  app: AppState | null;
  threads: Threads;
  timeline: Loaded | null;
}

export const emptyMirror: Mirror = {
  epoch: "",
  appCursor: 0,
  threadsCursor: 0,
  treeCursor: 0,
  app: null,
  threads: {},
  timeline: null,
};

export function syncRequest(mirror: Mirror, thread: string | null | undefined): SyncRequest {
  const request = { epoch: mirror.epoch, app: mirror.appCursor, threads: mirror.threadsCursor };
  if (!thread) return request;
  return { ...request, thread, rows: mirror.timeline?.thread === thread ? mirror.timeline.cursor : 0 };
}

export function applySync(mirror: Mirror, request: SyncRequest, response: SyncResponse): Mirror {
  const base = response.epoch === mirror.epoch ? mirror : emptyMirror;
  const loaded = request.rows && base.timeline?.thread === request.thread ? base.timeline : null;
  return {
    epoch: response.epoch,
    appCursor: response.appCursor,
    threadsCursor: response.threadsCursor,
    treeCursor: response.treeCursor,
    app: response.app ?? base.app,
    threads: response.threads.length > 0 ? withChanged(base.threads, response.threads) : base.threads,
    timeline: request.thread && response.timeline ? merge(request.thread, loaded, response.timeline) : null,
  };
}

function withChanged(known: Threads, changed: Thread[]): Threads {
  const threads = { ...known };
  for (const thread of changed) {
    if (thread.deleted) delete threads[thread.id];
    else threads[thread.id] = thread;
  }
  return threads;
}

function merge(thread: string, loaded: Loaded | null, { rows, cursor, live, stale }: Timeline): Loaded {
  if (!loaded) return { thread, rows, cursor, live, stale };
  if (rows.length === 0) return { ...loaded, cursor, live, stale };
  const first = loaded.rows[0]?.index ?? 0;
  const merged = [...loaded.rows];
  for (const row of rows) {
    if (row.index >= first) merged[row.index - first] = row;
  }
  return { thread, rows: merged, cursor, live, stale };
}

/** Puts an earlier page in front, provided that it joins up with what is loaded. */
export function prependRows(loaded: Loaded, page: Row[]): Loaded {
  const first = loaded.rows[0]?.index ?? 0;
  const earlier = page.filter((row) => row.index < first);
  return earlier.at(-1)?.index === first - 1 ? { ...loaded, rows: [...earlier, ...loaded.rows] } : loaded;
}
