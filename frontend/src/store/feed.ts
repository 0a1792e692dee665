import { asApiError, call } from "../api/client";
import type { SyncRequest, SyncResponse } from "../api/types.gen";
import { pause } from "../ui/pause";
import { applySync, type Loaded, prependRows, syncRequest, timelineOf } from "./mirror";
import { useStore } from "./store";
import { landing } from "./threads";

const retryMillis = 1000;
/** A fast stream is drawn at about 30 frames a second, however often the feed moves. */
const frameMillis = 30;

// Syncs and page loads take turns, so no response can overwrite a newer one.
let lastTurn: Promise<unknown> = Promise.resolve();
let nextSync: Promise<void> | null = null;

function inTurn(job: () => Promise<void>): Promise<void> {
  const turn = lastTurn.then(job);
  lastTurn = turn.catch(() => {});
  return turn;
}

/** Brings the store up to date. Calls made while a sync is in flight share the next one. */
export function refresh(): Promise<void> {
  nextSync ??= inTurn(async () => {
    nextSync = null;
    while (!(await sync())) await pause(retryMillis);
  });
  return nextSync;
}

async function sync(): Promise<boolean> {
  const state = useStore.getState();
  const request = syncRequest(state, state.selected);
  try {
    receive(request, await call("sync", request));
    return true;
  } catch (error) {
    useStore.setState({ outage: asApiError(error) });
    return false;
  }
}

function receive(request: SyncRequest, response: SyncResponse) {
  useStore.setState((state) => {
    const mirror = applySync(state, request, response);
    const project = mirror.app?.project;
    const otherProject = state.app !== null && state.app.project?.dir !== project?.dir;
    const gone = request.thread !== undefined && request.thread === state.selected && !mirror.threads[request.thread];
    let selected = otherProject || gone ? undefined : state.selected;
    if (selected === undefined && project) {
      // The demo's thread may come a moment after its project.
      selected = landing(mirror.threads, project.demo) ?? (project.demo ? undefined : null);
    }
    return { ...mirror, selected, outage: null };
  });
}

function changeRows(thread: string, change: (loaded: Loaded) => Loaded | []) {
  useStore.setState(({ timelines }) => ({
    timelines: timelines.flatMap((each) => (each.thread === thread ? change(each) : each)),
  }));
}

export function loadEarlierRows(thread: string): Promise<void> {
  return inTurn(async () => {
    const before = timelineOf(useStore.getState(), thread)?.rows[0]?.index;
    if (!before) return;
    const rows = await call("rows", { thread, before });
    changeRows(thread, (loaded) => prependRows(loaded, rows));
  });
}

/** Forgets all but the last rows. They come back by paging. */
export function keepLastRows(thread: string, count: number) {
  changeRows(thread, (loaded) => ({ ...loaded, rows: loaded.rows.slice(-count) }));
}

/** Has a thread that was left open on fresh rows, and not first on those that it had. */
export function forgetRows(thread: string) {
  if (thread !== useStore.getState().selected) changeRows(thread, () => []);
}

/** Follows the feed for as long as the page lives. */
export async function followFeed(): Promise<never> {
  useStore.subscribe((state, previous) => {
    if (state.selected !== previous.selected) void refresh();
  });
  await refresh();
  let tick = -1;
  for (;;) {
    let rest = frameMillis;
    try {
      ({ tick } = await call("wait", { tick }));
    } catch {
      // The sync below reports the outage and lasts until it is over.
      tick = -1;
      rest = retryMillis;
    }
    await Promise.all([refresh(), pause(rest)]);
  }
}
