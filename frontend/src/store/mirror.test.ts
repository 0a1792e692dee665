import { expect, test } from "vitest";
import type { Row, SyncResponse } from "../api/types.gen";
import { thread } from "./fixtures";
import { applySync, emptyMirror, type Loaded, type Mirror, prependRows, syncRequest } from "./mirror";

const live = { text: "", reasoning: "", output: "", callId: "" };
const row = (index: number, text = `row ${index}`): Row => ({ index, seq: index, kind: "prose", at: 0, text });
const texts = (loaded: Loaded | null) => loaded?.rows.map(({ text }) => text);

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
  expect(texts(twice.timeline)).toEqual(["row 10", "changed", "row 12", "row 13"]);
  expect(twice.timeline?.rows[0]).toBe(opened.timeline?.rows[0]);
});

test("a change before the loaded rows is ignored", () => {
  const next = sync(opened, "a", { timeline: { rows: [row(2)], cursor: 9, live, stale: [] } });
  expect(next.timeline?.rows).toEqual(opened.timeline?.rows);
});

test("streaming alone keeps the list of rows, so nothing but the tail is drawn again", () => {
  const next = sync(opened, "a", { timeline: { rows: [], cursor: 7, live: { ...live, text: "Hel" }, stale: [] } });
  expect(next.timeline?.rows).toBe(opened.timeline?.rows);
  expect(next.timeline?.live.text).toBe("Hel");
});

test("another thread's rows replace the loaded ones", () => {
  expect(texts(sync(opened, "b", { timeline: { rows: [row(0)], cursor: 3, live, stale: [] } }).timeline)).toEqual([
    "row 0",
  ]);
});

test("a new epoch forgets everything", () => {
  const next = sync(opened, "a", {
    epoch: "two",
    threads: [thread("a")],
    timeline: { rows: [row(0)], cursor: 1, live, stale: [] },
  });
  expect(Object.keys(next.threads)).toEqual(["a"]);
  expect(texts(next.timeline)).toEqual(["row 0"]);
});

test("an earlier page is taken only if it leaves no gap", () => {
  const loaded = opened.timeline as Loaded;
  expect(texts(prependRows(loaded, [row(9), row(10, "stale")]))).toEqual(["row 9", "row 10", "row 11"]);
  expect(prependRows(loaded, [row(7), row(8)])).toBe(loaded);
});
