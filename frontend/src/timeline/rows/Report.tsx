import { ArrowRight, Undo2 } from "lucide-react";
import type { Reference, Status } from "../../api/types.gen";
import { ChangedFiles } from "../../report/ChangedFiles";
import { CheckedText } from "../../report/CheckedText";
import { Remarks } from "../../report/Remarks";
import { Tally } from "../../report/standings";
import { select, useThread } from "../../store/store";
import { isActive, typeOf } from "../../store/threads";
import { Badge } from "../../ui/Badge";
import { dollars, duration, plural, sentence } from "../../ui/format";
import { Fold } from "../Fold";
import type { RowProps } from "./props";
import "../../report/report.css";

const endings: Partial<Record<Status, string>> = { finished: "finished", failed: "failed", stopped: "was stopped" };

const none: Reference[] = [];

export function ReportRow({ row, current }: RowProps) {
  const ref = row.threads?.[0];
  const helper = useThread(ref?.id);
  if (!ref || !row.outcome) return null;
  const { status, reason, capped, millis, costUsd, fileCount, references = none } = row.outcome;
  const cost = costUsd === null ? "cost unknown" : costUsd > 0 && dollars(costUsd);
  const resting = current && helper && !isActive(helper) ? helper : undefined;
  const summary = (
    <>
      <b>{ref.name}</b>{" "}
      <span className={status === "failed" ? "red" : undefined}>{capped ? "reached a limit" : endings[status]}</span>
    </>
  );
  const marks = (
    <>
      <Tally references={references} />
      {current && helper?.undone ? (
        <span className="chip">
          <Undo2 />
          Changes undone
        </span>
      ) : (
        fileCount && <span className="chip">{plural(fileCount, "file")} changed</span>
      )}
    </>
  );
  return (
    <Fold
      icon={<Badge type={helper?.type ?? ""} status={status} />}
      summary={summary}
      marks={marks}
      aside={[helper && typeOf(helper), duration(millis), cost].filter(Boolean).join(" · ")}
      always={<Remarks row={row} resting={resting} />}
    >
      <div className="report">
        {reason && !resting?.capped && (
          <p className={status === "failed" ? "red verbatim" : "muted verbatim"}>{sentence(reason)}</p>
        )}
        {(row.text || references.length > 0) && <CheckedText text={row.text} references={references} />}
        {references.length > 0 && (
          <p className="muted small">
            Fanout compared the references with what {ref.name} saw. That checks the evidence, not the conclusions.
          </p>
        )}
        {helper && <ChangedFiles helper={helper} outcome={row.outcome} latest={current} />}
        <button type="button" className="link" onClick={() => select(ref.id)}>
          Open {ref.name} thread
          <ArrowRight />
        </button>
      </div>
    </Fold>
  );
}
