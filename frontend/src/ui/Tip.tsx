import { Tooltip } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";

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

interface IconButtonProps extends ComponentProps<"button">, Partial<Omit<Props, "children" | "content">> {
  label: string;
  /** Says more than the label. */
  tip?: string;
}

export function IconButton({ label, tip = label, side = "bottom", align, ...props }: IconButtonProps) {
  return (
    <Tip content={tip} side={side} align={align}>
      <button type="button" className="icon-button" aria-label={label} {...props} />
    </Tip>
  );
}
