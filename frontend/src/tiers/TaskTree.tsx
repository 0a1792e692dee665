import { type KeyboardEvent, type RefObject, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Virtualizer } from "virtua";
import type { TreeRun, TreeTask } from "../api/types.gen";
import { TaskRow } from "./TaskRow";
import { hasFailedCheck, place } from "./tasks";
import "./tree.css";
import { t } from "../words/t";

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
export function TaskTree({ run, scroller }: { run: TreeRun; scroller: RefObject<HTMLElement | null> }) {
  const rows = useMemo(() => place(run.tasks), [run.tasks]);
  const [cursor, setCursor] = useState(0);
  const at = Math.min(cursor, rows.length - 1);
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const list = useRef<HTMLDivElement>(null);
  const [above, setAbove] = useState(0);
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
      <div ref={list} className="task-list">
        <Virtualizer
          as="ul"
          item="li"
          data={rows}
          itemSize={46}
          bufferSize={1000}
          keepMounted={[Math.max(at, 0)]}
          scrollRef={scroller}
          startMargin={above}
          onScroll={() => setAbove(list.current?.offsetTop ?? 0)}
        >
          {(row, index) => (
            <TaskRow
              key={row.task.id}
              run={run}
              row={row}
              current={index === at}
              open={opened.get(row.task.id) ?? needsLook(row.task)}
              onOpen={(open) => setOpen(row.task, open)}
              onFocus={() => setCursor(index)}
              onKey={(event) => onKey(event, row.task)}
            />
          )}
        </Virtualizer>
      </div>
    </section>
  );
}
