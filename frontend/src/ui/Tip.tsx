import { Tooltip } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

interface Props {
  content: ReactNode;
  side?: "top" | "right" | "bottom";
  align?: "start" | "center" | "end";
  children: ReactElement;
}

/** Says more about its child, on hover and on focus. */
export function Tip({ content, side = "top", align = "center", children }: Props) {
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild>{children}</Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="tip" side={side} align={align} sideOffset={6} collisionPadding={12}>
          {content}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
