import { Pencil, Plus, Power, Trash2 } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import type { MCPResponse } from "../api/types.gen";
import { keepUnsaved, useUnsaved } from "../store/unsaved";
import { Confirm } from "../ui/Confirm";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { IconButton } from "../ui/Tip";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";
import { ServerForm, serverForm } from "./ServerForm";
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
  const [editing, setEditing, stopEditing] = useUnsaved<{ name?: string } | null>("mcp.editing", null);
  // Looked up afresh, since the server may be switched off while its form is open.
  const former = now.saved.find((server) => server.name === editing?.name);
  const [removing, setRemoving] = useState<string | null>(null);
  const { run, error } = useAction();
  const actions = ({ name }: { name: string }) => {
    const saved = now.saved.find((server) => server.name === name);
    if (!saved) return null;
    const toggle = () => run(() => call("saveMcp", { former: name, server: { ...saved, off: !saved.off } }));
    return (
      <>
        <IconButton
          label={saved.off ? t("Switch on {name}", { name }) : t("Switch off {name}", { name })}
          onClick={toggle}
        >
          <Power />
        </IconButton>
        <IconButton label={t("Edit {name}", { name })} onClick={() => setEditing({ name })}>
          <Pencil />
        </IconButton>
        <IconButton label={t("Remove {name}", { name })} onClick={() => setRemoving(name)}>
          <Trash2 />
        </IconButton>
      </>
    );
  };
  const remove = (name: string) =>
    run(async () => {
      setRemoving(null);
      await call("removeMcp", { name });
      keepUnsaved(serverForm(name));
      if (editing?.name === name) stopEditing();
    });
  const question = ({ name }: { name: string }) =>
    removing === name && (
      <Confirm
        question={
          now.saved.some((server) => server.name === name && server.key)
            ? t("Remove {name} and delete its secrets?", { name })
            : t("Remove {name}?", { name })
        }
        verb={t("Remove")}
        onConfirm={() => remove(name)}
        onKeep={() => setRemoving(null)}
      />
    );
  return (
    <section className="section" aria-labelledby="servers-title">
      <h3 id="servers-title">{t("In every project")}</h3>
      <p>
        {t(
          "The agent and its helpers get the tools of these MCP servers. A call needs the same approval as a command.",
        )}
      </p>
      <ServerList
        servers={now.servers.filter((server) => server.source === "settings")}
        actions={actions}
        question={question}
      />
      <Failure error={error} />
      {editing ? (
        <ServerForm key={editing.name} former={former} onDone={stopEditing} />
      ) : (
        <div className="buttons">
          <Button onClick={() => setEditing({})}>
            <Plus /> {t("Add a server")}
          </Button>
        </div>
      )}
    </section>
  );
}
