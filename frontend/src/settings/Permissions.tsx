import { call } from "../api/client";
import type { AppState, Permission } from "../api/types.gen";
import { ModeMenu } from "../composer/Choices";
import { targetName } from "../requests/grants";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { useCall } from "../ui/useLoad";
import { t } from "../words/t";
import { prefer } from "./prefer";

export function Permissions({ app }: { app: AppState }) {
  const { run, error } = useAction();
  return (
    <>
      {app.project && <Saved />}
      <section className="section">
        <div className="section-head">
          <div>
            <h3>{t("Limit for agents that other programs start")}</h3>
            <p>
              {t(
                "Any program of yours can start an agent here, called a tab, through a command file. A tab gets at most this permission mode, whatever it asks for.",
              )}
            </p>
          </div>
          <ModeMenu value={app.tabMode} onChange={(tabMode) => run(() => prefer({ tabMode }))} />
        </div>
        <Failure error={error} />
      </section>
    </>
  );
}

function Saved() {
  const { value, error, reload } = useCall("permissions", {});
  const revoking = useAction();
  return (
    <section className="section">
      <h3>{t("Saved permissions")}</h3>
      <p>{t("What agents may do in this project without asking again.")}</p>
      {value && (
        <ul className="plain-list boxed">
          {value.length === 0 && (
            <li className="entry muted">{t("None yet. You can save one when an agent asks for approval.")}</li>
          )}
          {value.map((permission) => {
            const { effect, target, thread } = permission;
            const action = actionOf(permission);
            return (
              <li key={`${thread?.id} ${effect} ${target}`} className="entry">
                <span className="menu-text">
                  <span className="verbatim">
                    {action} {target && <code>{targetName(target)}</code>}
                  </span>
                  <small className="clip">
                    {thread ? t("In the thread “{name}”", { name: thread.name }) : t("In every thread")}
                  </small>
                </span>
                <Button
                  aria-label={t("Revoke: {permission}", { permission: `${action} ${targetName(target)}`.trim() })}
                  onClick={() => revoking.run(() => call("revoke", permission).then(reload))}
                >
                  {t("Revoke")}
                </Button>
              </li>
            );
          })}
        </ul>
      )}
      <Failure error={revoking.error ?? error} />
    </section>
  );
}

function actionOf({ effect, target }: Permission): string {
  switch (effect) {
    case "edit":
      return target ? t("Edit#permission") : t("Edit the project’s files");
    case "read":
      return t("Read#permission");
    case "fetch":
      return t("Contact#permission");
    case "command":
      return t("Run#permission");
    case "none":
      return t("Use#permission");
  }
}
