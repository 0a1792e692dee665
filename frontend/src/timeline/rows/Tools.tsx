import { Ban, Check, CircleDashed, Hand, Wrench, X } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { call as request } from "../../api/client";
import type { Call, CallState } from "../../api/types.gen";
import { Diff } from "../../ui/Diff";
import { Failure } from "../../ui/Failure";
import { Markdown } from "../../ui/Markdown";
import { Scroller } from "../../ui/Scroller";
import { useLoad } from "../../ui/useLoad";
import { Fold } from "../Fold";
import type { RowProps } from "./props";

const states: Record<CallState, { icon: ReactNode; word: string }> = {
  asking: { icon: <Hand className="amber" />, word: "waiting for you" },
  running: { icon: <CircleDashed />, word: "running" },
  done: { icon: <Check />, word: "" },
  failed: { icon: <X className="red" />, word: "failed" },
  denied: { icon: <Ban className="amber" />, word: "denied" },
};

export function ToolsRow({ thread, row }: RowProps) {
  return (
    <Fold icon={<Wrench />} summary={row.text}>
      <ul className="plain-list calls">
        {row.calls?.map((call) => (
          <li key={call.id} data-state={call.state}>
            <Fold
              icon={states[call.state].icon}
              summary={
                <>
                  {call.label} <code>{call.subject}</code>
                </>
              }
              aside={call.note || states[call.state].word}
            >
              {/* The key fetches the detail again when the call moves on. */}
              <CallDetail key={call.state} thread={thread} call={call} />
            </Fold>
          </li>
        ))}
      </ul>
    </Fold>
  );
}

/** Beyond this a subject may be cut short in its line, so the detail repeats it. */
const shortSubject = 48;

function CallDetail({ thread, call }: { thread: string; call: Call }) {
  const { value, error } = useLoad(useCallback(() => request("detail", { thread, call: call.id }), [thread, call.id]));
  const empty = value && !value.diff && !value.output && value.images.length === 0;
  const over = call.state !== "asking" && call.state !== "running";
  return (
    <div className="call-detail">
      {call.thought && (
        <div className="thought">
          <Markdown text={call.thought} />
        </div>
      )}
      {(call.subject.length > shortSubject || call.subject.includes("\n")) && (
        <Scroller className="code-block bounded" label={call.label}>
          <pre className="verbatim">{call.subject}</pre>
        </Scroller>
      )}
      <Failure error={error} />
      {!value && !error && <p className="muted">Loading…</p>}
      {empty && <p className="muted">{over ? "No output." : "No output yet."}</p>}
      {value?.diff && <Diff diff={value.diff} />}
      {value?.output && (
        <Scroller className="code-block bounded" label="Output">
          <pre>{value.output}</pre>
        </Scroller>
      )}
      {value?.images.map((image) => (
        <img key={image} src={image} alt={call.subject} />
      ))}
    </div>
  );
}
