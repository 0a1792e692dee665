import { CircleAlert, CirclePause, Play, RotateCw } from "lucide-react";
import { call } from "../../api/client";
import { show, useStore } from "../../store/store";
import { Button, Line } from "../../ui/controls";
import { Failure } from "../../ui/Failure";
import { sentence } from "../../ui/format";
import { useAction } from "../../ui/useAction";
import { said } from "../../words/said";
import { t } from "../../words/t";
import type { RowProps } from "./props";

export function StoppedRow({ thread, row, current }: RowProps) {
  const continues = useStore(({ threads }) => Boolean(threads[thread]?.capped || threads[thread]?.tier));
  const { run, busy, error } = useAction();
  return (
    <>
      <Line icon={<CirclePause />} look="stopped">
        <p className="verbatim">{sentence(said(row.said ?? row.text)) || t("Stopped")}</p>
        {current && (
          <Button disabled={busy} onClick={() => run(() => call("resume", { thread }))}>
            <Play />
            {continues ? t("Continue") : t("Resume")}
          </Button>
        )}
      </Line>
      <Failure error={error} />
    </>
  );
}

/** The causes that Settings can mend, with their headings. */
const settingsFaults: Record<string, string> = {
  auth: t("The provider refused access"),
  model: t("The model cannot be used"),
  network: t("The provider could not be reached"),
};

export function FailedRow({ thread, row, current }: RowProps) {
  const { run, busy, error } = useAction();
  const fault = settingsFaults[row.cause ?? ""];
  return (
    <div className="card" data-tone={current ? "red" : undefined}>
      <div className="card-head">
        <span className="line-icon red">
          <CircleAlert />
        </span>
        <b>{fault ?? t("The run failed")}</b>
      </div>
      <p className="verbatim">{sentence(said(row.said ?? row.text))}</p>
      {current && (
        <div className="buttons">
          <Button disabled={busy} onClick={() => run(() => call("resume", { thread }))}>
            <RotateCw />
            {t("Retry")}
          </Button>
          {fault && (
            <Button look="quiet" onClick={() => show({ kind: "settings" })}>
              {t("Open Settings")}
            </Button>
          )}
        </div>
      )}
      <Failure error={error} />
    </div>
  );
}
