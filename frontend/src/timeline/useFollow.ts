import { useCallback, useLayoutEffect, useRef, useState } from "react";

/** How near the end counts as being there, in pixels. */
const slack = 24;

/**
 * Keeps a scrolling box at its end while the reader is there, and otherwise holds the row being read still.
 * The second is done by hand because WebKitGTK lacks overflow-anchor.
 */
export function useFollow() {
  const viewport = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const pinned = useRef(true);
  const [following, setFollowing] = useState(true);

  const pin = useCallback((value: boolean) => {
    pinned.current = value;
    setFollowing(value);
  }, []);

  useLayoutEffect(() => {
    const [box, list] = [viewport.current, content.current];
    if (!box || !list) return undefined;
    let lastTop = box.scrollTop;
    let anchor: { row: HTMLElement; top: number } | undefined;
    const atEnd = () => box.scrollHeight - box.scrollTop - box.clientHeight <= slack;

    const takeAnchor = () => {
      const rows = list.querySelectorAll<HTMLElement>(".row");
      const row = [...rows].find((each) => each.offsetTop + each.offsetHeight > box.scrollTop);
      anchor = row && { row, top: row.offsetTop };
    };
    const holdAnchor = () => {
      if (!anchor?.row.isConnected || anchor.row.offsetTop === anchor.top) return;
      box.scrollTop += anchor.row.offsetTop - anchor.top;
      anchor.top = anchor.row.offsetTop;
    };
    const onScroll = () => {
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
      if (pinned.current) box.scrollTop = box.scrollHeight;
      else {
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

    const observer = new ResizeObserver(onResize);
    observer.observe(box);
    observer.observe(list);
    box.addEventListener("scroll", onScroll, { passive: true });
    box.addEventListener("click", onClick);
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", onScroll);
      box.removeEventListener("click", onClick);
    };
  }, [pin]);

  const toEnd = useCallback(() => {
    pin(true);
    viewport.current?.scrollTo({ top: viewport.current.scrollHeight });
  }, [pin]);

  return { viewport, content, following, toEnd };
}
