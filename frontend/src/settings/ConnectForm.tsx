import { Tabs } from "radix-ui";
import { type ReactNode, useState } from "react";
import { asApiError, call } from "../api/client";
import type { ConnectRequest } from "../api/types.gen";
import { refresh } from "../store/feed";
import { useStore } from "../store/store";
import { useUnsaved, useUnsavedSecret } from "../store/unsaved";
import { Confirm } from "../ui/Confirm";
import { Button, CodeField, Form } from "../ui/controls";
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

/** Connects a provider. Every tab stays mounted, so a check and its failure outlast a look at another. */
export function ConnectForm() {
  const [tab, setTab] = useUnsaved("connect.tab", "anthropic");
  return (
    <Tabs.Root className="connect" value={tab} onValueChange={setTab}>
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
  const [key, setKey, forget] = useUnsavedSecret(`connect.${name}`);
  // The environment can give a vendor another address.
  const address = useStore((state) => state.app?.providers.find((provider) => provider.name === name)?.baseUrl);
  return (
    <Connecting
      request={key.trim() ? { provider: name, key: key.trim() } : null}
      note={t("Kept in the system keyring, or else in a file only you can read. Sent only to {name}.", {
        name: address || label,
      })}
      onConnected={forget}
    >
      <CodeField
        label={t("{name} API key", { name: label })}
        type="password"
        placeholder={example}
        value={key}
        onText={setKey}
      />
    </Connecting>
  );
}

function ServerForm() {
  const [typed, setTyped, forget] = useUnsaved("connect.server", { baseUrl: "", name: "", key: "" }, (all) => ({
    ...all,
    key: "",
  }));
  const { baseUrl, name, key } = typed;
  const set = (field: keyof typeof typed) => (text: string) => setTyped({ ...typed, [field]: text });
  const request = { provider: name.trim(), baseUrl: baseUrl.trim(), key: key.trim() };
  return (
    <Connecting
      request={request.baseUrl ? request : null}
      note={t("Any server that speaks Chat Completions. Its models are named NAME/MODEL.")}
      onConnected={forget}
    >
      <div className="connect-address">
        <CodeField
          label={t("Server address")}
          placeholder="http://HOST:PORT/v1"
          value={baseUrl}
          onText={set("baseUrl")}
        />
        <div className="connect-presets">
          {servers.map(({ label, url }) => (
            <button key={label} type="button" className="chip" onClick={() => set("baseUrl")(url)}>
              {label}
            </button>
          ))}
        </div>
      </div>
      <div className="inline-form">
        <CodeField label={t("Name")} placeholder={t("Optional")} value={name} onText={set("name")} />
        <CodeField label={t("Key, if it needs one")} type="password" value={key} onText={set("key")} />
      </div>
    </Connecting>
  );
}

interface FormProps {
  /** Null while something is missing. */
  request: ConnectRequest | null;
  note: string;
  onConnected: () => void;
  children: ReactNode;
}

function Connecting({ request, note, onConnected, children }: FormProps) {
  const { run, busy, error } = useAction();
  const [loss, setLoss] = useState<{ of: string; words: string }>();
  // A question is about the input that it was asked for.
  const entered = JSON.stringify(request);
  const connect = (keep: boolean) =>
    run(async () => {
      setLoss(undefined);
      if (!request) return;
      try {
        await call("connect", { ...request, keep });
      } catch (failure) {
        const { code, message } = asApiError(failure);
        if (code !== "replaces") throw failure;
        return setLoss({ of: entered, words: message });
      }
      onConnected();
      await refresh();
    });
  return (
    <Form className="connect-form" onSubmit={() => connect(true)}>
      {children}
      <Failure error={error} />
      <div className="connect-foot">
        <p className="muted small">{note}</p>
        <Button type="submit" look="primary tall" disabled={busy || !request}>
          {busy ? t("Checking…") : t("Connect")}
        </Button>
      </div>
      {loss?.of === entered && (
        <Confirm
          question={loss.words}
          verb={t("Replace")}
          onConfirm={() => connect(false)}
          onKeep={() => setLoss(undefined)}
        />
      )}
    </Form>
  );
}
