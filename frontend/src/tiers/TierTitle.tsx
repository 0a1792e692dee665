import { ChevronRight } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import type { Thread, Tier } from "../api/types.gen";
import { select, useStore } from "../store/store";
import { ancestorsOf, badgeType, statusWords, titleOf } from "../store/threads";
import { Badge } from "../ui/Badge";
import { Tip } from "../ui/Tip";
import { t } from "../words/t";
import { showTree } from "./state";

/** The start of a tier's header: its tree, its supervisor, then its role and session id. */
export function TierTitle({ thread, tier }: { thread: Thread; tier: Tier }) {
  const above = useStore(useShallow((state) => ancestorsOf(state.threads, thread.id)));
  const [supervisor, first] = [above[0], above.at(-1)];
  return (
    <>
      <Tip content={first ? t("Go to the first tier") : t("Show the tree")} side="bottom" align="start">
        <button
          type="button"
          className="header-parent header-tree clip"
          onClick={first ? () => select(first.id) : showTree}
        >
          {tier.title}
        </button>
      </Tip>
      <ChevronRight className="muted" />
      {supervisor && supervisor !== first && (
        <>
          <Tip content={t("Go to the supervisor · Alt ↑")} side="bottom" align="start">
            <button type="button" className="header-parent header-tier" onClick={() => select(supervisor.id)}>
              {titleOf(supervisor)}
            </button>
          </Tip>
          <ChevronRight className="muted" />
        </>
      )}
      <Badge type={badgeType(thread)} status={thread.status} />
      <h1 data-short>{tier.role}</h1>
      <span className="header-type header-session clip">
        <code>{thread.name}</code> · {statusWords[thread.status]}
      </span>
    </>
  );
}
