import { Redo2, TriangleAlert, Undo2 } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import type { Conflict, Thread } from "../api/types.gen";
import { refresh } from "../store/feed";
import { isActive, titleOf } from "../store/threads";
import { Diff } from "../ui/Diff";
import { Failure } from "../ui/Failure";
import { sentence } from "../ui/format";
import { useAction } from "../ui/useAction";
import "./changes.css";
import { said } from "../words/said";
import { t } from "../words/t";

type Undo = ReturnType<typeof useUndo>;

/** Takes a thread's changes back or, once they are undone, restores them. */
export function useUndo(thread: Thread) {
  const { run, busy, error } = useAction();
  const [refused, setRefused] = useState<{ edits: number; conflicts: Conflict[]; doubtful: boolean }>();
  const dismiss = () => setRefused(undefined);
  const start = (uncertain?: "keep" | "revert") =>
    run(async () => {
      dismiss();
      const result = await call("undo", { thread: thread.id, redo: thread.undone ?? false, uncertain });
      setRefused({ edits: thread.edits, conflicts: result.conflicts, doubtful: result.uncertain ?? false });
      // The button stays busy until it has turned into its opposite.
      await refresh();
    });
  // Conflicts are out of date once the thread's changes have moved on.
  const conflicts = refused?.edits === thread.edits ? refused.conflicts : [];
  return { thread, start, dismiss, busy, error, conflicts, doubtful: refused?.doubtful };
}

export function UndoButton({ undo: { thread, start, busy } }: { undo: Undo }) {
  const name = titleOf(thread);
  const verb = thread.undone ? t("Redo") : t("Undo");
  return (
    <button
      type="button"
      className="button compact"
      aria-label={thread.undone ? t("Redo the changes of {name}", { name }) : t("Undo the changes of {name}", { name })}
      aria-busy={busy}
      disabled={isActive(thread)}
      title={isActive(thread) ? t("Possible once it has stopped working") : undefined}
      onClick={() => start()}
    >
      {thread.undone ? <Redo2 /> : <Undo2 />}
      {verb}
    </button>
  );
}

/** Why the last undo or redo did not happen, if it did not. */
export function UndoResult({ undo: { error, conflicts, dismiss, doubtful, start } }: { undo: Undo }) {
  if (!error && conflicts.length === 0) return null;
  return (
    <div className="undo-result">
      <Failure error={error} />
      {conflicts.length > 0 && (
        <div className="conflicts">
          <div className="conflicts-head">
            <TriangleAlert className="amber" />
            <p role="alert">
              <b>{t("Nothing was written:")}</b> {t("{count} conflict|{count} conflicts", { count: conflicts.length })}
            </p>
            <button type="button" className="button quiet compact" onClick={dismiss}>
              {t("Dismiss")}
            </button>
          </div>
          {conflicts.map(({ path, reason, diff }) => (
            <div key={path} className="conflict">
              <p>
                <code>{path}</code> <span className="muted">{sentence(said(reason))}</span>
              </p>
              {diff && <Diff diff={diff} />}
            </div>
          ))}
          {doubtful && (
            <div className="conflict buttons">
              <button type="button" className="button compact" onClick={() => start("keep")}>
                {t("Keep these, undo the rest")}
              </button>
              <button type="button" className="button compact" onClick={() => start("revert")}>
                {t("Undo these too")}
              </button>
            </div>
          )}
        </div>
      )}
    </div>
  );
}
