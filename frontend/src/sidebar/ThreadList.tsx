import { memo, useMemo } from "react";
import type { Status, Thread } from "../api/types.gen";
import { select, useStore } from "../store/store";
import { type Family, families, isActive, statusWords, titleOf, typeOf } from "../store/threads";
import { Badge } from "../ui/Badge";
import { Tip } from "../ui/Tip";

export function ThreadList() {
  const threads = useStore((state) => state.threads);
  const selected = useStore((state) => state.selected);
  const list = useMemo(() => families(threads), [threads]);
  return (
    <nav className="threads" aria-labelledby="threads-title">
      <h2 id="threads-title">Threads</h2>
      {list.length === 0 && <p className="threads-empty">Your threads and their helpers will appear here.</p>}
      <ul className="plain-list">
        {list.map((family) => (
          <li key={family.thread.id}>
            <ThreadItem thread={family.thread} status={statusOf(family)} current={family.thread.id === selected} />
            {family.helpers.length > 0 && (
              <ul className="plain-list helpers">
                {family.helpers.map((helper) => (
                  <HelperItem key={helper.id} helper={helper} current={helper.id === selected} />
                ))}
              </ul>
            )}
          </li>
        ))}
      </ul>
    </nav>
  );
}

/** An idle thread whose helpers are busy still has work going on. */
function statusOf({ thread, helpers }: Family): Status {
  return thread.status === "idle" && helpers.some(isActive) ? "working" : thread.status;
}

const ThreadItem = memo(function ThreadItem(props: { thread: Thread; status: Status; current: boolean }) {
  const { thread, status, current } = props;
  return (
    <button
      type="button"
      className="side-item"
      title={titleOf(thread)}
      aria-current={current && "page"}
      onClick={() => select(thread.id)}
    >
      <span className="dot" data-status={status} />
      <span className="clip">{titleOf(thread)}</span>{" "}
      {status !== "idle" && (
        <span className={status === "working" ? "unseen" : "side-note"} data-status={status}>
          {statusWords[status]}
        </span>
      )}
    </button>
  );
});

const HelperItem = memo(function HelperItem({ helper, current }: { helper: Thread; current: boolean }) {
  return (
    <li>
      <Tip content={`${typeOf(helper)} · ${statusWords[helper.status]}`} side="right">
        <button type="button" className="side-item" aria-current={current && "page"} onClick={() => select(helper.id)}>
          <Badge type={helper.type ?? ""} status={helper.status} />
          <span className="clip">{helper.name}</span>
          <span className="unseen">: </span>
          <span className="side-note" data-status={helper.status}>
            {statusWords[helper.status]}
          </span>
        </button>
      </Tip>
    </li>
  );
});
