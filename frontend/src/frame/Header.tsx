import { ChevronRight, FoldVertical } from "lucide-react";
import { call } from "../api/client";
import type { Thread } from "../api/types.gen";
import { Meter } from "../cost/Meter";
import { PanelToggle } from "../panel/PanelSlot";
import { report } from "../store/actions";
import { select, useThread } from "../store/store";
import { statusWords, titleOf, typeOf } from "../store/threads";
import { ThreadMenu } from "../threads/ThreadMenu";
import { TierTitle } from "../tiers/TierTitle";
import { SpecChip } from "../timeline/SpecChip";
import { Badge } from "../ui/Badge";
import { IconButton, Tip } from "../ui/Tip";
import { t } from "../words/t";

export function Header({ thread }: { thread: Thread | undefined }) {
  return (
    <header className="header">
      {thread?.tier ? <TierTitle thread={thread} tier={thread.tier} /> : <Title thread={thread} />}
      {thread?.spec && <SpecChip path={thread.spec} short />}
      {thread && <Meter thread={thread} />}
      {thread && thread.usage.context > 0 && (
        <IconButton
          label={t("Summarise")}
          tip={t("Summarise: the model goes on from notes, and you keep the whole history")}
          align="end"
          onClick={() => report(call("compact", { thread: thread.id }))}
        >
          <FoldVertical />
        </IconButton>
      )}
      {thread && <ThreadMenu thread={thread} />}
      <PanelToggle />
    </header>
  );
}

function Title({ thread }: { thread: Thread | undefined }) {
  const parent = useThread(thread?.parent);
  return (
    <>
      {parent && (
        <>
          <Tip content={t("Go to the parent thread · Alt ↑")} side="bottom" align="start">
            <button type="button" className="header-parent clip" onClick={() => select(parent.id)}>
              {titleOf(parent)}
            </button>
          </Tip>
          <ChevronRight className="muted" />
        </>
      )}
      {thread?.type && <Badge type={thread.type} status={thread.status} />}
      <h1 className="clip" data-short={parent && ""}>
        {thread ? titleOf(thread) : t("New thread")}
      </h1>
      {thread?.type && (
        <span className="header-type clip">
          {typeOf(thread)} · {statusWords[thread.status]}
        </span>
      )}
    </>
  );
}
