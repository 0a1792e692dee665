import type { ComponentProps } from "react";

interface Props extends Omit<ComponentProps<"textarea">, "value" | "onChange" | "onKeyDown"> {
  value: string;
  onText: (text: string) => void;
  onEnter: () => void;
}

/** A text field as tall as its text. A hidden copy sets the height, since WebKitGTK lacks field-sizing. */
export function Growing({ value, onText, onEnter, className = "", ...props }: Props) {
  return (
    <div className={`growing ${className}`} data-copy={value.slice(0, 4000)}>
      <textarea
        rows={1}
        value={value}
        onChange={(event) => onText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey) return;
          event.preventDefault();
          onEnter();
        }}
        {...props}
      />
    </div>
  );
}
