import type { ThreadRef } from "../api/types.gen";
import { select, useThread } from "../store/store";
import { statusWords, typeOf } from "../store/threads";
import { Badge } from "../ui/Badge";
import { Tip } from "../ui/Tip";

/** A name that opens its thread. A helper's also shows its task. */
export function ThreadName({ of }: { of: ThreadRef }) {
  const thread = useThread(of.id);
  const button = (
    <button type="button" className="name" onClick={() => select(of.id)}>
      {thread?.name || of.name}
    </button>
  );
  if (!thread?.type) return button;
  const task = (
    <div className="task-tip">
      <p className="task-tip-head">
        <Badge type={thread.type} />
        {typeOf(thread)} · {statusWords[thread.status]}
      </p>
      <p className="task-tip-text verbatim">{thread.task}</p>
    </div>
  );
  return (
    <Tip content={task} side="bottom" align="start">
      {button}
    </Tip>
  );
}
