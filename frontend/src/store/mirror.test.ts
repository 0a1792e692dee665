import { expect, test } from "vitest";
import type { Row, SyncResponse, Thread } from "../api/types.gen";
import { thread } from "./fixtures";
import { applySync, emptyMirror, type Loaded, type Mirror, prependRows, syncRequest, timelineOf } from "./mirror";

const live = { text: "", reasoning: "", output: "", callId: "" };
const row = (index: number, text = `row ${index}`): Row => ({ index, seq: index, kind: "prose", at: 0, text });
const texts = (loaded: Loaded | undefined) => loaded?.rows.map(({ text }) => text);

function sync(mirror: Mirror, selected: string | null, changes: Partial<SyncResponse>): Mirror {
  const response = { epoch: "one", tick: 1, appCursor: 1, threadsCursor: 1, treeCursor: 0, threads: [], ...changes };
  return applySync(mirror, syncRequest(mirror, selected), response);
}

const opened = sync(emptyMirror, "a", {
  threads: [thread("a"), thread("b")],
  timeline: { rows: [row(10), row(11)], cursor: 7, live, stale: [] },
});

test("the rows' cursor is sent only for the thread that it came from", () => {
  expect(syncRequest(opened, "a")).toEqual({ epoch: "one", app: 1, threads: 1, thread: "a", rows: 7 });
  expect(syncRequest(opened, "b").rows).toBe(0);
  expect(syncRequest(opened, null).thread).toBeUndefined();
});

test("a changed thread replaces its old value and leaves the others untouched", () => {
  const next = sync(opened, null, { threads: [thread("b", { status: "working" })] });
  expect(next.threads.b?.status).toBe("working");
  expect(next.threads.a).toBe(opened.threads.a);
});

test("rows are replaced or added by index, in any order and any number of times", () => {
  const timeline = { rows: [row(13), row(11, "changed"), row(12)], cursor: 9, live, stale: [] };
  const twice = sync(sync(opened, "a", { timeline }), "a", { timeline });
  expect(texts(timelineOf(twice, "a"))).toEqual(["row 10", "changed", "row 12", "row 13"]);
  expect(timelineOf(twice, "a")?.rows[0]).toBe(timelineOf(opened, "a")?.rows[0]);
});

test("a change before the loaded rows is ignored", () => {
  const next = sync(opened, "a", { timeline: { rows: [row(2)], cursor: 9, live, stale: [] } });
  expect(timelineOf(next, "a")?.rows).toEqual(timelineOf(opened, "a")?.rows);
});

test("streaming alone keeps the list of rows, so nothing but the tail is drawn again", () => {
  const next = sync(opened, "a", { timeline: { rows: [], cursor: 7, live: { ...live, text: "Hel" }, stale: [] } });
  expect(timelineOf(next, "a")?.rows).toBe(timelineOf(opened, "a")?.rows);
  expect(timelineOf(next, "a")?.live.text).toBe("Hel");
});

const firstPage = { rows: [row(0)], cursor: 3, live, stale: [] };

test("a thread that was left keeps its rows, and catches up from its own cursor", () => {
  const away = sync(opened, "b", { timeline: firstPage });
  expect(texts(timelineOf(away, "b"))).toEqual(["row 0"]);
  expect(syncRequest(away, "a").rows).toBe(7);
  const back = sync(away, "a", { timeline: { rows: [row(12)], cursor: 9, live, stale: [] } });
  expect(texts(timelineOf(back, "a"))).toEqual(["row 10", "row 11", "row 12"]);
});

test("the rows of a thread that was left go when it is deleted, or has worked on for a minute", () => {
  const kept = (changes: Partial<Thread>) => timelineOf(sync(opened, null, { threads: [thread("a", changes)] }), "a");
  expect(kept({ updatedAt: 59_000 })).toBeDefined();
  expect(kept({ updatedAt: 61_000 })).toBeUndefined();
  expect(kept({ deleted: true })).toBeUndefined();
});

test("only the last five threads keep their rows", () => {
  const visit = (mirror: Mirror, id: string) => sync(mirror, id, { threads: [thread(id)], timeline: firstPage });
  const { timelines } = [..."bcdbef"].reduce(visit, opened);
  expect(timelines.map((each) => each.thread)).toEqual([..."febdc"]);
});

test("changes to rows that were forgotten meanwhile are not taken for all of them", () => {
  const response = { epoch: "one", tick: 1, appCursor: 1, threadsCursor: 1, treeCursor: 0, threads: [] };
  const next = applySync({ ...opened, timelines: [] }, syncRequest(opened, "a"), { ...response, timeline: firstPage });
  expect(next.timelines).toEqual([]);
});

test("a new epoch forgets everything", () => {
  const next = sync(opened, "a", {
    epoch: "two",
    threads: [thread("a")],
    timeline: { rows: [row(0)], cursor: 1, live, stale: [] },
  });
  expect(Object.keys(next.threads)).toEqual(["a"]);
  expect(texts(timelineOf(next, "a"))).toEqual(["row 0"]);
});

test("an earlier page is taken only if it leaves no gap", () => {
  const loaded = timelineOf(opened, "a") as Loaded;
  expect(texts(prependRows(loaded, [row(9), row(10, "stale")]))).toEqual(["row 9", "row 10", "row 11"]);
  expect(prependRows(loaded, [row(7), row(8)])).toBe(loaded);
});
