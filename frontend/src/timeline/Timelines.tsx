import { Activity, memo, useCallback, useState } from "react";
import { createPortal } from "react-dom";
import { useShallow } from "zustand/react/shallow";
import { useStore, useThread } from "../store/store";
import { Timeline } from "./Timeline";

/** The open thread's timeline. Those of the last few threads stay built, so that going back to one parses nothing. */
export function Timelines({ open }: { open: string | undefined }) {
  const loaded = useStore(useShallow((state) => state.timelines.map(({ thread }) => thread)));
  const threads = [...new Set(open ? [open, ...loaded] : loaded)].sort();
  return threads.map((id) => (
    <Activity key={id} mode={id === open ? "visible" : "hidden"}>
      <Kept id={id} shown={id === open} />
    </Activity>
  ));
}

/** A timeline whose elements are in the page only while it is shown. */
const Kept = memo(function Kept({ id, shown }: { id: string; shown: boolean }) {
  const thread = useThread(id);
  const [box] = useState(() => Object.assign(document.createElement("div"), { className: "timeline-slot" }));
  const hold = useCallback(
    (slot: HTMLElement | null) => {
      slot?.append(box);
      return () => box.remove();
    },
    [box],
  );
  // The slot comes first, so that the timeline is in the page before it measures itself.
  return (
    <>
      <div ref={hold} className="timeline-slot" />
      {thread && createPortal(<Timeline thread={thread} shown={shown} />, box)}
    </>
  );
});
