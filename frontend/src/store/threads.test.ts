import { expect, test } from "vitest";
import type { Thread } from "../api/types.gen";
import { thread } from "./fixtures";
import { ancestorsOf, descendantsOf, families, landing } from "./threads";

const project = (helper: Partial<Thread>) => ({
  hopper: thread("hopper", { order: 4, parent: "old", status: "finished" }),
  recent: thread("recent", { order: 3 }),
  faraday: thread("faraday", { order: 2, parent: "old", status: "finished", ...helper }),
  old: thread("old", { order: 1 }),
});

test("threads list latest first, and helpers in the order of their start", () => {
  const ids = families(project({})).map((family) => [family.thread, ...family.helpers].map(({ id }) => id));
  expect(ids).toEqual([["recent"], ["old", "faraday", "hopper"]]);
});

test("tiers belong to every thread above them", () => {
  const threads = {
    ...project({}),
    deep: thread("deep", { order: 7, parent: "middle", status: "waiting" }),
    middle: thread("middle", { order: 6, parent: "top" }),
    top: thread("top", { order: 5 }),
  };
  const ids = (list: Thread[] = []) => list.map(({ id }) => id);
  expect(ids(families(threads)[0]?.helpers)).toEqual(["middle", "deep"]);
  expect(ids(descendantsOf(threads, "top"))).toEqual(["middle", "deep"]);
  expect(ids(descendantsOf(threads, "middle"))).toEqual(["deep"]);
  expect(ids(ancestorsOf(threads, "deep"))).toEqual(["middle", "top"]);
  expect(landing(threads, false)).toBe("top");
});

test("a project opens on unfinished work, the demo on its thread, and others on nothing", () => {
  expect(landing(project({}), false)).toBeNull();
  expect(landing(project({}), true)).toBe("recent");
  expect(landing(project({ status: "queued" }), false)).toBe("old");
  expect(landing(project({ status: "stopped", interrupted: true }), false)).toBe("old");
  expect(landing(project({ status: "stopped" }), false)).toBeNull();
});
