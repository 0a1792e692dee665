import { call } from "../api/client";
import type { Thread } from "../api/types.gen";
import { report } from "../store/actions";
import { select } from "../store/store";
import { badgeType, isActive, statusWords, titleOf } from "../store/threads";
import { Badge } from "../ui/Badge";
import { plural } from "../ui/format";
import { Tip } from "../ui/Tip";

const mostBadges = 8;

/** Keeps a thread's unfinished helpers in sight, wherever their start rows have scrolled to. */
export function HelperStrip({ parent, helpers }: { parent: Thread; helpers: Thread[] }) {
  const active = helpers.filter(isActive);
  const interrupted = helpers.filter((helper) => helper.interrupted && !isActive(helper));
  if (active.length + interrupted.length === 0) return null;
  const counts = (["working", "waiting", "queued"] as const)
    .map((status) => ({ status, count: active.filter((helper) => helper.status === status).length }))
    .filter(({ count }) => count > 0);
  // A parent that has stopped or failed offers the same in its last row.
  const resumable = interrupted.length > 0 && parent.status !== "stopped" && parent.status !== "failed";
  return (
    <section className="strip" aria-label="Helpers">
      <StripBadges threads={[...active, ...interrupted]} />
      <p className="strip-counts clip" role="status">
        {counts.map(({ status, count }, i) => (
          <span key={status} className={status === "waiting" ? "amber" : undefined}>
            {i === 0 ? plural(count, "helper") : count} {statusWords[status]}
          </span>
        ))}
        {interrupted.length > 0 && <span>{plural(interrupted.length, "helper")} interrupted</span>}
      </p>
      {resumable && (
        <button type="button" className="link" onClick={() => report(call("resume", { thread: parent.id }))}>
          Resume
        </button>
      )}
    </section>
  );
}

export function StripBadges({ threads }: { threads: Thread[] }) {
  return (
    <span className="strip-badges">
      {threads.slice(0, mostBadges).map((thread) => (
        <Tip key={thread.id} content={`${titleOf(thread)} · ${nowDoing(thread)}`}>
          <button type="button" aria-label={`Go to ${titleOf(thread)}`} onClick={() => select(thread.id)}>
            <Badge type={badgeType(thread)} status={thread.status} />
          </button>
        </Tip>
      ))}
    </span>
  );
}

function nowDoing(helper: Thread): string {
  return (helper.status === "working" && helper.activity) || statusWords[helper.status];
}
