import { MessageSquare } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { FileChange, Thread } from "../api/types.gen";
import { Disclosure } from "../panel/pieces";
import { useRunOf } from "../store/run";
import { badgeType, isActive, statusWords, titleOf, typeOf } from "../store/threads";
import { Badge } from "../ui/Badge";
import { Diff } from "../ui/Diff";
import { Failure } from "../ui/Failure";
import { said } from "../words/said";
import { t, tx } from "../words/t";
import { FileLine, uncertainty } from "./FileLine";
import { Gists, isDesign, told, WorkingOut } from "./Gists";
import { incompleteness, UndoButton, UndoResult, useUndo } from "./Undo";
import { usePaged } from "./usePaged";
import { useRecord } from "./useRecord";
import { useWorkedOut } from "./useWorkedOut";

/** Up to this many files, the diffs are open from the start. */
const fewFiles = 3;

/** One thread's changes. */
export function Author({ thread }: { thread: Thread }) {
  const { value, pending } = useRecord(thread, "changes", { thread: thread.id });
  const undo = useUndo(thread);
  const run = useRunOf(thread);
  const undoable = !thread.tier || (run !== undefined && !run.branch);
  const allUndone = thread.undone && !thread.partly;
  const files = allUndone ? [] : (value?.files ?? []);
  const [shown, more] = usePaged(files);
  const [section, seen] = useSeen();
  const designs = files.some((file) => isDesign(file.path));
  const wanted = seen && (designs || value?.redoable === true);
  const electrical = useWorkedOut("electrical", { thread: thread.id }, thread.edits, wanted);
  const mustRead = (path: string) =>
    !isDesign(path) || (electrical.value ? !told(electrical.value.standing, path) : electrical.error !== undefined);
  const facts = [
    !thread.tier && (thread.type ? typeOf(thread) : t("Main agent")),
    files.length > 0 && t("{count} file|{count} files", { count: files.length }),
    isActive(thread) && statusWords[thread.status],
  ];
  return (
    <section ref={section} className="author" aria-label={t("Changes by {name}", { name: titleOf(thread) })}>
      <div className="author-head">
        <span className="line-icon muted">
          {badgeType(thread) ? <Badge type={badgeType(thread)} /> : <MessageSquare />}
        </span>
        <h2 className="clip">{titleOf(thread)}</h2>
        <span className="author-facts clip">{facts.filter(Boolean).join(" · ")}</span>
        {undoable && (thread.undone || value?.undone || files.length > 0) && <UndoButton undo={undo} />}
      </div>
      {run?.branch && (
        <p className="note">
          {tx("Made in a worktree for {branch}, not in your files.", { branch: <code>{run.branch}</code> })}
        </p>
      )}
      <UndoResult undo={undo} />
      {value?.incomplete && !undo.last?.result.incomplete && <p className="note amber">{incompleteness}</p>}
      {value?.cutShort && <p className="note amber">{t("The last undo or redo was cut short.")}</p>}
      {undoable && (thread.undone ? files.length > 0 : value?.redoable && !value.undone) && (
        <div className="undo-buttons">
          <UndoButton undo={undo} rest />
        </div>
      )}
      {allUndone ? (
        <p className="note">{t("Its changes are undone. Redo puts them back.")}</p>
      ) : (
        pending ||
        (files.length === 0 && !value?.undone && !value?.incomplete && (
          <p className="note">{t("Its files are as they were before.")}</p>
        ))
      )}
      <Failure error={electrical.error} onRetry={electrical.retry} />
      {electrical.value ? <Gists gists={electrical.value.standing} /> : designs && !electrical.error && <WorkingOut />}
      {shown.map((file) => {
        const open = files.length <= fewFiles && file.change !== "deleted" && mustRead(file.path);
        return (
          <Disclosure key={`${file.path} ${open}`} className="file" summary={<FileLine file={file} />} startOpen={open}>
            <FileDiff thread={thread} file={file} />
          </Disclosure>
        );
      })}
      {more}
      {electrical.value && electrical.value.undone.length > 0 && (
        <>
          {!allUndone && <p className="note">{t("These are undone. Redo puts them back:")}</p>}
          <Gists gists={electrical.value.undone} />
        </>
      )}
    </section>
  );
}

/** Whether an element has come into view. */
function useSeen() {
  const element = useRef<HTMLElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((each) => each.isIntersecting) && setSeen(true),
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, seen] as const;
}

function FileDiff({ thread, file }: { thread: Thread; file: FileChange }) {
  const { value, pending } = useRecord(thread, "diff", { thread: thread.id, path: file.path });
  return (
    <>
      {file.uncertain && <p className="note">{uncertainty}</p>}
      {pending || (value ? <Diff diff={said(value)} /> : <p className="note">{t("No lines differ.")}</p>)}
    </>
  );
}
