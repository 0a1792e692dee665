import { ArrowRight } from "lucide-react";
import type { Status } from "../../api/types.gen";
import { select, useThread } from "../../store/store";
import { typeOf } from "../../store/threads";
import { Badge } from "../../ui/Badge";
import { dollars, duration, sentence } from "../../ui/format";
import { Markdown } from "../../ui/Markdown";
import { Fold } from "../Fold";
import type { RowProps } from "./props";

const endings: Partial<Record<Status, string>> = { finished: "finished", failed: "failed", stopped: "was stopped" };

export function ReportRow({ row }: RowProps) {
  const ref = row.threads?.[0];
  const helper = useThread(ref?.id);
  if (!ref || !row.outcome) return null;
  const { status, reason, millis, costUsd } = row.outcome;
  const facts = [helper && typeOf(helper), duration(millis), costUsd && dollars(costUsd)];
  const summary = (
    <>
      <b>{ref.name}</b> <span className={status === "failed" ? "red" : undefined}>{endings[status]}</span>
    </>
  );
  return (
    <Fold
      icon={<Badge type={helper?.type ?? ""} status={status} />}
      summary={summary}
      aside={facts.filter(Boolean).join(" · ")}
    >
      <div className="report">
        {reason && <p className={status === "failed" ? "red verbatim" : "muted verbatim"}>{sentence(reason)}</p>}
        {row.text && <Markdown text={row.text} chips />}
        <button type="button" className="link" onClick={() => select(ref.id)}>
          Open {ref.name} thread
          <ArrowRight />
        </button>
      </div>
    </Fold>
  );
}
