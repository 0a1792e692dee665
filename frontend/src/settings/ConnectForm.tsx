import { Tabs } from "radix-ui";
import { type ComponentProps, type ReactNode, useState } from "react";
import { call } from "../api/client";
import type { ConnectRequest } from "../api/types.gen";
import { refresh } from "../store/feed";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";
import "./settings.css";

const vendors = [
  { name: "anthropic", label: "Anthropic", example: "sk-ant-…" },
  { name: "openai", label: "OpenAI", example: "sk-…" },
];

const servers = [
  { label: "Ollama", url: "http://localhost:11434/v1" },
  { label: "LM Studio", url: "http://localhost:1234/v1" },
  { label: "llama.cpp", url: "http://localhost:8080/v1" },
];

/** Connects a provider. Every tab stays mounted, so what was typed outlasts a look at another. */
export function ConnectForm() {
  return (
    <Tabs.Root className="connect" defaultValue="anthropic">
      <Tabs.List className="segments" aria-label={t("Provider")}>
        {vendors.map(({ name, label }) => (
          <Tabs.Trigger key={name} value={name}>
            {label}
          </Tabs.Trigger>
        ))}
        <Tabs.Trigger value="server">{t("Local or compatible")}</Tabs.Trigger>
      </Tabs.List>
      {vendors.map((vendor) => (
        <Tabs.Content key={vendor.name} value={vendor.name} tabIndex={-1} forceMount>
          <VendorForm {...vendor} />
        </Tabs.Content>
      ))}
      <Tabs.Content value="server" tabIndex={-1} forceMount>
        <ServerForm />
      </Tabs.Content>
    </Tabs.Root>
  );
}

function VendorForm({ name, label, example }: (typeof vendors)[number]) {
  const [key, setKey] = useState("");
  return (
    <Form
      request={key.trim() ? { provider: name, key: key.trim() } : null}
      note={t("Kept in the system keyring, or else in a file only you can read. Sent only to {name}.", { name: label })}
      onConnected={() => setKey("")}
    >
      <Field
        label={t("{name} API key", { name: label })}
        type="password"
        placeholder={example}
        value={key}
        onText={setKey}
      />
    </Form>
  );
}

function ServerForm() {
  const [baseUrl, setBaseUrl] = useState("");
  const [name, setName] = useState("");
  const [key, setKey] = useState("");
  const request = { provider: name.trim() || "local", baseUrl: baseUrl.trim(), key: key.trim() };
  return (
    <Form
      request={request.baseUrl ? request : null}
      note={t("Any server that speaks Chat Completions. Its models are named NAME/MODEL.")}
      onConnected={() => setKey("")}
    >
      <div className="connect-address">
        <Field label={t("Server address")} placeholder="http://HOST:PORT/v1" value={baseUrl} onText={setBaseUrl} />
        <div className="connect-presets">
          {servers.map(({ label, url }) => (
            <button key={label} type="button" className="chip" onClick={() => setBaseUrl(url)}>
              {label}
            </button>
          ))}
        </div>
      </div>
      <div className="inline-form">
        <Field label={t("Name")} placeholder="local" value={name} onText={setName} />
        <Field label={t("Key, if it needs one")} type="password" value={key} onText={setKey} />
      </div>
    </Form>
  );
}

function Field({
  label,
  onText,
  ...props
}: { label: string; onText: (text: string) => void } & ComponentProps<"input">) {
  return (
    <label className="label">
      {label}
      <input
        className="field mono"
        autoComplete="off"
        spellCheck={false}
        onChange={(event) => onText(event.target.value)}
        {...props}
      />
    </label>
  );
}

interface FormProps {
  /** Null while something is missing. */
  request: ConnectRequest | null;
  note: string;
  onConnected: () => void;
  children: ReactNode;
}

function Form({ request, note, onConnected, children }: FormProps) {
  const { run, busy, error } = useAction();
  const connect = async (input: ConnectRequest) => {
    await call("connect", input);
    await refresh();
    onConnected();
  };
  return (
    <form
      className="connect-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (request) void run(() => connect(request));
      }}
    >
      {children}
      <Failure error={error} />
      <div className="connect-foot">
        <p className="muted small">{note}</p>
        <button type="submit" className="button primary tall" disabled={busy || !request}>
          {busy ? t("Checking…") : t("Connect")}
        </button>
      </div>
    </form>
  );
}
