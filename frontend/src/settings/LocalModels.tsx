import { useState } from "react";
import { call } from "../api/client";
import type { LocalServer, Provider } from "../api/types.gen";
import { refresh } from "../store/feed";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { said } from "../words/said";
import { t } from "../words/t";

export function LocalModels({ providers }: { providers: Provider[] }) {
  const [servers, setServers] = useState<LocalServer[]>();
  const { run, busy, error } = useAction();
  const find = () => run(async () => setServers(await call("findLocal", {})));
  return (
    <section className="section">
      <div className="section-head">
        <div>
          <h3>{t("On this computer")}</h3>
          <p>{t("Looks for Ollama, llama.cpp and LM Studio.")}</p>
        </div>
        <Button aria-disabled={busy} onClick={find}>
          {busy ? t("Looking…") : t("Find local models")}
        </Button>
      </div>
      <Failure error={error} />
      <div className="findings" role="status">
        {servers?.length === 0 && <p className="muted">{t("The search for local models is switched off.")}</p>}
        {servers && servers.length > 0 && (
          <ul className="plain-list boxed">
            {servers.map((server) => (
              <Finding
                key={server.name + server.baseUrl}
                server={server}
                connected={providers.some(({ ready, baseUrl }) => ready && baseUrl === server.baseUrl)}
              />
            ))}
          </ul>
        )}
      </div>
    </section>
  );
}

function Finding({ server, connected }: { server: LocalServer; connected: boolean }) {
  const { label, name, baseUrl, models, problem } = server;
  const { run, busy, error } = useAction();
  const connect = () => run(() => call("connect", { provider: name, baseUrl, keep: true }).then(refresh));
  const found = models.length > 0;
  const absence = problem ? said(problem) : t("Not running at {address}", { address: new URL(baseUrl).host });
  return (
    <li className="entry">
      <span className="dot" data-state={found ? "good" : undefined} />
      <span className="menu-text">
        <b>{label}</b>
        {found ? <small className="clip">{models.join(", ")}</small> : <small>{absence}</small>}
      </span>
      {found && connected && <span className="chip green">{t("Connected")}</span>}
      {found && !connected && (
        <Button aria-label={t("Connect {name}", { name: label })} aria-disabled={busy} onClick={connect}>
          {t("Connect")}
        </Button>
      )}
      <Failure error={error} />
    </li>
  );
}
