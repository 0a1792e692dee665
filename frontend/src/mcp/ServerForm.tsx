import { Plus, X } from "lucide-react";
import { useState } from "react";
import { call, newKey } from "../api/client";
import type { MCPServer, MCPValue } from "../api/types.gen";
import { refresh } from "../store/feed";
import { useUnsaved } from "../store/unsaved";
import { Confirm } from "../ui/Confirm";
import { Button, CodeField, Form } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";

type Row = MCPValue & { id: string };

interface Entry {
  name: string;
  target: string;
  rows: Row[];
}

function entryOf(server: MCPServer | undefined): Entry {
  const rows = (server?.values ?? []).map((value) => ({ ...value, id: value.name }));
  return { name: server?.name ?? "", target: server?.command ?? server?.url ?? "", rows };
}

function withoutSecrets(entry: Entry): Entry {
  return { ...entry, rows: entry.rows.map((row) => (row.secret ? { ...row, value: "" } : row)) };
}

/** Where the unsaved edits of a server are kept; with no name, those of a new one. */
export const serverForm = (name = "") => `mcp.server.${name}`;

export function ServerForm({ former, onDone }: { former: MCPServer | undefined; onDone: () => void }) {
  const [entry, keep, forget] = useUnsaved(serverForm(former?.name), entryOf(former), withoutSecrets);
  const { name, target, rows } = entry;
  const [asking, setAsking] = useState(false);
  const edit = (changes: Partial<Entry>) => {
    keep({ ...entry, ...changes });
    setAsking(false);
  };
  const { run, busy, error } = useAction();
  const remote = /^\s*[a-z]+:\/\//i.test(target) || target === former?.url;
  const change = (id: string, changes: Partial<MCPValue>) =>
    edit({ rows: rows.map((row) => (row.id === id ? { ...row, ...changes } : row)) });
  const isStored = (row: Row) => row.secret && former?.values?.some((value) => value.secret && value.name === row.name);
  // A row with no value keeps its secret, or is refused.
  const lost = (former?.values ?? []).filter(
    ({ name, secret }) => secret && !rows.some((row) => row.name.trim() === name && !row.value.trim()),
  );
  const close = () => {
    forget();
    onDone();
  };
  const save = async () => {
    setAsking(false);
    const values = rows.filter((row) => row.name || row.value).map(({ id: _, ...value }) => value);
    const server = { name, values, off: former?.off, ...(remote ? { url: target } : { command: target }) };
    await call("saveMcp", { former: former?.name, server });
    await refresh();
    close();
  };
  return (
    <Form
      className="server-form"
      aria-label={former ? t("Edit {name}", { name: former.name }) : t("New server")}
      onSubmit={() => {
        if (lost.length > 0) setAsking(true);
        else void run(save);
      }}
    >
      <div className="inline-form">
        <label className="label server-name">
          {t("Name")}
          <input
            className="field"
            // biome-ignore lint/a11y/noAutofocus: the button that had the focus has just made way for this form
            autoFocus
            required
            spellCheck={false}
            value={name}
            onChange={(event) => edit({ name: event.target.value })}
          />
        </label>
        <CodeField
          label={t("Command or URL")}
          required
          placeholder={t("uvx some-server, or https://…")}
          value={target}
          onText={(target) => edit({ target })}
        />
      </div>
      {rows.map((row, i) => (
        <div key={row.id} className="server-value">
          <CodeField
            aria-label={remote ? t("Header {n}", { n: i + 1 }) : t("Variable {n}", { n: i + 1 })}
            placeholder={remote ? "Authorization" : "NAME"}
            value={row.name}
            onText={(name) => change(row.id, { name })}
          />
          <CodeField
            type={row.secret ? "password" : "text"}
            aria-label={t("Value {n}", { n: i + 1 })}
            placeholder={isStored(row) ? t("Unchanged#secret") : t("Value#variable")}
            value={row.value}
            onText={(value) => change(row.id, { value })}
          />
          <label>
            <input
              type="checkbox"
              checked={!!row.secret}
              onChange={(event) => change(row.id, { secret: event.target.checked })}
            />
            {t("Secret")}
          </label>
          <button
            type="button"
            className="icon-button"
            aria-label={remote ? t("Remove header {n}", { n: i + 1 }) : t("Remove variable {n}", { n: i + 1 })}
            onClick={() => edit({ rows: rows.filter((other) => other !== row) })}
          >
            <X />
          </button>
        </div>
      ))}
      {rows.length > 0 && (
        <small className="muted small">
          {t("A secret is stored like a key, never shown again, and hidden from models.")}
        </small>
      )}
      <Failure error={error} />
      <div className="buttons">
        <Button type="submit" look="primary" disabled={busy}>
          {t("Save")}
        </Button>
        <Button look="quiet" onClick={close}>
          {t("Cancel")}
        </Button>
        <Button
          look="quiet server-add-value"
          onClick={() => edit({ rows: [...rows, { id: newKey(), name: "", value: "", secret: true }] })}
        >
          <Plus /> {remote ? t("Add a header") : t("Add a variable")}
        </Button>
      </div>
      {asking && (
        <Confirm
          question={t("This deletes the secret that is saved for {names}.", {
            names: lost.map(({ name }) => name).join(", "),
          })}
          verb={t("Delete and save")}
          onConfirm={() => run(save)}
          onKeep={() => setAsking(false)}
        />
      )}
    </Form>
  );
}
