import { CircleAlert, GitPullRequest, Inbox } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import type { Thread } from "../api/types.gen";
import { Requests } from "../requests/Requests";
import type { Threads } from "../store/mirror";
import { useRun } from "../store/run";
import { select, show, useStore } from "../store/store";
import { ancestorsOf, headingOf } from "../store/threads";
import { openRun } from "../tiers/state";
import { Dialog } from "../ui/Dialog";
import { sentence } from "../ui/format";
import { said } from "../words/said";
import { t } from "../words/t";
import "./threads.css";

/** A thread that ended early goes on only if the user says so. Archiving it says no. */
function isStranded(thread: Thread): boolean {
  const early =
    thread.status === "failed" || (thread.status === "stopped" && Boolean(thread.interrupted || thread.capped));
  return early && !thread.parent && !thread.archived;
}

function useWaiting() {
  const where = (test: (thread: Thread) => boolean) => (state: { threads: Threads }) =>
    Object.values(state.threads).filter(test);
  const asking = useStore(useShallow(where((thread) => thread.requests.length > 0)));
  const stranded = useStore(useShallow(where(isStranded)));
  const run = useRun((state) => (state.run?.remote ? state.run : undefined));
  const unpublished = useStore((state) => (state.threads[run?.id ?? ""]?.archived ? undefined : run));
  const count = asking.flatMap((thread) => thread.requests).length + stranded.length + (unpublished ? 1 : 0);
  return { asking, stranded, unpublished, count };
}

export function WaitingItem() {
  const { count } = useWaiting();
  return (
    <button type="button" className="side-item" onClick={() => show({ kind: "waiting" })}>
      <Inbox />
      <span className="clip">{t("Waiting for you")}</span> {count > 0 && <span className="chip amber">{count}</span>}
    </button>
  );
}

/** Everything in the project that cannot go on without the user. */
export function WaitingList() {
  const { asking, stranded, unpublished, count } = useWaiting();
  const threads = useStore((state) => state.threads);
  const groups = new Map<Thread, Thread[]>();
  for (const thread of asking) {
    const top = ancestorsOf(threads, thread.id).at(-1) ?? thread;
    groups.set(top, [...(groups.get(top) ?? []), thread]);
  }
  return (
    <Dialog title={t("Waiting for you")} description={t("Approvals, questions and stopped work, from every thread.")}>
      {count === 0 && <p className="waiting-none muted">{t("Nothing is waiting for you.")}</p>}
      {[...groups].map(([top, members]) => (
        <div key={top.id} className="waiting-group">
          <button type="button" className="link clip" onClick={() => select(top.id)}>
            {headingOf(top)}
          </button>
          <Requests threads={members} viewed={top.id} />
        </div>
      ))}
      {(stranded.length > 0 || unpublished) && (
        <div>
          {stranded.map((thread) => (
            <button key={thread.id} type="button" className="menu-item waiting-line" onClick={() => select(thread.id)}>
              <CircleAlert />
              <span className="menu-text">
                <span className="clip">{headingOf(thread)}</span>{" "}
                <small className="clip">{sentence(said(thread.reason ?? ""))}</small>
              </span>
            </button>
          ))}
          {unpublished && (
            <button type="button" className="menu-item waiting-line" onClick={() => openRun(unpublished.id)}>
              <GitPullRequest />
              <span className="menu-text">
                <span className="clip">{unpublished.name}</span> <small>{t("Its pull request can be opened.")}</small>
              </span>
            </button>
          )}
        </div>
      )}
    </Dialog>
  );
}
