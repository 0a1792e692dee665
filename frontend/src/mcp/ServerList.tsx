import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../api/client";
import type { MCPState, MCPStatus } from "../api/types.gen";
import { Failure } from "../ui/Failure";
import { Scroller } from "../ui/Scroller";
import { IconButton } from "../ui/Tip";
import { useAction } from "../ui/useAction";
import { said } from "../words/said";
import { t } from "../words/t";

const states: Record<MCPState, { label: string; tone?: string }> = {
  "not-started": { label: t("Not started#server") },
  starting: { label: t("Starting…#server") },
  ready: { label: t("Ready#server"), tone: "green" },
  failed: { label: t("Failed#server"), tone: "red" },
  untrusted: { label: t("Not trusted#server"), tone: "amber" },
  off: { label: t("Off#server") },
};

interface Props {
  servers: MCPStatus[];
  actions?: (server: MCPStatus) => ReactNode;
  question?: (server: MCPStatus) => ReactNode;
}

export function ServerList({ servers, actions, question }: Props) {
  if (servers.length === 0) return null;
  return (
    <ul className="plain-list boxed">
      {servers.map((server) => (
        <Server key={server.name} server={server} actions={actions?.(server)} question={question?.(server)} />
      ))}
    </ul>
  );
}

function Server({ server, actions, question }: { server: MCPStatus; actions: ReactNode; question: ReactNode }) {
  const { name, state, runs, offered, note, problem, stderr } = server;
  const { run, busy, error } = useAction();
  return (
    <li className="server" aria-label={name}>
      <div className="server-head">
        <b>{name}</b>
        <span className={`chip ${states[state].tone ?? ""}`}>{states[state].label}</span>
        <span className="server-actions">
          {(state === "ready" || state === "starting" || state === "failed") && (
            <IconButton
              label={t("Restart {name}", { name })}
              tip={t("Restart")}
              disabled={busy}
              onClick={() => run(() => call("restartMcp", { name }))}
            >
              <RotateCw />
            </IconButton>
          )}
          {actions}
        </span>
      </div>
      {question}
      {runs.length > 0 && <pre className="server-runs verbatim">{runs.map(said).join("\n")}</pre>}
      <Failure error={error ?? (problem && state !== "starting" ? { message: said(problem) } : null)} />
      {stderr && state === "failed" && (
        <Scroller className="code-block server-stderr" label={t("What {name} printed last", { name })}>
          <pre className="verbatim">{stderr}</pre>
        </Scroller>
      )}
      {state === "ready" && offered.length === 0 && <p className="muted">{t("It has no tools.")}</p>}
      {state === "ready" && offered.length > 0 && (
        <details className="server-fold">
          <summary>{t("{count} tool|{count} tools", { count: offered.length })}</summary>
          <pre className="server-runs verbatim">{offered.join("\n")}</pre>
        </details>
      )}
      {note && <p className="amber">{said(note)}</p>}
    </li>
  );
}
