import { FileInput, Plus } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Catalog } from "../api/types.gen";
import { show, useStore } from "../store/store";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";
import { Editor } from "./Editor";
import { EditorFoot } from "./EditorFoot";
import { createType, type Editing, leave, useEditing } from "./editing";
import { importFiles } from "./importFiles";
import { OutcomeList } from "./OutcomeList";
import { clearOutcomes } from "./outcomes";
import { TypeList } from "./TypeList";
import "../settings/settings.css";
import "./types.css";

export function HelperTypes({ catalog }: { catalog: Catalog }) {
  const editing = useEditing((state) => state.editing);
  const inProject = useStore((state) => !!state.app?.project);
  const close = () => {
    clearOutcomes();
    useEditing.setState({ last: undefined });
    show(null);
  };
  const frame = editing
    ? { ...heading(editing, catalog), footer: <EditorFoot editing={editing} />, onClose: () => leave(editing) }
    : {
        title: t("Helper types"),
        description: t("The kinds of helper that the agent can start in this project."),
        footer: inProject && <ListFoot />,
        onClose: close,
      };
  return (
    <Dialog {...frame}>
      <OutcomeList />
      {editing ? <Editor editing={editing} /> : <TypeList catalog={catalog} editable={inProject} />}
    </Dialog>
  );
}

function heading({ draft: { file }, review }: Editing, { types }: Catalog) {
  if (file) return { title: t("Edit helper type"), description: <code>.embedr/agents/{file}</code> };
  const name = types.find((type) => type.source === "built-in" && type.name === review.fields?.name)?.name;
  if (!name) return { title: t("New helper type"), description: t("The agent can use it from your next message.") };
  return {
    title: t("Override {name}", { name }),
    description: t("Your copy replaces the built-in type in this project, until you remove it."),
  };
}

function ListFoot() {
  const chooser = useRef<HTMLInputElement>(null);
  const create = useRef<HTMLButtonElement>(null);
  const { run, error } = useAction();
  useEffect(() => {
    if (useEditing.getState().last === "") create.current?.focus();
  }, []);
  return (
    <>
      <Failure error={error} />
      {!error && <p className="types-status muted">{t("Import from Claude Code, Copilot, opencode or Cursor.")}</p>}
      <input
        ref={chooser}
        type="file"
        accept=".md,.mdc"
        multiple
        hidden
        onChange={({ target }) => {
          void importFiles([...(target.files ?? [])]);
          // Otherwise choosing the same file again is no change.
          target.value = "";
        }}
      />
      <Button onClick={() => chooser.current?.click()}>
        <FileInput /> {t("Import…")}
      </Button>
      <Button ref={create} look="primary" onClick={() => run(createType)}>
        <Plus /> {t("New type")}
      </Button>
    </>
  );
}
