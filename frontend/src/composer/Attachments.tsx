import { FileText, Paperclip, X } from "lucide-react";
import { useRef } from "react";
import type { AttachedRequest } from "../api/types.gen";
import { show } from "../store/store";
import { ignoreSecondClick } from "../ui/secondClick";
import { useCall } from "../ui/useLoad";
import { t } from "../words/t";
import { type Draft, detach } from "./drafts";
import { focusComposer } from "./focus";
import { receiveFiles } from "./receive";
import "./attachments.css";

export function Thumbnail({ name, id, thread, seq, index }: AttachedRequest & { name: string }) {
  const { value } = useCall("attached", { id, thread, seq, index });
  return (
    <button
      type="button"
      className="thumbnail"
      aria-label={name}
      title={name}
      onClick={() => value && show({ kind: "picture", name, image: value.text })}
    >
      {value && <img src={value.text} alt="" />}
    </button>
  );
}

export function Paper({ name, title }: { name: string; title?: string }) {
  return (
    <span className="paper" title={title ?? name}>
      <FileText />
      <span className="clip">{name}</span>
    </span>
  );
}

/** What will go with a draft. */
export function DraftFiles({ slot, draft }: { slot: string; draft: Draft }) {
  if (draft.files.length === 0 && draft.staging.length === 0) return null;
  return (
    <ul className="plain-list attachments" aria-label={t("Attachments")} onClickCapture={ignoreSecondClick}>
      {draft.files.map((file) => (
        <li key={file.id}>
          {file.image ? <Thumbnail name={file.name} id={file.id} /> : <Paper name={file.name} />}
          <button
            type="button"
            className="detach"
            aria-label={t("Remove {name}", { name: file.name })}
            onClick={() => {
              detach(slot, [file]);
              focusComposer();
            }}
          >
            <X />
          </button>
        </li>
      ))}
      {draft.staging.length > 0 && (
        <li className="paper muted" aria-live="polite">
          {draft.sending ? t("Attaching, then sending…") : t("Attaching…")}
        </li>
      )}
    </ul>
  );
}

export function AttachButton() {
  const input = useRef<HTMLInputElement>(null);
  const label = t("Attach images or PDFs");
  return (
    <>
      <button
        type="button"
        className="icon-button"
        aria-label={label}
        title={label}
        onClick={() => input.current?.click()}
      >
        <Paperclip />
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        accept="image/png,image/jpeg,image/gif,image/webp,application/pdf"
        onChange={({ target }) => {
          receiveFiles([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}
