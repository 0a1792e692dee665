import { Network } from "lucide-react";
import { Blank, Waiting } from "../panel/pieces";
import { reloadRun, useRun } from "../store/run";
import { useStore } from "../store/store";
import { Button } from "../ui/controls";
import { Run } from "./Run";
import { StartForm } from "./StartForm";
import { offerStart, useStart } from "./state";
import "./tiers.css";
import { t } from "../words/t";

export function TiersTab({ shown }: { shown: boolean }) {
  const app = useStore((state) => state.app);
  const { open } = useStart();
  const { run, error } = useRun();
  if (app && open) return <StartForm app={app} shown={shown} />;
  if (run) return <Run key={run.id} run={run} error={error} />;
  if (error) return <Blank title={t("The run could not be read")} error={error} onRetry={reloadRun} />;
  if (run === undefined) return <Waiting>{t("Loading the run…")}</Waiting>;
  return (
    <Blank title={t("No task tree has run yet")} icon={<Network />}>
      <p>
        {t(
          "Managers hand a tree’s tasks down to Workers. Fanout checks each result with its acceptance commands, and merges the work on a branch of its own.",
        )}
      </p>
      <Button look="primary" onClick={() => offerStart()}>
        {t("Start a tree…")}
      </Button>
      <p className="note tiers-hint">
        {t("No tree yet? Have a spec written in Plan mode, then choose “Write a task tree” on its card.")}
      </p>
    </Blank>
  );
}
