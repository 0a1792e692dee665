import type { AppState, Live, Row, Stale, SyncRequest, SyncResponse, Thread } from "../api/types.gen";

export type Threads = Readonly<Record<string, Thread>>;

/** The rows of one thread that are loaded: a run without gaps that ends at its last row. */
export interface Loaded {
  thread: string;
  rows: Row[];
  cursor: number;
  live: Live;
  stale: Stale[];
  /** The thread's own, when these rows were last brought up to date. */
  updatedAt: number;
}

/** The page's copy of what Fanout knows. Only responses change it. */
export interface Mirror {
  epoch: string;
  appCursor: number;
  threadsCursor: number;
  treeCursor: number;
  app: AppState | null;
  threads: Threads;
  /** Those of the last few threads that were open, latest first. Only the open one is kept up to date. */
  timelines: Loaded[];
}

export const emptyMirror: Mirror = {
  epoch: "",
  appCursor: 0,
  threadsCursor: 0,
  treeCursor: 0,
  app: null,
  threads: {},
  timelines: [],
};

const mostTimelines = 5;
/** Rows are dropped once their thread has worked on for this long, since catching up could cost more than a fresh page. */
const mostMillisBehind = 60_000;

export function timelineOf({ timelines }: Mirror, thread: string | null | undefined): Loaded | undefined {
  return timelines.find((each) => each.thread === thread);
}

export function syncRequest(mirror: Mirror, thread: string | null | undefined): SyncRequest {
  const request = { epoch: mirror.epoch, app: mirror.appCursor, threads: mirror.threadsCursor };
  if (!thread) return request;
  return { ...request, thread, rows: timelineOf(mirror, thread)?.cursor ?? 0 };
}

export function applySync(mirror: Mirror, request: SyncRequest, response: SyncResponse): Mirror {
  const base = response.epoch === mirror.epoch ? mirror : emptyMirror;
  const threads = response.threads.length > 0 ? withChanged(base.threads, response.threads) : base.threads;
  const timelines = base.timelines.filter(({ thread, updatedAt }) => {
    const now = threads[thread];
    return thread !== request.thread && now && now.updatedAt - updatedAt < mostMillisBehind;
  });
  if (request.thread && response.timeline) {
    const { rows, cursor, live, stale } = response.timeline;
    const loaded = request.rows ? timelineOf(base, request.thread) : undefined;
    const updatedAt = threads[request.thread]?.updatedAt ?? 0;
    // What has changed is no use without the rows that it changes.
    if (loaded || !request.rows || base !== mirror) {
      timelines.unshift({ thread: request.thread, rows: merge(loaded?.rows, rows), cursor, live, stale, updatedAt });
    }
  }
  return {
    epoch: response.epoch,
    appCursor: response.appCursor,
    threadsCursor: response.threadsCursor,
    treeCursor: response.treeCursor,
    app: response.app ?? base.app,
    threads,
    timelines: timelines.slice(0, mostTimelines),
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

function merge(loaded: Row[] | undefined, changed: Row[]): Row[] {
  if (!loaded || changed.length === 0) return loaded ?? changed;
  const first = loaded[0]?.index ?? 0;
  const merged = [...loaded];
  for (const row of changed) {
    if (row.index >= first) merged[row.index - first] = row;
  }
  return merged;
}

/** Puts an earlier page in front, provided that it joins up with what is loaded. */
export function prependRows(loaded: Loaded, page: Row[]): Loaded {
  const first = loaded.rows[0]?.index ?? 0;
  const earlier = page.filter((row) => row.index < first);
  return earlier.at(-1)?.index === first - 1 ? { ...loaded, rows: [...earlier, ...loaded.rows] } : loaded;
}
