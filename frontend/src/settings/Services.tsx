import { useState } from "react";
import { call } from "../api/client";
import { DistributorLine } from "../bom/DistributorLine";
import { useUnsavedSecret } from "../store/unsaved";
import { Confirm } from "../ui/Confirm";
import { Form } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { sentence } from "../ui/format";
import { useAction } from "../ui/useAction";
import { useCall } from "../ui/useLoad";
import { said } from "../words/said";
import { t } from "../words/t";
import { keyPlace } from "./keyPlace";

const labels: Record<string, string> = {
  DIGIKEY_CLIENT_ID: t("Digi-Key client ID"),
  DIGIKEY_CLIENT_SECRET: t("Digi-Key client secret"),
  MOUSER_API_KEY: t("Mouser Search API key"),
  BRAVE_API_KEY: t("Brave Search API key"),
};

export function Services() {
  const { value, error, reload } = useCall("services", {});
  if (!value) return <Failure error={error} />;
  // A service's variables begin with its name.
  const keysOf = (name: string) =>
    Object.entries(value.keys).filter(([variable]) => variable.startsWith(`${name.replace("-", "").toUpperCase()}_`));
  const fields = (name: string) =>
    keysOf(name).map(([variable, source]) => (
      <KeyField key={variable} variable={variable} source={source} onSaved={reload} />
    ));
  return (
    <>
      <section className="section">
        <h3>{t("Prices and stock")}</h3>
        <p>{t("A key is first tried when you get prices.")}</p>
        <ul className="plain-list boxed">
          {value.distributors.map((distributor) => {
            const { name, ready, fix } = distributor;
            return (
              <li key={name} className="service">
                <DistributorLine distributor={distributor} />
                {fields(name)}
                {!ready && keysOf(name).every(([, source]) => source) && (
                  <small className="muted">{sentence(said(fix))}</small>
                )}
              </li>
            );
          })}
        </ul>
      </section>
      <section className="section">
        <h3>{t("Web search")}</h3>
        <p>
          {value.searcher
            ? t("Agents search through {engine}.", { engine: value.searcher })
            : t("Agents cannot search until you add this key, or connect Anthropic or OpenAI.")}
        </p>
        <div className="boxed service">{fields("Brave")}</div>
      </section>
      <Failure error={error} />
    </>
  );
}

function KeyField({ variable, source, onSaved }: { variable: string; source: string; onSaved: () => void }) {
  const [key, setKey, forget] = useUnsavedSecret(`key.${variable}`);
  const [asking, setAsking] = useState(false);
  const { run, busy, error } = useAction();
  const label = labels[variable] ?? variable;
  const typed = key.trim();
  const stored = source !== "" && source !== "environment";
  const removes = stored && !typed;
  const save = () =>
    run(async () => {
      setAsking(false);
      await call("serviceKey", { variable, key: typed });
      forget();
      onSaved();
    });
  return (
    <Form
      className="key-field"
      onSubmit={() => {
        if (typed && stored) setAsking(true);
        else if (typed) void save();
      }}
    >
      <label>
        <span>{label}</span>
        <input
          className="field"
          type="password"
          autoComplete="off"
          placeholder={keyPlace(source)}
          disabled={source === "environment"}
          value={key}
          onChange={(event) => {
            setKey(event.target.value);
            setAsking(false);
          }}
        />
      </label>
      <button
        type={removes ? "button" : "submit"}
        className={typed ? "button primary tall" : "button tall"}
        aria-label={removes ? t("Remove {name}", { name: label }) : t("Save {name}", { name: label })}
        disabled={busy || !(typed || removes)}
        onClick={removes ? () => setAsking(true) : undefined}
      >
        {removes ? t("Remove") : t("Save")}
      </button>
      {asking && (
        <Confirm
          question={
            removes ? t("Delete the saved {name}?", { name: label }) : t("Replace the saved {name}?", { name: label })
          }
          verb={removes ? t("Delete key") : t("Replace")}
          onConfirm={save}
          onKeep={() => setAsking(false)}
        />
      )}
      <Failure error={error} />
    </Form>
  );
}
