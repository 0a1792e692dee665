import { call } from "../api/client";
import type { ProjectInfo } from "../api/types.gen";
import { refresh } from "../store/feed";
import { useUnsaved } from "../store/unsaved";
import { CodeField, Form } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";

export function Setup({ project }: { project: ProjectInfo }) {
  const [command, setCommand, forget] = useUnsaved(`setup:${project.dir}`, project.setup);
  const { run, busy, error } = useAction();
  const changed = command.trim() !== project.setup;
  return (
    <>
      <section className="section">
        <h3>{t("Folder")}</h3>
        <p>
          <code className="verbatim">{project.dir}</code>
        </p>
      </section>
      <Form
        className="section"
        onSubmit={() => run(() => call("setup", { command: command.trim() }).then(refresh).then(forget))}
      >
        <h3 id="setup-title">{t("Set-up command")}</h3>
        <p>
          {t(
            "Prepares the environment of the agents’ commands in this project, for a toolchain such as ESP-IDF or Zephyr.",
          )}
        </p>
        <div className="inline-form">
          <CodeField
            aria-labelledby="setup-title"
            placeholder={t("For example: . ~/esp/esp-idf/export.sh")}
            value={command}
            onText={setCommand}
          />
          <button type="submit" className={changed ? "button primary tall" : "button tall"} disabled={busy || !changed}>
            {!changed && project.setup ? t("Saved") : t("Save")}
          </button>
        </div>
        <Failure error={error} />
      </Form>
    </>
  );
}
