import { Hand } from "lucide-react";
import { Fragment, useState } from "react";
import type { Grant, Intent } from "../api/types.gen";
import { CommandList } from "../ui/CommandList";
import { Diff, DiffCount } from "../ui/Diff";
import { Failure } from "../ui/Failure";
import { separator, whole } from "../ui/format";
import { Growing } from "../ui/Growing";
import { Scroller } from "../ui/Scroller";
import { describeGrant } from "./grants";
import { RequestCard, type RequestProps, useAnswer } from "./RequestCard";

/** A tree can ask for thousands of commands at once. */
const mostGrants = 12;

export function Approval({ intent, ...props }: RequestProps & { intent: Intent }) {
  const { answer, busy, error } = useAnswer(props);
  const [denying, setDenying] = useState(false);
  const grants = props.ask.grants ?? [];
  const command = intent.effect === "command";
  // No tool call stands behind a tree's request for its acceptance commands.
  const acceptance = props.thread.tier !== undefined && !props.ask.callId;
  const predicate = acceptance ? (
    "wants to run its acceptance commands"
  ) : command ? (
    "wants to run a command"
  ) : (
    <>
      wants to {intent.verb} <code>{intent.subject}</code>
    </>
  );
  return (
    <RequestCard
      {...props}
      icon={<Hand />}
      asker={acceptance ? "The task tree" : undefined}
      predicate={predicate}
      aside={intent.diff && <DiffCount diff={intent.diff} />}
    >
      {intent.diff && <Diff diff={intent.diff} />}
      {acceptance && <CommandList label="Commands" commands={intent.subject.split("\n")} />}
      {command && !acceptance && (
        <Scroller className="code-block bounded command" label="Command">
          <pre className="verbatim">{intent.subject}</pre>
        </Scroller>
      )}
      {intent.effect === "fetch" && (
        <p className="muted">
          This contacts <code className="request-host">{intent.targets?.join(", ")}</code>
        </p>
      )}
      {intent.caution && <p className="amber">{intent.caution}</p>}
      {denying ? (
        <Denial busy={busy} onDeny={(reason) => answer("deny", reason)} onCancel={() => setDenying(false)} />
      ) : (
        <fieldset className="buttons" disabled={busy}>
          <button type="button" className="button primary" onClick={() => answer("allow")}>
            Allow
          </button>
          {grants.length > 0 && (
            <>
              <button type="button" className="button" onClick={() => answer("allow-thread")}>
                Allow for this thread
              </button>
              <button type="button" className="button" onClick={() => answer("allow-project")}>
                Always allow in this project
              </button>
            </>
          )}
          <button type="button" className="button request-deny" onClick={() => setDenying(true)}>
            Deny…
          </button>
        </fieldset>
      )}
      {!denying && grants.length > 0 && <Coverage grants={grants} tier={props.thread.tier !== undefined} />}
      <Failure error={error} />
    </RequestCard>
  );
}

function Coverage({ grants, tier }: { grants: Grant[]; tier: boolean }) {
  return (
    <p className="request-note">
      A standing permission covers{" "}
      {tier && grants.length > mostGrants
        ? `all ${whole(grants.length)} of these`
        : grants.map(describeGrant).map(({ words, target }, i, all) => (
            <Fragment key={words + target}>
              {separator(i, all.length)}
              {words !== all[i - 1]?.words && words}
              {target && (
                <>
                  {" "}
                  <code>{target}</code>
                </>
              )}
            </Fragment>
          ))}
      . {tier ? "The tiers of a tree share it." : "A thread shares it with its helpers."}
    </p>
  );
}

function Denial({ busy, onDeny, onCancel }: { busy: boolean; onDeny: (reason: string) => void; onCancel: () => void }) {
  const [reason, setReason] = useState("");
  const deny = () => onDeny(reason.trim());
  return (
    <fieldset
      className="inline-form"
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        onCancel();
      }}
    >
      <Growing
        className="field"
        autoFocus
        aria-label="Reason"
        placeholder="Say why, or what to do instead (optional)"
        value={reason}
        onText={setReason}
        onEnter={deny}
      />
      <button type="button" className="button primary tall" disabled={busy} onClick={deny}>
        Deny
      </button>
      <button type="button" className="button quiet tall" onClick={onCancel}>
        Cancel
      </button>
    </fieldset>
  );
}
