import { Gauge, History, Play, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { call } from "../api/client";
import type { Row, Thread } from "../api/types.gen";
import { refresh } from "../store/feed";
import { type Mirror, timelineOf } from "../store/mirror";
import { useStore } from "../store/store";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { sentence, sentences } from "../ui/format";
import { Paths } from "../ui/Paths";
import { useAction } from "../ui/useAction";
import { said } from "../words/said";
import { t, tx } from "../words/t";
import { Since } from "./Since";

interface Props {
  thread: string;
  row: Row;
  /** The helper, if this is its latest report and it is at rest: only then can it be set going. */
  resting: Thread | undefined;
}

/** What the reader must know of a report even while it is closed. */
export function Remarks({ thread, row, resting }: Props) {
  const staleness = (state: Mirror) => timelineOf(state, thread)?.stale.find(({ index }) => index === row.index);
  const stale = useStore(useShallow((state) => staleness(state)?.files));
  const stamp = useStore((state) => staleness(state)?.stamp);
  const { run, busy, error } = useAction();
  const offer = (route: "resume" | "runAgain", content: ReactNode) =>
    resting && (
      <Button
        look="compact"
        disabled={busy}
        onClick={() => run(() => call(route, { thread: resting.id }).then(refresh))}
      >
        {content}
      </Button>
    );
  return (
    <>
      {row.outcome?.capped && resting?.capped && !resting.overBudget && (
        <div className="remark">
          <Gauge className="amber" />
          <p>{sentences(sentence(said(row.outcome.reason ?? "")), t("Its report is partial."))}</p>
          {offer(
            "resume",
            <>
              <Play />
              {t("Continue")}
            </>,
          )}
        </div>
      )}
      {stale && (
        <div className="remark">
          <History className="amber" />
          <p>
            <b className="amber">{t("Stale:")}</b>{" "}
            {tx("{files} changed after this report", { files: <Paths paths={stale} most={4} /> })}
          </p>
          {offer(
            "runAgain",
            <>
              <RotateCw />
              {t("Run again")}
            </>,
          )}
          <Since thread={thread} stale={{ index: row.index, files: stale, stamp: stamp ?? "" }} />
        </div>
      )}
      {error && (
        <div className="remark-failure">
          <Failure error={error} />
        </div>
      )}
    </>
  );
}
