import { useState } from "react";
import { call } from "../api/client";
import type { BroughtFile, MCPResponse } from "../api/types.gen";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { Scroller } from "../ui/Scroller";
import { useAction } from "../ui/useAction";
import { said } from "../words/said";
import { t } from "../words/t";
import { ServerList } from "./ServerList";

const serversFile = ".mcp.json";

/** What the project brings, and the user's say in it. */
export function Trust({ now }: { now: MCPResponse }) {
  // An edit made while the user reads must not be what the next click trusts.
  const [seen, setSeen] = useState(now);
  const outdated = !now.trusted && seen.brought.digest !== now.brought.digest;
  const shown = outdated ? seen : now;
  const { run, busy, error } = useAction();
  return (
    <section className="section" aria-labelledby="trust-title">
      <h3 id="trust-title">{t("From this project")}</h3>
      <p>
        {now.trusted
          ? t("You trust these files as they are. Any edit to one of them stops their servers and asks again.")
          : t("Nothing here runs until you trust it. It then runs with all of your rights, outside the sandbox.")}
      </p>
      <ServerList servers={shown.servers.filter((server) => server.source === serversFile)} />
      <Failure error={shown.problem ? { message: said(shown.problem) } : null} />
      {shown.brought.files.map((file) => (
        <File key={file.path} file={file} open={!now.trusted && (file.path !== serversFile || !!shown.problem)} />
      ))}
      <div className="buttons">
        {now.trusted ? (
          <Button key="revoke" disabled={busy} onClick={() => run(() => call("distrust", {}))}>
            {t("Revoke trust")}
          </Button>
        ) : (
          <Button
            key="trust"
            look="primary"
            disabled={busy || outdated || !shown.brought.digest}
            onClick={() => run(() => call("trust", { digest: shown.brought.digest }))}
          >
            {t("Trust")}
          </Button>
        )}
        {outdated && (
          <>
            <span className="amber small" role="status">
              {t("These files have changed since they were shown.")}
            </span>
            <Button onClick={() => setSeen(now)}>{t("Show them again")}</Button>
          </>
        )}
      </div>
      <Failure error={error} />
    </section>
  );
}

function File({ file, open }: { file: BroughtFile; open: boolean }) {
  if (file.problem) return <Failure error={{ message: said(file.problem) }} />;
  return (
    <details className="server-fold" open={open}>
      <summary>
        <code>{file.path}</code>
        {file.path !== serversFile && ` ${t("for Claude Code tabs, with any hooks and permissions")}`}
      </summary>
      <Scroller className="code-block bounded" label={file.path}>
        <pre className="verbatim">{unhide(file.text)}</pre>
      </Scroller>
    </details>
  );
}

/** Marks the codes that could reorder or hide a part of a command. */
function unhide(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "\uFFFD");
}
