import { ArrowDown } from "lucide-react";
import { useEffect } from "react";
import type { Row, Thread } from "../api/types.gen";
import { useDrafts } from "../composer/drafts";
import { Requests } from "../requests/Requests";
import { keepLastRows } from "../store/feed";
import { timelineOf } from "../store/mirror";
import { useDescendants, useStore } from "../store/store";
import { isActive } from "../store/threads";
import { Scroller } from "../ui/Scroller";
import { Suggestions } from "../welcome/EmptyThread";
import { LiveTail } from "./LiveTail";
import { More } from "./More";
import { RowView } from "./RowView";
import { useFollow } from "./useFollow";
import "./timeline.css";
import "./rows/rows.css";
import { t } from "../words/t";

/** While the reader follows the end, at most this many rows stay loaded. */
const mostRows = 600;

export function Timeline({ thread, shown }: { thread: Thread; shown: boolean }) {
  const rows = useStore((state) => timelineOf(state, thread.id)?.rows);
  const helpers = useDescendants(thread.id);
  const { viewport, content, following, toEnd, drawn } = useFollow(thread.id, rows);

  const overfull = following && rows !== undefined && rows.length > mostRows;
  useEffect(() => {
    if (overfull) keepLastRows(thread.id, mostRows / 2);
  }, [overfull, thread.id]);
  useEffect(() => useDrafts.subscribe((now, before) => now.sent !== before.sent && toEnd()), [toEnd]);

  const [first, last] = [drawn.rows[0]?.index, drawn.rows.at(-1)?.index];
  const ending = rows && openEnding(thread, rows);
  const reports = latestReports(rows ?? []);
  const branches = !thread.parent && !thread.tier;
  const isCurrent = (row: Row) => (row.kind === "user" ? branches : row === ending || reports.has(row));
  const asking = [thread, ...helpers].filter((each) => each.requests.length > 0);
  return (
    <div className="timeline">
      <Scroller ref={viewport} className="timeline-viewport" label={t("Timeline")} aria-busy={!rows}>
        <div ref={content} className="timeline-rows column">
          {!drawn.live && !drawn.later && <p className="timeline-loading">{t("Loading…")}</p>}
          {rows?.length === 0 && !isActive(thread) && <Suggestions thread={thread.id} />}
          {drawn.earlier && (
            <More key={`before ${first}`} label={t("Show earlier")} viewport={viewport} draw={drawn.drawEarlier} />
          )}
          {drawn.rows.map((row) => (
            <RowView key={row.index} thread={thread.id} row={row} current={isCurrent(row)} />
          ))}
          {drawn.later && (
            <More key={`after ${last}`} label={t("Show later")} viewport={viewport} draw={drawn.drawLater} />
          )}
          {drawn.live && <LiveTail thread={thread} following={following} shown={shown} />}
          {drawn.live && <Requests threads={asking} viewed={thread.id} />}
        </div>
      </Scroller>
      {!following && (
        <button type="button" className={asking.length > 0 ? "to-end amber" : "to-end"} onClick={toEnd}>
          <ArrowDown />
          {asking.length > 0 ? t("Your answer is needed") : t("Latest")}
        </button>
      )}
    </div>
  );
}

/** The stop or failure that the thread still stands at. Reports may have arrived after it. */
function openEnding(thread: Thread, rows: Row[]): Row | undefined {
  if (thread.status !== "stopped" && thread.status !== "failed") return undefined;
  return rows.findLast((row) => row.kind === "stopped" || row.kind === "failed");
}

function latestReports(rows: Row[]): Set<Row> {
  const byHelper = new Map(rows.filter((row) => row.kind === "report").map((row) => [row.threads?.[0]?.id, row]));
  return new Set(byHelper.values());
}
