import { GitBranch, Play, Plus, Square } from "lucide-react";
import { useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import { type ApiError, call } from "../api/client";
import type { RunStatus, TreeRun } from "../api/types.gen";
import { Notes } from "../panel/pieces";
import { spareFlash } from "../store/actions";
import { refresh } from "../store/feed";
import { isUp, reloadRun } from "../store/run";
import { useStore } from "../store/store";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { totalCost } from "../ui/format";
import { Progress } from "../ui/Progress";
import { useAction } from "../ui/useAction";
import { said } from "../words/said";
import { t } from "../words/t";
import { Delivery } from "./Delivery";
import { offerStart, openTier } from "./state";
import { TaskTree } from "./TaskTree";
import { TierStrip } from "./TierStrip";
import { progressOf, runWords } from "./tasks";

const tones: Partial<Record<RunStatus, string>> = {
  starting: "accent",
  running: "accent",
  completed: "green",
  failed: "red",
};

export function Run({ run, error }: { run: TreeRun; error?: ApiError }) {
  const scroller = useRef<HTMLDivElement>(null);
  return (
    <div className="tiers" ref={scroller}>
      <div className="run-head">
        <Failure error={error} onRetry={reloadRun} />
        <Summary run={run} />
        <Delivery run={run} />
        <Notes notes={run.notes?.map(said) ?? []} />
      </div>
      <TierStrip sessions={run.sessions} />
      <TaskTree run={run} scroller={scroller} />
    </div>
  );
}

function Summary({ run }: { run: TreeRun }) {
  const tiers = useStore(useShallow(({ threads }) => run.sessions.flatMap((each) => threads[each.thread] ?? [])));
  const action = useAction();
  const act = (request: () => Promise<unknown>) => action.run(() => request().then(refresh));
  const { done, total, words } = progressOf(run);
  const asking = tiers.some((tier) => tier.requests.length > 0);
  return (
    <>
      <div className="run-title">
        <h2 title={run.file}>{run.name}</h2>
        {isUp(run) ? (
          <Button
            look="compact stop"
            disabled={action.busy}
            onClick={() => act(() => spareFlash((force) => call("down", { force })))}
          >
            <Square />
            {t("Stop")}
          </Button>
        ) : (
          <Button look="compact quiet" onClick={() => offerStart()}>
            <Plus />
            {t("New run")}
          </Button>
        )}
        {(run.status === "stopped" || run.status === "failed") && (
          <Button
            look="compact primary"
            disabled={action.busy}
            onClick={() => act(() => call("resume", { thread: run.id }))}
          >
            <Play />
            {t("Continue")}
          </Button>
        )}
      </div>
      <div className={`run-progress ${tones[run.status] ?? "still"}`}>
        <p>
          <span className="chip" role="status">
            {runWords[run.status]}
          </span>{" "}
          <span className="clip">{words}</span>{" "}
          <span className="run-cost">{totalCost(tiers.map((tier) => tier.usage))}</span>
        </p>
        <Progress label={t("Tasks done")} value={done} of={total} />
      </div>
      {run.branch && (
        <p className="run-branch">
          <GitBranch />
          <span className="unseen">{t("Branch")} </span>
          <code>{run.branch}</code>
        </p>
      )}
      <Failure error={action.error} />
      {asking && (
        <p className="run-asking amber">
          {run.status === "starting"
            ? t("The acceptance commands need your approval.")
            : t("A tier is waiting for you.")}{" "}
          <button type="button" className="link" onClick={() => openTier(run.id)}>
            {t("Review#request")}
          </button>
        </p>
      )}
      {run.reason && run.status !== "completed" && (
        <Notes notes={[said(run.reason)]} className={run.status === "failed" ? "red verbatim" : ""} />
      )}
    </>
  );
}
