import { type RefObject, useEffect, useRef } from "react";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";

interface Props {
  label: string;
  viewport: RefObject<HTMLElement | null>;
  draw: () => Promise<void>;
}

/** Stands for rows that are not drawn, and asks for some as the reader comes near. */
export function More({ label, viewport, draw }: Props) {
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
    <div className="more-rows">
      <Button ref={button} look="quiet" onClick={() => run(draw)}>
        {label}
      </Button>
      <Failure error={error} />
    </div>
  );
}
