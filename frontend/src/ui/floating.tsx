import { DropdownMenu, Popover } from "radix-ui";
import type { ComponentProps } from "react";

const placed = { align: "start", sideOffset: 6, collisionPadding: 12 } as const;

/** What a menu's trigger opens. */
export function MenuBox({ className = "", ...props }: ComponentProps<typeof DropdownMenu.Content>) {
  return (
    <DropdownMenu.Portal>
      <DropdownMenu.Content className={`menu ${className}`} {...placed} {...props} />
    </DropdownMenu.Portal>
  );
}

/** What a popover's trigger opens. */
export function PopoverBox({ className = "", ...props }: ComponentProps<typeof Popover.Content>) {
  return (
    <Popover.Portal>
      <Popover.Content className={`menu ${className}`} {...placed} {...props} />
    </Popover.Portal>
  );
}
