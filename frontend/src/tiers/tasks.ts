import type { RunStatus, TreeRun, TreeTask } from "../api/types.gen";
import { whole } from "../ui/format";
import { t } from "../words/t";

export const runWords: Record<RunStatus, string> = {
  planned: t("Planned"),
  starting: t("Starting"),
  running: t("Running"),
  stopped: t("Stopped#run"),
  failed: t("Failed"),
  completed: t("Completed"),
};

function isDone(task: TreeTask): boolean {
  return task.state === "done" || task.state === "skipped";
}

export function hasFailedCheck(task: TreeTask): boolean {
  return task.checks.some((check) => check.state === "failed");
}

/** Groups are not work of their own, so only leaves count. */
export function progressOf(run: TreeRun) {
  const leaves = run.tasks.filter((task) => task.leaf);
  const done = leaves.filter(isDone).length;
  return {
    done,
    total: leaves.length,
    words: t("{done} of {count} task done|{done} of {count} tasks done", { done: whole(done), count: leaves.length }),
  };
}

/** The acceptance commands that a run has to run, each once. */
export function commandsOf(run: TreeRun): string[] {
  const checks = run.tasks.flatMap((task) => (task.state === "skipped" ? [] : task.checks));
  return [...new Set(checks.flatMap((check) => check.command || []))];
}

/** A task with what its place in the tree adds. */
export interface Placed {
  task: TreeTask;
  /** The depths of the tasks, from itself upward, that have a later sibling. Their connectors pass this row. */
  rails: number[];
  /** The unfinished tasks that it, or a group above it, depends on. */
  awaited: TreeTask[];
}

/** The tasks must be in pre-order. */
export function place(tasks: TreeTask[]): Placed[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const lastChild = new Map(tasks.map((task) => [task.parent, task]));
  const path: Placed[] = [];
  return tasks.map((task) => {
    const parent = path[task.depth - 2];
    const own = (task.dependencies ?? []).flatMap((id) => byId.get(id) ?? []).filter((other) => !isDone(other));
    const placed = {
      task,
      rails: [...(parent?.rails ?? []), ...(lastChild.get(task.parent) === task ? [] : [task.depth])],
      awaited: [...new Set([...own, ...(parent?.awaited ?? [])])],
    };
    path[task.depth - 1] = placed;
    return placed;
  });
}
