import { type RefObject, useEffect, useState } from "react";

type Ref = RefObject<HTMLElement | null>;

/** Whether a block of rows is near its scroller's view, and the height of the gap that stands in while it is not. */
export function useNear(block: Ref, scroller: Ref, first: boolean, estimate: number) {
  const [near, setNear] = useState(first);
  const [excess, setExcess] = useState(0);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        const entry = entries.at(-1);
        // A hidden tab has no heights to go by.
        if (!entry?.boundingClientRect.height) return;
        setNear(entry.isIntersecting);
        if (!entry.isIntersecting) setExcess(entry.boundingClientRect.height - estimate);
      },
      { root: scroller.current, rootMargin: "1000px 0px" },
    );
    if (block.current) observer.observe(block.current);
    return () => observer.disconnect();
  }, [block, scroller, estimate]);
  return { near, height: estimate + excess };
}
