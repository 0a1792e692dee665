import { FileCode } from "lucide-react";
import { useRef, useState } from "react";
import { call } from "../api/client";
import type { AppState, Changes, Settings, TreeRun } from "../api/types.gen";
import { EffortMenu, WorkModeMenu } from "../composer/Choices";
import { ModelMenu } from "../composer/ModelMenu";
import { Blank, Waiting } from "../panel/pieces";
import { useFresh } from "../panel/useFresh";
import { refresh } from "../store/feed";
import { isUp } from "../store/run";
import { useStore } from "../store/store";
import { Button, CodeField, Form } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { Picker } from "../ui/Picker";
import { useAction } from "../ui/useAction";
import { Preview } from "./Preview";
import { choose, closeStart, openRun, useStart } from "./state";
import { progressOf } from "./tasks";
import { usePlan } from "./usePlan";
import "./start.css";
import { t, tx } from "../words/t";

const loadFiles = () => call("treeFiles", {});

const workerCounts = [1, 2, 3, 4];

/** Workers cannot work in Plan mode, so the most careful of the others stands in. */
function forWorkers({ model, effort, mode }: Omit<Settings, "spec">) {
  return { model, effort, mode: mode === "plan" ? "default" : mode };
}

export function StartForm({ app, shown }: { app: AppState; shown: boolean }) {
  const files = useFresh(loadFiles, shown).value;
  const chosen = useStart();
  const { workers = 1, changes = {} } = chosen;
  const [thread] = useState(() => useStore.getState().threads[useStore.getState().selected ?? ""]);
  const action = useAction();
  const scroller = useRef<HTMLDivElement>(null);

  const text = chosen.file ?? files?.[0] ?? "";
  const file = text.trim();
  const { plan, earlier, error, settled, reload } = usePlan(file, workers, !!chosen.afresh, shown);
  const afresh = !!chosen.afresh && earlier !== undefined;
  const continued = afresh ? undefined : earlier;
  const base = forWorkers(continued?.settings ?? thread ?? app.defaults);
  const settings = { ...base, ...changes };
  const change = (more: Changes) => choose({ changes: { ...changes, ...more } });
  const publish = chosen.publish ?? continued?.publish ?? false;
  // A run keeps its Workers, and a tree of one task has one.
  const fixed = (continued ?? (plan?.depth === 1 ? plan : undefined))?.sessions.filter(
    ({ role }) => role === "Worker",
  ).length;

  const start = () => {
    void action.run(async () => {
      // Each tier of a run keeps what was not changed here.
      const options = continued ? { changes: { mode: base.mode, ...changes } } : { changes: settings, workers };
      const run = await call("up", { file, publish, afresh, ...options });
      await refresh();
      if (run) openRun(run.id);
    });
  };

  return (
    <Form className="start" aria-label={t("Start a task tree")} onSubmit={start}>
      <div className="start-file">
        <div>
          <label htmlFor="tree-file">{t("Task tree file")}</label>
          {files && files.length > 0 && (
            <Picker
              name={t("Trees in this project")}
              label={t("Choose")}
              options={files.map((value) => ({ value, label: value }))}
              value={file}
              onChange={(file) => choose({ file })}
            />
          )}
        </div>
        <CodeField
          id="tree-file"
          autoFocus
          placeholder="task-tree.toml"
          value={text}
          onText={(file) => choose({ file })}
        />
      </div>
      <div className="tiers" ref={scroller} aria-busy={!settled}>
        {plan && <Preview key={plan.file} plan={plan} scroller={scroller} />}
        {error && (
          <Blank
            title={t("This tree cannot start")}
            error={{ message: relative(error.message, app) }}
            onRetry={reload}
          />
        )}
        {!plan && !error && (file || !files ? <Waiting>{t("Reading the tree…")}</Waiting> : <NoFile />)}
      </div>
      <div className="start-options">
        <div className="start-row">
          <fieldset className="workers" aria-label={t("Workers")} disabled={fixed !== undefined}>
            <span>{t("Workers")}</span>
            {workerCounts.map((count) => (
              <label key={count}>
                <input
                  type="radio"
                  name="workers"
                  checked={count === (fixed ?? workers)}
                  onChange={() => choose({ workers: count })}
                />
                {count}
              </label>
            ))}
          </fieldset>
          <div className="start-choices">
            <WorkModeMenu value={settings.mode} onChange={(mode) => change({ mode })} />
            <ModelMenu app={app} value={settings.model} onChange={(model) => change({ model })} />
            <EffortMenu value={settings.effort} onChange={(effort) => change({ effort })} />
          </div>
        </div>
        {earlier && (
          <label className="start-tick">
            <input type="checkbox" checked={afresh} onChange={(event) => choose({ afresh: event.target.checked })} />
            <span>
              {t("Start afresh")}{" "}
              <small>{t("This tree already has a run: {progress}.", { progress: progressOf(earlier).words })}</small>
            </span>
          </label>
        )}
        <Failure error={action.error} />
        <div className="start-row">
          <label className="start-tick" title={t("Pushes the run’s branch without asking again")}>
            <input type="checkbox" checked={publish} onChange={(event) => choose({ publish: event.target.checked })} />
            {t("Open a pull request when done")}
          </label>
          <div className="buttons">
            <Button look="quiet" onClick={closeStart}>
              {t("Cancel")}
            </Button>
            <Button type="submit" look="primary" disabled={!plan || !settled || action.busy}>
              {verb(continued)}
            </Button>
          </div>
        </div>
      </div>
    </Form>
  );
}

/** A refusal names the file by its whole path, of which the project's part says nothing. */
function relative(message: string, { project }: AppState): string {
  return project ? message.replaceAll(`${project.dir}/`, "").replaceAll(`${project.dir}\\`, "") : message;
}

function verb(continued: TreeRun | undefined): string {
  if (!continued) return t("Start");
  return isUp(continued) || continued.status === "completed" ? t("Open its run") : t("Continue");
}

function NoFile() {
  return (
    <Blank title={t("Name a task tree")} icon={<FileCode />}>
      <p>
        {tx(
          "Type the path of a TOML file with a {root} and a {subtask} for each task. You see its plan here before anything starts.",
          { root: <code>[root]</code>, subtask: <code>[[subtask]]</code> },
        )}
      </p>
    </Blank>
  );
}
