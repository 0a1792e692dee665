import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { focusComposer } from "../composer/focus";
import { Toast } from "../frame/Toast";
import { show } from "../store/store";
import { t } from "../words/t";
import { Failure } from "./Failure";
import { Scroller } from "./Scroller";
import { useAction } from "./useAction";

interface Props {
  title: string;
  description: ReactNode;
  size?: "small" | "large" | "wide";
  footer?: ReactNode;
  /** What Esc and the close button do, in place of closing. */
  onClose?: () => void;
  children?: ReactNode;
}

/** An overlay with a heading, a body that scrolls, and buttons. */
export function Dialog({ title, description, size = "large", footer, onClose, children }: Props) {
  return (
    <Modal size={size} onClose={onClose}>
      <div className="dialog-head">
        <Radix.Title>{title}</Radix.Title>
        <Radix.Description>{description}</Radix.Description>
        <Radix.Close className="icon-button" aria-label={t("Close")}>
          <X />
        </Radix.Close>
      </div>
      {children && (
        <Scroller className="dialog-body" label={title}>
          {children}
        </Scroller>
      )}
      {footer && <div className="dialog-foot">{footer}</div>}
    </Modal>
  );
}

interface QuestionProps extends Pick<Props, "title" | "description"> {
  no: string;
  yes: string;
  /** Makes yes red, or no the answer that stands out. */
  tone?: "danger" | "unwise";
  onYes: () => Promise<unknown>;
}

/** Asks before something that cannot be taken back. The focus is on no. */
export function Question({ no, yes, tone, onYes, ...props }: QuestionProps) {
  const { run, busy, error } = useAction();
  const [noClass, yesClass] = tone === "unwise" ? ["primary", ""] : ["", `primary ${tone ?? ""}`];
  const footer = (
    <>
      <Failure error={error} />
      <button type="button" className={`button ${noClass}`} data-autofocus onClick={() => show(null)}>
        {no}
      </button>
      <button type="button" className={`button ${yesClass}`} disabled={busy} onClick={() => run(onYes)}>
        {yes}
      </button>
    </>
  );
  return <Dialog {...props} size="small" footer={footer} />;
}

interface ModalProps extends Pick<Props, "onClose" | "children"> {
  size: string;
  label?: string;
}

/** The frame of the store's overlay. One with no heading of its own needs a label. */
export function Modal({ size, label, onClose = () => show(null), children }: ModalProps) {
  const content = useRef<HTMLDivElement>(null);
  // Radix returns the focus to its own Trigger, and an overlay has none.
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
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
            onCloseAutoFocus={() => {
              if (document.activeElement !== document.body) return;
              if (opener instanceof HTMLElement && opener.isConnected) opener.focus();
              else focusComposer();
            }}
          >
            {label && (
              <>
                <Radix.Title className="unseen">{label}</Radix.Title>
                <Radix.Description />
              </>
            )}
            <Toast />
            {children}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
