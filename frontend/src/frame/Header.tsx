import { ChevronRight, FoldVertical } from "lucide-react";
import { call } from "../api/client";
import type { Thread } from "../api/types.gen";
import { PanelToggle } from "../panel/PanelSlot";
import { report } from "../store/actions";
import { select, useHelpers, useThread } from "../store/store";
import { statusWords, titleOf, typeOf } from "../store/threads";
import { SpecChip } from "../timeline/Spec";
import { Badge } from "../ui/Badge";
import { plural, tokens, totalCost } from "../ui/format";
import { Tip } from "../ui/Tip";

export function Header({ thread }: { thread: Thread | undefined }) {
  const parent = useThread(thread?.parent);
  return (
    <header className="header">
      {parent && (
        <>
          <Tip content="Go to the parent thread · Alt ↑" side="bottom" align="start">
            <button type="button" className="header-parent clip" onClick={() => select(parent.id)}>
              {titleOf(parent)}
            </button>
          </Tip>
          <ChevronRight className="muted" />
        </>
      )}
      {thread?.type && <Badge type={thread.type} status={thread.status} />}
      <h1 className="clip" data-short={parent && ""}>
        {thread ? titleOf(thread) : "New thread"}
      </h1>
      {thread?.type && (
        <span className="header-type clip">
          {typeOf(thread)} · {statusWords[thread.status]}
        </span>
      )}
      {thread?.spec && <SpecChip path={thread.spec} short />}
      {thread && <Meter thread={thread} />}
      {thread && thread.usage.context > 0 && (
        <Tip
          content="Summarise: the model goes on from notes, and you keep the whole history"
          side="bottom"
          align="end"
        >
          <button
            type="button"
            className="icon-button"
            aria-label="Summarise"
            onClick={() => report(call("compact", { thread: thread.id }))}
          >
            <FoldVertical />
          </button>
        </Tip>
      )}
      <PanelToggle />
    </header>
  );
}

function Meter({ thread }: { thread: Thread }) {
  const helpers = useHelpers(thread.id);
  const usages = [thread, ...helpers].map((each) => each.usage);
  const cost = totalCost(usages);
  if (!cost) return null;
  const { context, window: limit } = thread.usage;
  const percent = limit > 0 ? Math.min(100, Math.ceil((100 * context) / limit)) : null;
  const sum = (field: "inputTokens" | "outputTokens") => tokens(usages.reduce((n, usage) => n + usage[field], 0));
  const detail = (
    <>
      <p>
        {sum("inputTokens")} tokens in, {sum("outputTokens")} out
        {helpers.length > 0 && `, with ${plural(helpers.length, "helper")}`}
      </p>
      <p className="muted">
        Context: {tokens(context)} {limit > 0 ? `of ${tokens(limit)} tokens` : "tokens; the limit is unknown"}
      </p>
    </>
  );
  return (
    <Tip content={detail} side="bottom" align="end">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: focus must show what hover shows */}
      <span className="meter" tabIndex={0}>
        <span>{cost}</span>
        {percent !== null && (
          <span className={percent >= 80 ? "meter-context amber" : "meter-context"}>
            <svg viewBox="0 0 16 16" aria-hidden="true">
              <circle cx="8" cy="8" r="6" />
              <circle cx="8" cy="8" r="6" pathLength="100" strokeDasharray={`${percent} 100`} />
            </svg>
            {percent}% of context
          </span>
        )}
      </span>
    </Tip>
  );
}
