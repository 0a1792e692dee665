import { Check } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import type { Provider } from "../api/types.gen";
import { Confirm } from "../ui/Confirm";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { said } from "../words/said";
import { t } from "../words/t";
import { ConnectForm } from "./ConnectForm";
import { keyPlace } from "./keyPlace";
import { LocalModels } from "./LocalModels";

export function Providers({ providers }: { providers: Provider[] }) {
  const ready = providers.filter((provider) => provider.ready);
  return (
    <>
      <section className="section">
        <h3>{t("Connected")}</h3>
        {ready.length === 0 ? (
          <p>{t("No provider yet.")}</p>
        ) : (
          <ul className="plain-list boxed">
            {ready.map((provider) => (
              <Connected key={provider.name + provider.baseUrl} provider={provider} />
            ))}
          </ul>
        )}
      </section>
      <LocalModels providers={providers} />
      <section className="section">
        <h3>{t("Add a provider, or replace a key")}</h3>
        <ConnectForm />
      </section>
    </>
  );
}

function Connected({ provider: { name, label: wording, keySource, baseUrl } }: { provider: Provider }) {
  const label = said(wording);
  const [count, setCount] = useState<number>();
  const [asking, setAsking] = useState(false);
  const test = useAction();
  const removal = useAction();
  const runTest = () =>
    test.run(async () => {
      setCount(undefined);
      setCount(await call("testProvider", { provider: name }));
    });
  const disconnect = () => {
    setAsking(false);
    void removal.run(() => call("disconnect", { provider: name }));
  };
  return (
    <li className="entry">
      <span className="dot" data-state={test.error ? "bad" : "good"} />
      <span className="menu-text">
        <span className="entry-title">
          <b className="clip">{label}</b>
          <span role="status">
            {count !== undefined && (
              <span className="chip green">
                <Check />
                {t("Answers, with {count} model|Answers, with {count} models", { count })}
              </span>
            )}
          </span>
        </span>
        <small className="clip">{[keyPlace(keySource), baseUrl].filter(Boolean).join(" · ")}</small>
      </span>
      <Button aria-label={t("Test {name}", { name: label })} aria-disabled={test.busy} onClick={runTest}>
        {test.busy ? t("Testing…") : t("Test")}
      </Button>
      {keySource !== "environment" && (
        <Button
          aria-label={t("Disconnect {name}", { name: label })}
          aria-expanded={asking}
          aria-disabled={removal.busy}
          onClick={() => setAsking(true)}
        >
          {t("Disconnect")}
        </Button>
      )}
      {asking && (
        <Confirm
          question={
            keySource
              ? t("Disconnect {name} and delete its key?", { name: label })
              : t("Disconnect {name}?", { name: label })
          }
          verb={t("Disconnect")}
          onConfirm={disconnect}
          onKeep={() => setAsking(false)}
        />
      )}
      <Failure error={removal.error ?? test.error} />
    </li>
  );
}
