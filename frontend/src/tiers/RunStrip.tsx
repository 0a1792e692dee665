import type { PropsWithChildren } from "react";
import { call } from "../api/client";
import type { Thread, TreeRun } from "../api/types.gen";
import { StripBadges } from "../composer/HelperStrip";
import { usePanel } from "../panel/state";
import { report } from "../store/actions";
import { isActive } from "../store/threads";
import { t } from "../words/t";
import { showTree, useStart } from "./state";
import { progressOf, runWords } from "./tasks";

/** Keeps the run, and the busy tiers below this one, in sight above a tier's composer. */
export function RunStrip({ run, below, children }: PropsWithChildren<{ run: TreeRun | undefined; below: Thread[] }>) {
  const tab = usePanel((state) => state.open && state.tab === "tiers");
  const starting = useStart().open;
  const waiting = below.filter((thread) => thread.status === "waiting").length;
  return (
    <section className="strip" aria-label={t("Task tree")}>
      <StripBadges threads={below.filter(isActive)} />
      <p className="strip-counts clip" role="status">
        {run && <span className={run.status === "failed" ? "red" : undefined}>{runWords[run.status]}</span>}
        {run && <span>{progressOf(run).words}</span>}
        {waiting > 0 && (
          <span className="amber">
            {t("{count} tier waiting for you|{count} tiers waiting for you", { count: waiting })}
          </span>
        )}
      </p>
      {(run?.status === "stopped" || run?.status === "failed") && (
        <button type="button" className="link" onClick={() => report(call("resume", { thread: run.id }))}>
          {t("Continue")}
        </button>
      )}
      {children}
      {(!tab || starting) && (
        <button type="button" className="link" onClick={showTree}>
          {t("Show tree")}
        </button>
      )}
    </section>
  );
}
