import { type KeyboardEvent, type ReactNode, type RefObject, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { TreeRun, TreeTask } from "../api/types.gen";
import { useNear } from "../ui/useNear";
import { TaskRow } from "./TaskRow";
import { hasFailedCheck, place } from "./tasks";
import "./tree.css";
import { t } from "../words/t";

type Scroller = RefObject<HTMLElement | null>;

const blockSize = 40;
const rowHeight = 46;

/** What is worth finding in a long tree. */
const sought: { words: (count: number) => string; tone: string; has: (task: TreeTask) => boolean }[] = [
  {
    words: (count) => t("{count} failing", { count }),
    tone: "red",
    has: (task) => hasFailedCheck(task) || (task.leaf && task.state === "failed"),
  },
  {
    words: (count) => t("{count} in progress", { count }),
    tone: "",
    has: (task) => task.leaf && (task.state === "working" || task.state === "checking"),
  },
  { words: (count) => t("{count} blocked", { count }), tone: "", has: (task) => task.state === "blocked" },
];

/** A check that has gone wrong shows unasked, and stays while it is run again. */
function needsLook(task: TreeTask): boolean {
  return task.checks.some(
    ({ state, output }) => state === "failed" || state === "waived" || (state === "running" && output),
  );
}

/** The tasks as one stop of the Tab key, in which the arrows move and open. */
export function TaskTree({ run, scroller }: { run: TreeRun; scroller: Scroller }) {
  const rows = useMemo(() => place(run.tasks), [run.tasks]);
  const [cursor, setCursor] = useState(0);
  const at = Math.min(cursor, rows.length - 1);
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const list = useRef<HTMLDivElement>(null);
  const setOpen = (task: TreeTask, open: boolean) => setOpened(new Map(opened).set(task.id, open));

  const go = (index: number, block: ScrollLogicalPosition = "nearest") => {
    // The row may not exist until the cursor is on it.
    flushSync(() => setCursor(Math.max(0, Math.min(index, rows.length - 1))));
    const button = list.current?.querySelector<HTMLElement>(".task-main[tabindex='0']");
    button?.focus({ preventScroll: true });
    button?.scrollIntoView({ block });
  };
  const seek = (has: (task: TreeTask) => boolean) => {
    const later = run.tasks.findIndex((task, index) => index > at && has(task));
    go(later < 0 ? run.tasks.findIndex(has) : later, "center");
  };
  const onKey = (event: KeyboardEvent, task: TreeTask) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const targets: Record<string, number> = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + 10,
      PageUp: at - 10,
      Home: 0,
      End: rows.length,
    };
    const target = targets[event.key];
    if (target !== undefined) go(target);
    else if (event.key === "ArrowRight" || event.key === "ArrowLeft") setOpen(task, event.key === "ArrowRight");
    else return;
    event.preventDefault();
  };

  const rowsFrom = (start: number) =>
    rows
      .slice(start, start + blockSize)
      .map((row, i) => (
        <TaskRow
          key={row.task.id}
          run={run}
          row={row}
          current={start + i === at}
          open={opened.get(row.task.id) ?? needsLook(row.task)}
          onOpen={(open) => setOpen(row.task, open)}
          onFocus={() => setCursor(start + i)}
          onKey={(event) => onKey(event, row.task)}
        />
      ));
  const starts = Array.from({ length: Math.ceil(rows.length / blockSize) }, (_, block) => block * blockSize);
  return (
    <section className="task-tree" aria-label={t("Tasks")} data-deep={run.depth > 4 || undefined}>
      <div className="task-bar">
        <h3>{t("Tasks")}</h3>
        {run.status !== "planned" &&
          sought.map(({ words, tone, has }) => {
            const count = run.tasks.filter(has).length;
            return (
              count > 0 && (
                <button
                  key={words(0)}
                  type="button"
                  className={`chip ${tone}`}
                  title={t("Go to the next")}
                  onClick={() => seek(has)}
                >
                  {words(count)}
                </button>
              )
            );
          })}
      </div>
      <div ref={list}>
        {starts.map((start) => (
          <Block
            key={start}
            scroller={scroller}
            first={start === 0}
            pinned={at >= start && at < start + blockSize}
            estimate={Math.min(blockSize, rows.length - start) * rowHeight}
            rows={() => rowsFrom(start)}
          />
        ))}
      </div>
    </section>
  );
}

interface BlockProps {
  scroller: Scroller;
  first: boolean;
  /** It has the cursor, which must not vanish. */
  pinned: boolean;
  estimate: number;
  rows: () => ReactNode;
}

function Block({ scroller, first, pinned, estimate, rows }: BlockProps) {
  const block = useRef<HTMLUListElement>(null);
  const { near, height } = useNear(block, scroller, first, estimate);
  const drawn = near || pinned;
  return (
    <ul ref={block} className="plain-list" style={drawn ? undefined : { height }} aria-hidden={!drawn}>
      {drawn && rows()}
    </ul>
  );
}
