import { ArrowUpRight, GitPullRequest } from "lucide-react";
import { call } from "../api/client";
import type { TreeRun } from "../api/types.gen";
import { Disclosure } from "../panel/pieces";
import { openLink } from "../store/actions";
import { refresh } from "../store/feed";
import { CommandList } from "../ui/CommandList";
import { CopyButton } from "../ui/CopyButton";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { said } from "../words/said";
import { t, tx } from "../words/t";

/** How a completed run's work gets to the user: its pull request, the way to open one, or commands. */
export function Delivery({ run }: { run: TreeRun }) {
  const action = useAction();
  const { pullRequest, remote, commands = [] } = run;
  if (pullRequest) {
    return (
      <button type="button" className="pull-request" title={pullRequest} onClick={() => openLink(pullRequest)}>
        <GitPullRequest className="green" />
        <b>{t("Pull request")}</b> <span className="clip muted">{pullRequest.replace(/^https?:\/\//, "")}</span>
        <ArrowUpRight className="muted" />
      </button>
    );
  }
  if (run.status !== "completed") return null;
  const publish = () => action.run(() => call("publish", { thread: run.id }).then(refresh));
  const byHand = commands.length > 0 && (
    <div className="run-commands">
      <CommandList label={t("Commands to run")} commands={commands} />
      <CopyButton text={commands.join("\n")} />
    </div>
  );
  return (
    <>
      {remote && (
        <div className="run-publish">
          <Button look="primary" disabled={action.busy} onClick={publish}>
            <GitPullRequest />
            {action.busy ? t("Pushing…") : t("Push and open pull request")}
          </Button>
          <span className="note clip">{tx("to {remote}", { remote: <code>{remote}</code> })}</span>
        </div>
      )}
      {!action.busy && <Failure error={run.reason ? { message: said(run.reason) } : action.error} />}
      {remote && byHand ? (
        <Disclosure className="by-hand" summary={t("Or run the commands yourself")}>
          {byHand}
        </Disclosure>
      ) : (
        byHand
      )}
    </>
  );
}
