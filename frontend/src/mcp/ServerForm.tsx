import { Plus, X } from "lucide-react";
import { useState } from "react";
import { call, newKey } from "../api/client";
import type { MCPServer, MCPValue } from "../api/types.gen";
import { refresh } from "../store/feed";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";

type Row = MCPValue & { id: string };

export function ServerForm({ former, onDone }: { former: MCPServer | undefined; onDone: () => void }) {
  const [name, setName] = useState(former?.name ?? "");
  const [target, setTarget] = useState(former?.command ?? former?.url ?? "");
  const [rows, setRows] = useState<Row[]>(() => (former?.values ?? []).map((value) => ({ ...value, id: newKey() })));
  const { run, busy, error } = useAction();
  const remote = /^\s*[a-z]+:\/\//i.test(target) || target === former?.url;
  const change = (id: string, changes: Partial<MCPValue>) =>
    setRows(rows.map((row) => (row.id === id ? { ...row, ...changes } : row)));
  const isStored = (row: Row) => row.secret && former?.values?.some((value) => value.secret && value.name === row.name);
  const save = async () => {
    const values = rows.filter((row) => row.name || row.value).map(({ id: _, ...value }) => value);
    const server = { name, values, off: former?.off, ...(remote ? { url: target } : { command: target }) };
    await call("saveMcp", { former: former?.name, server });
    await refresh();
    onDone();
  };
  return (
    <form
      className="server-form"
      aria-label={former ? t("Edit {name}", { name: former.name }) : t("New server")}
      onSubmit={(event) => {
        event.preventDefault();
        void run(save);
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
            onChange={(event) => setName(event.target.value)}
          />
        </label>
        <label className="label">
          {t("Command or URL")}
          <input
            className="field mono"
            required
            spellCheck={false}
            placeholder={t("uvx some-server, or https://…")}
            value={target}
            onChange={(event) => setTarget(event.target.value)}
          />
        </label>
      </div>
      {rows.map((row, i) => (
        <div key={row.id} className="server-value">
          <input
            className="field mono"
            aria-label={remote ? t("Header {n}", { n: i + 1 }) : t("Variable {n}", { n: i + 1 })}
            placeholder={remote ? "Authorization" : "NAME"}
            spellCheck={false}
            value={row.name}
            onChange={(event) => change(row.id, { name: event.target.value })}
          />
          <input
            className="field mono"
            type={row.secret ? "password" : "text"}
            autoComplete="off"
            aria-label={t("Value {n}", { n: i + 1 })}
            placeholder={isStored(row) ? t("Unchanged#secret") : t("Value#variable")}
            spellCheck={false}
            value={row.value}
            onChange={(event) => change(row.id, { value: event.target.value })}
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
            onClick={() => setRows(rows.filter((other) => other !== row))}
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
        <button type="submit" className="button primary" disabled={busy}>
          {t("Save")}
        </button>
        <button type="button" className="button quiet" onClick={onDone}>
          {t("Cancel")}
        </button>
        <button
          type="button"
          className="button quiet server-add-value"
          onClick={() => setRows([...rows, { id: newKey(), name: "", value: "", secret: true }])}
        >
          <Plus /> {remote ? t("Add a header") : t("Add a variable")}
        </button>
      </div>
    </form>
  );
}
