import type { Thread } from "../api/types.gen";
import { Ansi } from "../reading/Ansi";
import { timelineOf } from "../store/mirror";
import { useStore } from "../store/store";
import { Line } from "../ui/controls";
import { GrowingMarkdown } from "../ui/Markdown";
import { said } from "../words/said";
import { t } from "../words/t";
import { Activity } from "./Activity";
import { Thought } from "./rows/Text";

const outputLines = 8;

/** What is happening after the last row. */
export function LiveTail({ thread, following, shown }: { thread: Thread; following: boolean; shown: boolean }) {
  const text = useStore((state) => timelineOf(state, thread.id)?.live.text ?? "");
  const reasoning = useStore((state) => timelineOf(state, thread.id)?.live.reasoning ?? "");
  const output = useStore((state) => timelineOf(state, thread.id)?.live.output ?? "").trimEnd();
  const thinking = reasoning !== "" && text === "";
  return (
    <>
      {reasoning && (
        <div>
          <Thought text={reasoning} live={thinking} />
        </div>
      )}
      {text && <GrowingMarkdown text={text} chips endFirst={following} endOnly={following && !shown} />}
      {thread.status === "working" && !thinking && (
        <Line icon={<span className="dot" data-status="working" />}>
          <Activity thread={thread} />
        </Line>
      )}
      {thread.retry && <p className="retry-reason verbatim">{said(thread.retry.reason)}</p>}
      {thread.status === "queued" && (
        <Line icon={<span className="dot" />}>
          {thread.parent
            ? t("Queued. It starts when another helper ends.")
            : t("Queued. It starts when the undo has ended.")}
        </Line>
      )}
      {output && (
        <pre className="code-block live-output verbatim">
          <Ansi text={output.split("\n").slice(-outputLines).join("\n")} />
        </pre>
      )}
    </>
  );
}
