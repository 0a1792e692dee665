import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { show } from "../store/store";
import { Scroller } from "./Scroller";

interface Props {
  title: string;
  description: ReactNode;
  size?: "small" | "large";
  footer?: ReactNode;
  /** What Esc and the close button do, in place of closing. */
  onClose?: () => void;
  children?: ReactNode;
}

/** The frame of the store's overlay. */
export function Dialog({ title, description, size = "large", footer, onClose, children }: Props) {
  const content = useRef<HTMLDivElement>(null);
  // Radix returns the focus to its own Trigger, and an overlay has none.
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose ?? (() => show(null))}>
      <Radix.Portal>
        <Radix.Overlay className="scrim">
          <Radix.Content
            ref={content}
            className="dialog"
            data-size={size}
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              (content.current?.querySelector<HTMLElement>("[data-autofocus]") ?? content.current)?.focus();
            }}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          >
            <div className="dialog-head">
              <Radix.Title>{title}</Radix.Title>
              <Radix.Description>{description}</Radix.Description>
              <Radix.Close className="icon-button" aria-label="Close">
                <X />
              </Radix.Close>
            </div>
            {children && (
              <Scroller className="dialog-body" label={title}>
                {children}
              </Scroller>
            )}
            {footer && <div className="dialog-foot">{footer}</div>}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
