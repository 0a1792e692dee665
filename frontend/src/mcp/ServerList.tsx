import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../api/client";
import type { MCPState, MCPStatus } from "../api/types.gen";
import { Failure } from "../ui/Failure";
import { plural } from "../ui/format";
import { Scroller } from "../ui/Scroller";
import { Tip } from "../ui/Tip";
import { useAction } from "../ui/useAction";

const states: Record<MCPState, { label: string; tone?: string }> = {
  "not-started": { label: "Not started" },
  starting: { label: "Starting…" },
  ready: { label: "Ready", tone: "green" },
  failed: { label: "Failed", tone: "red" },
  untrusted: { label: "Not trusted", tone: "amber" },
  off: { label: "Off" },
};

interface Props {
  servers: MCPStatus[];
  actions?: (server: MCPStatus) => ReactNode;
}

export function ServerList({ servers, actions }: Props) {
  if (servers.length === 0) return null;
  return (
    <ul className="plain-list boxed">
      {servers.map((server) => (
        <Server key={server.name} server={server} actions={actions?.(server)} />
      ))}
    </ul>
  );
}

function Server({ server, actions }: { server: MCPStatus; actions: ReactNode }) {
  const { name, state, runs, offered, note, problem, stderr } = server;
  const { run, busy, error } = useAction();
  return (
    <li className="server" aria-label={name}>
      <div className="server-head">
        <b>{name}</b>
        <span className={`chip ${states[state].tone ?? ""}`}>{states[state].label}</span>
        <span className="server-actions">
          {(state === "ready" || state === "starting" || state === "failed") && (
            <Tip text="Restart">
              <button
                type="button"
                className="icon-button"
                aria-label={`Restart ${name}`}
                disabled={busy}
                onClick={() => run(() => call("restartMcp", { name }))}
              >
                <RotateCw />
              </button>
            </Tip>
          )}
          {actions}
        </span>
      </div>
      {runs.length > 0 && <pre className="server-runs verbatim">{runs.join("\n")}</pre>}
      <Failure error={error ?? (problem && state !== "starting" ? { message: problem } : null)} />
      {stderr && state === "failed" && (
        <Scroller className="code-block server-stderr" label={`What ${name} printed last`}>
          <pre className="verbatim">{stderr}</pre>
        </Scroller>
      )}
      {state === "ready" && offered.length === 0 && <p className="muted">It has no tools.</p>}
      {state === "ready" && offered.length > 0 && (
        <details className="server-fold">
          <summary>{plural(offered.length, "tool")}</summary>
          <pre className="server-runs verbatim">{offered.join("\n")}</pre>
        </details>
      )}
      {note && <p className="amber">{note}</p>}
    </li>
  );
}
