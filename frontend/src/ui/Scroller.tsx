import type { ComponentProps } from "react";

/** A box that scrolls. It takes the focus, since WebKit otherwise gives the keyboard no way to scroll it. */
export function Scroller({ label, ...props }: { label: string } & ComponentProps<"div">) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  // biome-ignore lint/a11y/useSemanticElements: it holds text, not the fields of a form
  return <div role="group" aria-label={label} tabIndex={0} {...props} />;
}
