import type { ComponentProps, ReactNode } from "react";

type ButtonProps = Omit<ComponentProps<"button">, "className"> & { look?: string };

/** Look is any of primary, quiet, compact and tall, or a class of the caller's. */
export function Button({ look, ...props }: ButtonProps) {
  return <button type="button" className={look ? `button ${look}` : "button"} {...props} />;
}

/** A form that the page handles itself. */
export function Form({ onSubmit, ...props }: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit?: () => unknown }) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit?.();
      }}
      {...props}
    />
  );
}

interface TextProps extends ComponentProps<"input"> {
  label?: string;
  onText?: (text: string) => void;
}

/** A field for a name, a key or a command, which the browser must neither correct nor complete. */
export function CodeField({ label, onText, ...props }: TextProps) {
  const field = (
    <input
      className="field mono"
      autoComplete="off"
      spellCheck={false}
      onChange={({ target }) => onText?.(target.value)}
      {...props}
    />
  );
  if (!label) return field;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the field is the control
    <label className="label">
      {label}
      {field}
    </label>
  );
}

/** One line of a timeline, with its icon in the margin. */
export function Line({ icon, look = "", children }: { icon: ReactNode; look?: string; children: ReactNode }) {
  return (
    <div className={`line ${look}`}>
      <span className="line-icon">{icon}</span>
      {children}
    </div>
  );
}
