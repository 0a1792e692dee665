import { useState } from "react";
import { call } from "../api/client";
import { forgetDraft } from "../composer/drafts";
import { show, useDescendants, useThread } from "../store/store";
import { headingOf } from "../store/threads";
import { forgetTyped, useTyped } from "../store/typed";
import { CopyButton } from "../ui/CopyButton";
import { Button, Form } from "../ui/controls";
import { Dialog, Question } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { Scroller } from "../ui/Scroller";
import { useAction } from "../ui/useAction";
import { useCall } from "../ui/useLoad";
import { t, tx } from "../words/t";
import "./threads.css";

const close = () => show(null);

export function Rename({ id }: { id: string }) {
  const current = useThread(id)?.name ?? "";
  const [name = current, setName] = useTyped(id, "name");
  const { run, busy, error } = useAction();
  const save = () => {
    void run(async () => {
      await call("rename", { thread: id, name });
      setName(undefined);
      close();
    });
  };
  return (
    <Dialog title={t("Rename the thread")} description={t("Only you see this name.")} size="small">
      <Form className="inline-form" onSubmit={save}>
        <input
          className="field"
          aria-label={t("Name")}
          data-autofocus
          maxLength={200}
          value={name}
          onChange={({ target }) => setName(target.value)}
          onFocus={({ target }) => target.select()}
        />
        <Button type="submit" look="primary" disabled={busy || !name.trim()}>
          {t("Rename")}
        </Button>
      </Form>
      <Failure error={error} />
    </Dialog>
  );
}

export function ConfirmDelete({ id }: { id: string }) {
  const thread = useThread(id);
  const below = useDescendants(id);
  const count = below.length;
  const erase = async () => {
    await call("delete", { thread: id });
    for (const gone of [id, ...below.map((each) => each.id)]) {
      forgetDraft(gone);
      forgetTyped(gone);
    }
    close();
  };
  const description = [
    count > 0 && t("The thread below it goes too.|The {count} threads below it go too.", { count }),
    t("Your files stay as they are. Its changes can no longer be undone, and the copies that its undos saved go too."),
  ];
  return (
    <Question
      title={t("Delete “{name}” for good?", { name: thread ? headingOf(thread) : "" })}
      description={description.filter(Boolean).join(" ")}
      no={t("Cancel")}
      yes={t("Delete")}
      tone="danger"
      onYes={erase}
    />
  );
}

const previewed = 20_000;

export function Export({ id }: { id: string }) {
  const { value, error: unread } = useCall("markdown", { thread: id });
  const [saved, setSaved] = useState<string>();
  const { run, busy, error } = useAction();
  const footer = (
    <>
      <Failure error={error} />
      <p className="export-note muted small" role="status">
        {saved && tx("Saved as {path}", { path: <code>{saved}</code> })}
      </p>
      {value && <CopyButton text={value.text} />}
      <Button
        look="primary"
        data-autofocus
        disabled={busy}
        onClick={() => run(async () => setSaved((await call("saveThread", { thread: id })).text))}
      >
        {t("Save in the project")}
      </Button>
    </>
  );
  return (
    <Dialog
      title={t("Export as Markdown")}
      description={t("The whole thread, followed by those of its helpers.")}
      footer={footer}
    >
      <Failure error={unread} />
      <Scroller className="code-block export-preview" label={t("Preview")}>
        <pre className="verbatim">
          {value && (value.text.length > previewed ? `${value.text.slice(0, previewed)}…` : value.text)}
        </pre>
      </Scroller>
    </Dialog>
  );
}
