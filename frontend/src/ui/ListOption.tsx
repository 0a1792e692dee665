import type { ComponentProps } from "react";

/** An option of a list that is steered from a text field, which keeps the focus. */
export function ListOption({ active, ...props }: { active: boolean } & ComponentProps<"button">) {
  return (
    <button
      type="button"
      role="option"
      tabIndex={-1}
      className="menu-item"
      aria-selected={active}
      data-highlighted={active ? "" : undefined}
      {...props}
    />
  );
}
