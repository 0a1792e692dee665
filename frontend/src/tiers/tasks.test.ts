import { expect, test } from "vitest";
import type { TreeRun, TreeTask } from "../api/types.gen";
import { commandsOf, place, progressOf } from "./tasks";

/** The task "r.a.x" is x, under a, under r. */
function task(id: string, changes: Partial<TreeTask> = {}): TreeTask {
  const path = id.split(".");
  const parent = path.slice(0, -1).join(".") || undefined;
  return { id, parent, name: id, depth: path.length, leaf: true, state: "pending", checks: [], ...changes };
}

function run(...tasks: TreeTask[]): TreeRun {
  return { id: "", name: "r", file: "", depth: 3, status: "planned", sessions: [], tasks };
}

const root = task("r", { leaf: false });

test("a connector runs on only to a later sibling", () => {
  const tasks = ["r", "r.a", "r.a.x", "r.a.y", "r.b", "r.b.x", "r.b.y"].map((id) => task(id));
  expect(place(tasks).map(({ rails }) => rails)).toEqual([[], [2], [2, 3], [2], [], [3], []]);
});

test("a task waits for its group's dependencies too, but not for finished ones", () => {
  const group = task("r.c", { dependencies: ["r.a", "r.b"] });
  const placed = place([root, task("r.a", { state: "done" }), task("r.b"), group, task("r.c.x")]);
  expect(placed.at(-1)?.awaited.map(({ id }) => id)).toEqual(["r.b"]);
});

test("a task that was ticked off counts as done, and its commands are not run", () => {
  const checks = (...commands: string[]) => commands.map((command) => ({ command, state: "not-run" as const }));
  const plan = run(
    root,
    task("r.a", { state: "skipped", checks: checks("old") }),
    task("r.b", { checks: checks("make", "", "make") }),
  );
  expect(progressOf(plan).words).toBe("1 of 2 tasks done");
  expect(commandsOf(plan)).toEqual(["make"]);
});
