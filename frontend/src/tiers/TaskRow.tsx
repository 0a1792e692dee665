import {
  ChevronRight,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleEllipsis,
  CircleSlash,
  CircleX,
  ListChecks,
} from "lucide-react";
import type { CSSProperties, KeyboardEvent, ReactNode } from "react";
import type { TaskState, TreeRun, TreeTask } from "../api/types.gen";
import { tierName } from "../store/threads";
import { plural } from "../ui/format";
import { openTier } from "./state";
import { TaskDetails } from "./TaskDetails";
import { hasFailedCheck, type Placed } from "./tasks";

const states: Record<TaskState, { word: string; icon: ReactNode }> = {
  pending: { word: "To do", icon: <Circle /> },
  blocked: { word: "Blocked", icon: <CircleDashed /> },
  working: { word: "Working", icon: <CircleDot /> },
  checking: { word: "Checking", icon: <CircleEllipsis /> },
  failed: { word: "Failed", icon: <CircleX /> },
  done: { word: "Done", icon: <CircleCheck /> },
  skipped: { word: "Done before", icon: <CircleSlash /> },
};

const mostAwaited = 3;

interface Props {
  run: TreeRun;
  row: Placed;
  /** The keyboard's cursor is here. */
  current: boolean;
  open: boolean;
  onOpen: (open: boolean) => void;
  onFocus: () => void;
  onKey: (event: KeyboardEvent) => void;
}

const atDepth = (depth: number) => ({ "--depth": depth }) as CSSProperties;

export function TaskRow({ run, row: { task, rails, awaited }, current, open, onOpen, onFocus, onKey }: Props) {
  const { word, icon } = states[task.state];
  const detailed = task.checks.length > 0 || Boolean(task.evidence || task.description);
  const keys = { tabIndex: current ? 0 : -1, onFocus, onKeyDown: onKey };
  const names = awaited.slice(0, mostAwaited).map((other) => other.name || other.id);
  return (
    <li className="task" style={atDepth(task.depth)} data-state={task.state}>
      {rails.map((depth) => (
        <span key={depth} className="task-rail" style={atDepth(depth)} />
      ))}
      {task.depth > 1 && <span className="task-elbow" />}
      {!task.leaf && <span className="task-stem" />}
      <div className="task-line">
        <button
          type="button"
          className="task-main"
          {...keys}
          onClick={() => (task.thread ? openTier(task.thread) : onOpen(!open))}
        >
          {icon}
          <span className="task-text">
            <span className="task-name clip" title={task.name} data-group={!task.leaf || undefined}>
              {task.name || task.id}
            </span>{" "}
            <small className="clip">
              <span className="task-state">{word}</span>
              {task.session && ` · ${tierName(task.leaf ? "Worker" : "Manager", task.session)}`} ·{" "}
              <code>{task.id}</code>
              {task.parent && <span className="unseen">, under {task.parent}</span>}
            </small>{" "}
            {task.state === "blocked" && names.length > 0 && (
              <small className="clip" title={names.join(", ")}>
                Waits for {names.join(", ")}
                {awaited.length > mostAwaited && ` and ${awaited.length - mostAwaited} more`}
              </small>
            )}
          </span>
        </button>
        {detailed && (
          <button type="button" className="task-toggle" {...keys} aria-expanded={open} onClick={() => onOpen(!open)}>
            <span className="unseen">Details of {task.name || task.id} </span>
            <Score task={task} />
            <ChevronRight className="task-chevron" />
          </button>
        )}
      </div>
      {detailed && open && <TaskDetails run={run} task={task} />}
    </li>
  );
}

/** The acceptance commands of a task, in a few words. */
function Score({ task }: { task: TreeTask }) {
  const checks = task.checks.filter((check) => check.command);
  if (checks.length === 0 || task.state === "skipped") return null;
  const count = (state: string) => checks.filter((check) => check.state === state).length;
  const passed = count("passed");
  if (hasFailedCheck(task)) return <span className="chip red">{count("failed")} failed</span>;
  if (count("waived") > 0) return <span className="chip amber">{count("waived")} waived</span>;
  if (passed === checks.length) return <span className="chip green">{passed} passed</span>;
  return (
    <span className="chip">
      <ListChecks />
      {passed > 0 ? `${passed} of ${checks.length} passed` : plural(checks.length, "check")}
    </span>
  );
}
