import { Ellipsis } from "lucide-react";
import { ContextMenu, DropdownMenu } from "radix-ui";
import type { ReactElement } from "react";
import type { Thread } from "../api/types.gen";
import { MenuBox } from "../ui/floating";
import { t } from "../words/t";
import { actionsOn } from "./actions";

function Items({ thread, Item }: { thread: Thread; Item: typeof ContextMenu.Item | typeof DropdownMenu.Item }) {
  return actionsOn(thread).map(({ label, icon, run }) => (
    <Item key={label} className="menu-item" onSelect={run}>
      {icon}
      {label}
    </Item>
  ));
}

export function ThreadMenu({ thread }: { thread: Thread }) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger
        className="icon-button thread-menu"
        aria-label={t("Thread actions")}
        title={t("Thread actions")}
      >
        <Ellipsis />
      </DropdownMenu.Trigger>

      <MenuBox align="end">
        <Items thread={thread} Item={DropdownMenu.Item} />
      </MenuBox>
    </DropdownMenu.Root>
  );
}

export function ThreadContextMenu({ thread, children }: { thread: Thread; children: ReactElement }) {
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" collisionPadding={8}>
          <Items thread={thread} Item={ContextMenu.Item} />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}
