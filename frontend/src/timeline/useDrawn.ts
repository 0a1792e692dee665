import { useCallback, useMemo, useState } from "react";
import type { Row } from "../api/types.gen";
import { loadEarlierRows } from "../store/feed";

/** Enough rows to fill a screen, and the most that are in the page at once. */
const screenful = 20;
const most = 200;

/** Row indexes. With no `to` it runs on to the live end. */
interface Span {
  from: number;
  to?: number;
}

export type Drawn = ReturnType<typeof useDrawn>;

/** Chooses which of the loaded rows are drawn, so that a long thread opens as fast as a short one. */
export function useDrawn(thread: string, loaded: Row[] | undefined, atEnd: boolean) {
  const [span, setSpan] = useState<Span>();
  const count = (loaded?.at(-1)?.index ?? -1) + 1;
  const last = (length: number): Span => ({ from: Math.max(0, count - length) });
  const upTo = (to: number) => (to < count ? to : undefined);
  if (!loaded && span) setSpan(undefined);
  else if (loaded && atEnd && (!span || span.to !== undefined)) setSpan(last(screenful));
  else if (atEnd && span && count - span.from > most) setSpan(last(most / 2));

  const rows = useMemo(
    () => (span && loaded ? loaded.filter(({ index }) => index >= span.from && index < (span.to ?? count)) : []),
    [loaded, span, count],
  );
  const first = rows[0]?.index ?? 0;
  const drawFrom = useCallback((from: number) => setSpan({ from }), []);
  return {
    rows,
    drawFrom,
    earlier: first > 0,
    later: span?.to !== undefined,
    live: span !== undefined && span.to === undefined,
    async drawEarlier() {
      const from = Math.max(0, first - screenful);
      if (from < (loaded?.[0]?.index ?? 0)) await loadEarlierRows(thread);
      setSpan({ from, to: upTo(Math.min(span?.to ?? count, from + most)) });
    },
    async drawLater() {
      const to = Math.max(span?.to ?? count, loaded?.[0]?.index ?? 0) + screenful;
      setSpan({ from: Math.max(first, to - most), to: upTo(to) });
    },
    drawAround: (index: number) => setSpan({ from: Math.max(0, index - 3), to: upTo(index + 2 * screenful) }),
  };
}
