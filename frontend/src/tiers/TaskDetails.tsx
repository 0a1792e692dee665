import { Check, Ellipsis, Minus, ShieldOff, Text, X } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../api/client";
import type { CheckState, TreeCheck, TreeRun, TreeTask } from "../api/types.gen";
import { Disclosure } from "../panel/pieces";
import { refresh } from "../store/feed";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { Scroller } from "../ui/Scroller";
import { useAction } from "../ui/useAction";
import { said } from "../words/said";
import { t } from "../words/t";

const results: Record<CheckState, { word: string; icon: ReactNode }> = {
  "not-run": { word: t("not run"), icon: <Minus className="muted" /> },
  running: { word: t("running"), icon: <Ellipsis className="muted" /> },
  passed: { word: t("passed"), icon: <Check className="green" /> },
  failed: { word: t("failed#check"), icon: <X className="red" /> },
  waived: { word: t("waived"), icon: <ShieldOff className="amber" /> },
};

export function TaskDetails({ run, task }: { run: TreeRun; task: TreeTask }) {
  return (
    <div className="task-details">
      {task.description && <p className="note verbatim">{task.description.trim()}</p>}
      {task.checks.map((check, index) => (
        <CheckLine key={index} run={run} task={task} check={check} />
      ))}
      {task.evidence && (
        <p className="note verbatim">
          <b>{t("Evidence")}</b> {said(task.evidence)}
        </p>
      )}
    </div>
  );
}

function CheckLine({ run, task, check }: { run: TreeRun; task: TreeTask; check: TreeCheck }) {
  const action = useAction();
  const { command, description, output, state } = check;
  if (!command) {
    return (
      <p className="criterion">
        <Text className="muted" />
        <span>{description}</span> <small>{t("no command")}</small>
      </p>
    );
  }
  const waive = () => action.run(() => call("waive", { thread: run.id, task: task.id, command }).then(refresh));
  const summary = (
    <>
      {results[state].icon}
      <span className="clip">{description || <code>{command}</code>}</span> <small>{results[state].word}</small>
    </>
  );
  const offer = state === "failed" && (
    <Button
      look="compact"
      title={t("Let the task complete though this command fails")}
      disabled={action.busy}
      onClick={waive}
    >
      {t("Waive")}
    </Button>
  );
  return (
    <>
      <Disclosure className="acceptance" summary={summary} always={offer}>
        {description && description.length > 40 && <p className="note verbatim">{description}</p>}
        <Scroller className="code-block bounded" label={t("Command and output")}>
          <pre className="verbatim">$ {command}</pre>
          {state !== "not-run" && state !== "running" && (
            <pre className="verbatim muted">{output?.trimEnd() || t("No output.")}</pre>
          )}
        </Scroller>
      </Disclosure>
      <Failure error={action.error} />
    </>
  );
}
