import { Ban, Check, CircleDashed, Hand, Wrench, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Call, CallState } from "../../api/types.gen";
import { FileLink } from "../../reading/PathCode";
import { sentence } from "../../ui/format";
import { Markdown } from "../../ui/Markdown";
import { Scroller } from "../../ui/Scroller";
import { said } from "../../words/said";
import { t } from "../../words/t";
import { CallResult } from "../CallResult";
import { Fold } from "../Fold";
import type { RowProps } from "./props";

const states: Record<CallState, { icon: ReactNode; word: string }> = {
  asking: { icon: <Hand className="amber" />, word: t("waiting for you") },
  running: { icon: <CircleDashed />, word: t("running") },
  done: { icon: <Check />, word: "" },
  failed: { icon: <X className="red" />, word: t("failed") },
  denied: { icon: <Ban className="amber" />, word: t("denied") },
};

export function ToolsRow({ thread, row }: RowProps) {
  return (
    <Fold id={`${thread} ${row.index}`} icon={<Wrench />} summary={sentence(said(row.said))}>
      <ul className="plain-list calls">
        {row.calls?.map((call) => (
          <li key={call.id} data-state={call.state}>
            <Fold
              id={`${thread} ${row.index} ${call.id}`}
              icon={states[call.state].icon}
              summary={
                <>
                  {said(call.label)} <code>{call.subject}</code>
                </>
              }
              aside={said(call.note ?? "") || states[call.state].word}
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
  const over = call.state !== "asking" && call.state !== "running";
  return (
    <div className="call-detail">
      {call.thought && (
        <div className="thought">
          <Markdown text={call.thought} />
        </div>
      )}
      {(call.subject.length > shortSubject || call.subject.includes("\n")) && (
        <Scroller className="code-block bounded" label={said(call.label)}>
          <pre className="verbatim">{call.subject}</pre>
        </Scroller>
      )}
      <FileLink path={call.subject}>
        <code>{call.subject}</code>
      </FileLink>
      <CallResult thread={thread} call={call.id} subject={call.subject} over={over} />
    </div>
  );
}
