import { Pencil, Plus, Power, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../api/client";
import type { MCPResponse, MCPServer } from "../api/types.gen";
import { Failure } from "../ui/Failure";
import { Tip } from "../ui/Tip";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";
import { ServerForm } from "./ServerForm";
import { ServerList } from "./ServerList";
import { Trust } from "./Trust";
import { useServers } from "./useServers";
import "./mcp.css";

/** The section of Settings. Opening it starts the servers that may run. */
export function Servers() {
  const { value, error } = useServers(true);
  return (
    <>
      <Failure error={error} />
      {value && value.brought.files.length > 0 && <Trust now={value} />}
      {value && <Own now={value} />}
    </>
  );
}

function Own({ now }: { now: MCPResponse }) {
  const [editing, setEditing] = useState<{ former?: MCPServer } | null>(null);
  const [removing, setRemoving] = useState<string | null>(null);
  const { run, error } = useAction();
  const actions = ({ name }: { name: string }) => {
    const saved = now.saved.find((server) => server.name === name);
    if (!saved) return null;
    if (removing === name) {
      const remove = () => run(() => call("removeMcp", { name }).finally(() => setRemoving(null)));
      return (
        <>
          <button type="button" className="button compact" onClick={remove}>
            {t("Remove")}
          </button>
          <button type="button" className="button compact quiet" onClick={() => setRemoving(null)}>
            {t("Keep#server")}
          </button>
        </>
      );
    }
    const toggle = () => run(() => call("saveMcp", { former: name, server: { ...saved, off: !saved.off } }));
    return (
      <>
        <Action
          label={saved.off ? t("Switch on {name}", { name }) : t("Switch off {name}", { name })}
          icon={<Power />}
          onClick={toggle}
        />
        <Action label={t("Edit {name}", { name })} icon={<Pencil />} onClick={() => setEditing({ former: saved })} />
        <Action label={t("Remove {name}", { name })} icon={<Trash2 />} onClick={() => setRemoving(name)} />
      </>
    );
  };
  return (
    <section className="section" aria-labelledby="servers-title">
      <h3 id="servers-title">{t("In every project")}</h3>
      <p>
        {t(
          "The agent and its helpers get the tools of these MCP servers. A call needs the same approval as a command.",
        )}
      </p>
      <ServerList servers={now.servers.filter((server) => server.source === "settings")} actions={actions} />
      <Failure error={error} />
      {editing ? (
        <ServerForm key={editing.former?.name} former={editing.former} onDone={() => setEditing(null)} />
      ) : (
        <div className="buttons">
          <button type="button" className="button" onClick={() => setEditing({})}>
            <Plus /> {t("Add a server")}
          </button>
        </div>
      )}
    </section>
  );
}

function Action({ label, icon, onClick }: { label: string; icon: ReactNode; onClick: () => void }) {
  return (
    <Tip content={label}>
      <button type="button" className="icon-button" aria-label={label} onClick={onClick}>
        {icon}
      </button>
    </Tip>
  );
}
