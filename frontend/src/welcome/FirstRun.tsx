import { call } from "../api/client";
import type { AppState } from "../api/types.gen";
import { ModelMenu } from "../composer/ModelMenu";
import { ConnectForm } from "../settings/ConnectForm";
import { openProject } from "../store/actions";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { said } from "../words/said";
import { t } from "../words/t";
import { DemoTile } from "./DemoTile";
import { Hero } from "./Hero";

export function FirstRun({ app }: { app: AppState }) {
  const { run, busy, error } = useAction();
  const ready = app.providers.find((provider) => provider.ready);
  const choose = (model: string) => {
    const full = model.includes("/") ? model : `${ready?.name}/${model}`;
    return run(() => call("configure", { changes: { model: full } }));
  };
  return (
    <div className="welcome">
      <div className="welcome-stack narrow">
        <Hero as="h1" title={t("Connect a model")}>
          {t("Paste a key, or name a server of your own.")}
        </Hero>
        <div className="panel">
          <ConnectForm />
        </div>
        {ready && (
          <div className="panel panel-line">
            <p>{t("{name} is connected.", { name: said(ready.label) })}</p>
            <ModelMenu app={app} value="" onChange={choose} />
          </div>
        )}
        <DemoTile disabled={busy} onClick={() => run(() => openProject({ demo: true }))} />
        <Failure error={error} />
      </div>
    </div>
  );
}
