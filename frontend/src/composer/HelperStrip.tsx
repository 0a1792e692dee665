import { call } from "../api/client";
import type { Thread } from "../api/types.gen";
import { report } from "../store/actions";
import { select } from "../store/store";
import { badgeType, isActive, statusWords, titleOf } from "../store/threads";
import { Badge } from "../ui/Badge";
import { ignoreSecondClick } from "../ui/secondClick";
import { Tip } from "../ui/Tip";
import { said } from "../words/said";
import { t } from "../words/t";

const mostBadges = 8;

/** Keeps a thread's unfinished helpers in sight, wherever their start rows have scrolled to. */
export function HelperStrip({ parent, helpers }: { parent: Thread; helpers: Thread[] }) {
  const active = helpers.filter(isActive);
  const paused = helpers.filter((helper) => helper.resumesWith === parent.id);
  if (active.length + paused.length === 0) return null;
  const counts = (["working", "waiting", "queued"] as const)
    .map((status) => ({ status, count: active.filter((helper) => helper.status === status).length }))
    .filter(({ count }) => count > 0);
  return (
    <section className="strip" aria-label={t("Helpers")}>
      <StripBadges threads={[...active, ...paused]} />
      <p className="strip-counts clip" role="status">
        {counts.map(({ status, count }, i) => (
          <span key={status} className={status === "waiting" ? "amber" : undefined}>
            {i === 0
              ? t("{count} helper {status}|{count} helpers {status}", { count, status: statusWords[status] })
              : t("{count} {status}", { count, status: statusWords[status] })}
          </span>
        ))}
        {paused.length > 0 && (
          <span>
            {paused.every((helper) => helper.interrupted)
              ? t("{count} helper interrupted|{count} helpers interrupted", { count: paused.length })
              : t("{count} helper stopped|{count} helpers stopped", { count: paused.length })}
          </span>
        )}
      </p>
      <ResumeBelow parent={parent} below={helpers} />
    </section>
  );
}

export function ResumeBelow({ parent, below }: { parent: Thread; below: Thread[] }) {
  // A parent that has stopped or failed offers the same in its last row.
  if (parent.status === "stopped" || parent.status === "failed") return null;
  if (!below.some((each) => each.resumesWith === parent.id)) return null;
  const resume = () => report(call("resume", { thread: parent.id }));
  return (
    <button type="button" className="link" onClickCapture={ignoreSecondClick} onClick={resume}>
      {t("Resume")}
    </button>
  );
}

export function StripBadges({ threads }: { threads: Thread[] }) {
  return (
    <span className="strip-badges">
      {threads.slice(0, mostBadges).map((thread) => (
        <Tip key={thread.id} content={`${titleOf(thread)} · ${nowDoing(thread)}`}>
          <button
            type="button"
            aria-label={t("Go to {name}", { name: titleOf(thread) })}
            onClick={() => select(thread.id)}
          >
            <Badge type={badgeType(thread)} status={thread.status} />
          </button>
        </Tip>
      ))}
    </span>
  );
}

function nowDoing(helper: Thread): string {
  return (helper.status === "working" && said(helper.activity ?? "")) || statusWords[helper.status];
}
