import { type RefObject, useEffect, useRef } from "react";
import { loadEarlierRows } from "../store/feed";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";

/** Stands for the rows before the loaded ones, and fetches a page of them as the reader comes near. */
export function Earlier({ viewport }: { viewport: RefObject<HTMLElement | null> }) {
  const button = useRef<HTMLButtonElement>(null);
  const { run, error } = useAction();
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && button.current?.click(), {
      root: viewport.current,
      rootMargin: "400px 0px",
    });
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, [viewport]);
  return (
    <div className="earlier">
      <button ref={button} type="button" className="button quiet" onClick={() => run(loadEarlierRows)}>
        {t("Show earlier")}
      </button>
      <Failure error={error} />
    </div>
  );
}
