import { type ComponentProps, useLayoutEffect, useRef, useState } from "react";

interface Props extends Omit<ComponentProps<"textarea">, "value" | "onChange" | "onKeyDown"> {
  value: string;
  onText: (text: string) => void;
  onEnter: () => void;
  /** Takes Esc, which would otherwise stop the run. */
  onEscape?: () => void;
}

/** A text field as tall as its text. A hidden copy sets the height, since WebKitGTK lacks field-sizing. */
export function Growing({ value, onText, onEnter, onEscape, className = "", ...props }: Props) {
  const copy = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState<number>();
  // Measuring lays out the whole page, so it waits for another text.
  useLayoutEffect(() => setHeight(copy.current?.offsetHeight), [value]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setHeight(copy.current?.offsetHeight));
    if (copy.current) observer.observe(copy.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div className={`growing ${className}`}>
      <div style={{ height }} />
      <div ref={copy} className="growing-copy" data-copy={value.slice(0, 4000)} />
      <textarea
        rows={1}
        value={value}
        onChange={(event) => onText(event.target.value)}
        onKeyDown={(event) => {
          const act = event.key === "Escape" ? onEscape : event.key === "Enter" && !event.shiftKey && onEnter;
          if (!act) return;
          event.preventDefault();
          act();
        }}
        {...props}
      />
    </div>
  );
}
