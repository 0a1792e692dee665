import { CircleAlert, GitPullRequest } from "lucide-react";
import type { Thread } from "../api/types.gen";
import { Requests } from "../requests/Requests";
import { select, useStore } from "../store/store";
import { ancestorsOf, headingOf } from "../store/threads";
import { openRun } from "../tiers/state";
import { Dialog } from "../ui/Dialog";
import { sentence } from "../ui/format";
import { said } from "../words/said";
import { t } from "../words/t";
import { useWaiting } from "./useWaiting";
import "./threads.css";

function whyStranded(thread: Thread, helpers: Thread[]): string {
  const count = helpers.filter((helper) => helper.interrupted).length;
  return count > 0 && thread.status !== "failed" && !thread.interrupted
    ? t("{count} helper interrupted|{count} helpers interrupted", { count })
    : sentence(said(thread.reason ?? ""));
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
          {stranded.map(({ thread, helpers }) => (
            <button key={thread.id} type="button" className="menu-item waiting-line" onClick={() => select(thread.id)}>
              <CircleAlert />
              <span className="menu-text">
                <span className="clip">{headingOf(thread)}</span>{" "}
                <small className="clip">{whyStranded(thread, helpers)}</small>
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
