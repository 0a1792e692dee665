import type { TreeSession } from "../api/types.gen";
import { useStore, useThread } from "../store/store";
import { statusWords, tierName } from "../store/threads";
import { Badge } from "../ui/Badge";
import { Tip } from "../ui/Tip";
import { t } from "../words/t";
import { openTier } from "./state";

export function TierStrip({ sessions }: { sessions: TreeSession[] }) {
  return (
    <ul className="plain-list tier-strip" aria-label={t("Tiers")}>
      {sessions.map((session) => (
        <li key={session.sessionId}>
          <TierButton session={session} />
        </li>
      ))}
    </ul>
  );
}

function TierButton({ session }: { session: TreeSession }) {
  const status = useThread(session.thread)?.status ?? "idle";
  const current = useStore((state) => state.selected === session.thread);
  const complete = session.complete && (status === "idle" || status === "finished");
  return (
    <Tip content={session.sessionId} side="bottom">
      <button type="button" aria-current={current && "page"} onClick={() => openTier(session.thread)}>
        <Badge type={session.role.toLowerCase()} status={status} />
        <span>
          {tierName(session.role, session.sessionId)}{" "}
          <small data-status={status}>{complete ? t("complete") : statusWords[status]}</small>
        </span>
      </button>
    </Tip>
  );
}
