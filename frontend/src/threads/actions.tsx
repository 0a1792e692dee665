import { Archive, ArchiveRestore, Download, Mail, Pencil, Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../api/client";
import type { Thread } from "../api/types.gen";
import { report } from "../store/actions";
import { select, show, useStore } from "../store/store";
import { t } from "../words/t";
import { markUnread } from "./unread";

export interface Action {
  label: string;
  icon: ReactNode;
  run: () => void;
}

/** What can be done to a thread. A helper goes with its parent, and can only be exported or, if it is a tab, closed. */
export function actionsOn({ id, parent, tier, tab, archived }: Thread): Action[] {
  const exporting = {
    label: t("Export as Markdown…"),
    icon: <Download />,
    run: () => show({ kind: "export", thread: id }),
  };
  if (tab && !tab.closed) {
    return [exporting, { label: t("Close tab"), icon: <X />, run: () => report(call("closeTab", { thread: id })) }];
  }
  if (parent) return [exporting];
  const renaming = { label: t("Rename…"), icon: <Pencil />, run: () => show({ kind: "rename", thread: id }) };
  return [
    ...(tier ? [] : [renaming]),
    { label: t("Mark as unread"), icon: <Mail />, run: () => markUnread(id) },
    exporting,
    archived
      ? {
          label: t("Take out of the archive"),
          icon: <ArchiveRestore />,
          run: () => report(call("mark", { thread: id, archived: false })),
        }
      : { label: t("Archive"), icon: <Archive />, run: () => report(archive(id)) },
    { label: t("Delete…"), icon: <Trash2 />, run: () => show({ kind: "delete", thread: id }) },
  ];
}

async function archive(thread: string) {
  await call("mark", { thread, archived: true, unread: false });
  if (useStore.getState().selected === thread) select(null);
}
