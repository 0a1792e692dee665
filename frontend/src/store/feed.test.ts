import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { SyncRequest } from "../api/types.gen";
import { refresh } from "./feed";
import { useStore } from "./store";

let calls: { request: SyncRequest; answer: (cursor: number) => void; fail: () => void }[];

beforeEach(() => {
  calls = [];
  vi.useFakeTimers();
  vi.stubGlobal("location", { search: "" });
  vi.stubGlobal(
    "fetch",
    (_: string, { body }: { body: string }) =>
      new Promise((resolve, fail) => {
        const answer = (threadsCursor: number) =>
          resolve(Response.json({ epoch: "one", tick: 0, appCursor: 0, threadsCursor, threads: [] }));
        calls.push({ request: JSON.parse(body), answer, fail });
      }),
  );
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("refreshes during a sync become one more sync, from the newer cursor", async () => {
  void refresh();
  await vi.waitFor(() => expect(calls).toHaveLength(1));
  const later = Promise.all([refresh(), refresh(), refresh()]);
  await vi.runAllTimersAsync();
  expect(calls).toHaveLength(1);
  calls[0]?.answer(5);
  await vi.waitFor(() => expect(calls[1]?.request.threads).toBe(5));
  calls[1]?.answer(6);
  await later;
  expect(calls).toHaveLength(2);
});

test("a failed sync shows as an outage and is retried until it works", async () => {
  const done = refresh();
  await vi.waitFor(() => expect(calls).toHaveLength(1));
  calls[0]?.fail();
  await vi.advanceTimersByTimeAsync(1000);
  expect(useStore.getState().outage?.code).toBe("unreachable");
  calls[1]?.answer(1);
  await done;
  expect(useStore.getState().outage).toBeNull();
});
