import { useCallback, useLayoutEffect, useRef, useState } from "react";
import type { Row } from "../api/types.gen";
import { report } from "../store/actions";
import { loadEarlierRows } from "../store/feed";
import { type Place, places, useJumps, useUnfolded } from "./places";
import { useDrawn } from "./useDrawn";

/** How near the end counts as being there, in pixels. */
const slack = 24;
/** How much above the view stays built when a thread is left at its end. With less, More would ask for rows on return. */
const keptAbove = 500;

/** A message that was found may share its seq with reasoning before it and a notice after it. */
function rowAt(place: Place, rows: Row[]): number {
  const called = rows.findIndex((row) => (row.calls?.map(({ id }) => id) ?? [row.call]).includes(place.call ?? ""));
  if (called >= 0) return called;
  return rows.findLastIndex(({ seq, index, kind }) =>
    place.index === undefined ? seq <= place.seq && kind !== "notice" : index <= place.index,
  );
}

/**
 * Keeps a scrolling box at its end while the reader is there, and otherwise holds the row being read still.
 * A thread opens where it was left. Holding is done by hand because WebKitGTK lacks overflow-anchor.
 */
export function useFollow(thread: string, rows: Row[] | undefined) {
  const viewport = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const pinned = useRef(!places.has(thread));
  const [following, setFollowing] = useState(pinned.current);
  // Until the place's row is loaded and reached, the box's movements are not the reader's.
  const seeking = useRef(!pinned.current);
  const fetchedBefore = useRef(-1);
  const settle = useRef(() => {});
  const jumps = useJumps();
  const jumped = useRef(jumps);
  const drawn = useDrawn(thread, rows, following);
  const { drawFrom } = drawn;
  const live = useRef(false);
  useLayoutEffect(() => {
    live.current = drawn.live;
  });

  const pin = useCallback(
    (value: boolean) => {
      pinned.current = value;
      setFollowing(value);
      if (value) places.delete(thread);
    },
    [thread],
  );

  useLayoutEffect(() => {
    const [box, list] = [viewport.current, content.current];
    if (!box || !list) return undefined;
    let lastTop = box.scrollTop;
    let anchor: { row: HTMLElement; top: number } | undefined;
    let firstKept: HTMLElement | undefined;
    const atEnd = () => live.current && box.scrollHeight - box.scrollTop - box.clientHeight <= slack;

    const takeAnchor = () => {
      const rows = list.querySelectorAll<HTMLElement>(".row");
      const row = [...rows].find((each) => each.offsetTop + each.offsetHeight > box.scrollTop);
      anchor = row && { row, top: row.offsetTop };
      const marker = row ?? rows[rows.length - 1];
      if (!marker) return;
      const { seq, index } = marker.dataset;
      places.set(thread, { seq: Number(seq), index: Number(index), offset: marker.offsetTop - box.scrollTop });
    };
    const holdAnchor = () => {
      if (!anchor?.row.isConnected || anchor.row.offsetTop === anchor.top) return;
      box.scrollTop += anchor.row.offsetTop - anchor.top;
      anchor.top = anchor.row.offsetTop;
    };
    const onScroll = () => {
      if (seeking.current) return;
      // Growth alone also leaves the end behind; only moving up means that the reader has left it.
      if (atEnd()) pin(true);
      else if (box.scrollTop < lastTop) pin(false);
      if (!pinned.current) {
        holdAnchor();
        takeAnchor();
      } else anchor = undefined;
      lastTop = box.scrollTop;
    };
    const onResize = () => {
      if (seeking.current) return;
      if (pinned.current) {
        box.scrollTop = box.scrollHeight;
        const top = box.scrollTop - keptAbove;
        firstKept = [...list.querySelectorAll<HTMLElement>(".row")].findLast((row) => row.offsetTop < top);
      } else {
        holdAnchor();
        pin(atEnd());
      }
      lastTop = box.scrollTop;
    };
    // What the reader opens must stay under the pointer, and not scroll away with the end.
    const onClick = (event: MouseEvent) => {
      if (!(event.target instanceof Element && event.target.closest("[aria-expanded]"))) return;
      pinned.current = false;
      takeAnchor();
    };

    settle.current = () => {
      seeking.current = false;
      lastTop = box.scrollTop;
      takeAnchor();
      pin(atEnd());
    };

    const observer = new ResizeObserver(onResize);
    observer.observe(box);
    observer.observe(list);
    box.addEventListener("scroll", onScroll, { passive: true });
    box.addEventListener("click", onClick);
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", onScroll);
      box.removeEventListener("click", onClick);
      if (pinned.current && firstKept) drawFrom(Number(firstKept.dataset.index));
      // Out of the page, the box forgets how far it was scrolled.
      seeking.current = !pinned.current;
      fetchedBefore.current = -1;
      list.querySelector("[data-found]")?.removeAttribute("data-found");
    };
  }, [pin, thread, drawFrom]);

  useLayoutEffect(() => {
    const place = places.get(thread);
    if (jumped.current !== jumps && place?.found) {
      seeking.current = true;
      fetchedBefore.current = -1;
      pin(false);
    }
    jumped.current = jumps;
    if (!rows) seeking.current = !pinned.current;
    if (!seeking.current || !rows || fetchedBefore.current === rows[0]?.index) return;
    const [first] = rows;
    if (place && first && first.index > 0 && first.seq >= place.seq) {
      fetchedBefore.current = first.index;
      report(loadEarlierRows(thread));
      return;
    }
    const index = (place && rows[rowAt(place, rows)]?.index) ?? first?.index ?? 0;
    const row = content.current?.querySelector<HTMLElement>(`.row[data-index="${index}"]`);
    if (first && !row) {
      drawn.drawAround(index);
      return;
    }
    if (place?.call && row?.dataset.kind === "tools") {
      useUnfolded.setState({ [`${thread} ${index}`]: true, [`${thread} ${index} ${place.call}`]: true });
    }
    if (place && row && viewport.current) {
      viewport.current.scrollTop = row.offsetTop - place.offset;
      row.toggleAttribute("data-found", place.found === true);
    }
    settle.current();
  });

  const toEnd = useCallback(() => {
    seeking.current = false;
    pin(true);
    viewport.current?.scrollTo({ top: viewport.current.scrollHeight });
  }, [pin]);

  return { viewport, content, following, toEnd, drawn };
}
