import { expect, test } from "vitest";
import type { Status } from "../api/types.gen";
import { thread } from "../store/fixtures";
import { newsBetween } from "./news";

const family = (main: Status, helper: Status, ...questions: string[]) => ({
  main: thread("main", { status: main }),
  Faraday: thread("Faraday", {
    parent: "main",
    order: 1,
    status: helper,
    requests: questions.map((question) => ({ id: question, callId: "", summary: "", question })),
  }),
});
const told = (...args: Parameters<typeof newsBetween>) => newsBetween(...args).map((n) => `${n.title}: ${n.body}`);

test("a run is over only when its helpers are too, and a stop is no news", () => {
  expect(told(family("working", "working"), family("idle", "working"))).toEqual([]);
  expect(told(family("working", "finished"), family("idle", "finished"))).toEqual(["main: The run has finished."]);
  expect(told(family("working", "finished"), family("failed", "finished"))).toEqual(["main: The run failed."]);
  expect(told(family("working", "working"), family("stopped", "stopped"))).toEqual([]);
});

test("a helper's request is told once, in its name", () => {
  const asking = family("idle", "waiting", "5 V?");
  expect(told(family("idle", "working"), asking)).toEqual(["Faraday: Has a question: 5 V?"]);
  expect(told(asking, family("working", "waiting", "5 V?"))).toEqual([]);
});
