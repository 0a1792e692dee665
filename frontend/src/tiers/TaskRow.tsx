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
import { comma } from "../ui/format";
import { t } from "../words/t";
import { openTier } from "./state";
import { TaskDetails } from "./TaskDetails";
import { hasFailedCheck, type Placed } from "./tasks";

const states: Record<TaskState, { word: string; icon: ReactNode }> = {
  pending: { word: t("To do"), icon: <Circle /> },
  blocked: { word: t("Blocked"), icon: <CircleDashed /> },
  working: { word: t("Working"), icon: <CircleDot /> },
  checking: { word: t("Checking"), icon: <CircleEllipsis /> },
  failed: { word: t("Failed"), icon: <CircleX /> },
  done: { word: t("Done"), icon: <CircleCheck /> },
  skipped: { word: t("Done before"), icon: <CircleSlash /> },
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
  const names = awaited
    .slice(0, mostAwaited)
    .map((other) => other.name || other.id)
    .join(comma);
  return (
    <div className="task" style={atDepth(task.depth)} data-state={task.state}>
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
              {task.parent && <span className="unseen">, {t("under {parent}", { parent: task.parent })}</span>}
            </small>{" "}
            {task.state === "blocked" && names.length > 0 && (
              <small className="clip" title={names}>
                {awaited.length > mostAwaited
                  ? t("Waits for {names} and {count} more", { names, count: awaited.length - mostAwaited })
                  : t("Waits for {names}", { names })}
              </small>
            )}
          </span>
        </button>
        {detailed && (
          <button type="button" className="task-toggle" {...keys} aria-expanded={open} onClick={() => onOpen(!open)}>
            <span className="unseen">{t("Details of {name}", { name: task.name || task.id })} </span>
            <Score task={task} />
            <ChevronRight className="task-chevron" />
          </button>
        )}
      </div>
      {detailed && open && <TaskDetails run={run} task={task} />}
    </div>
  );
}

/** The acceptance commands of a task, in a few words. */
function Score({ task }: { task: TreeTask }) {
  const checks = task.checks.filter((check) => check.command);
  if (checks.length === 0 || task.state === "skipped") return null;
  const count = (state: string) => checks.filter((check) => check.state === state).length;
  const passed = count("passed");
  if (hasFailedCheck(task)) return <span className="chip red">{t("{count} failed", { count: count("failed") })}</span>;
  if (count("waived") > 0) return <span className="chip amber">{t("{count} waived", { count: count("waived") })}</span>;
  if (passed === checks.length) return <span className="chip green">{t("{count} passed", { count: passed })}</span>;
  return (
    <span className="chip">
      <ListChecks />
      {passed > 0
        ? t("{passed} of {count} passed", { passed, count: checks.length })
        : t("{count} check|{count} checks", { count: checks.length })}
    </span>
  );
}
