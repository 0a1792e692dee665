import { CornerLeftUp, FolderOpen, Inbox, PanelRight, Settings2, Shapes, Square, SquarePen } from "lucide-react";
import { startThread } from "../composer/focus";
import { usePanel } from "../panel/state";
import { chooseFolder, report, stop } from "../store/actions";
import { select, show, useStore } from "../store/store";
import { isActive } from "../store/threads";
import { type Action, actionsOn } from "../threads/actions";
import { t } from "../words/t";

/** What can be done from here. */
export function commands(): Action[] {
  const { threads, selected } = useStore.getState();
  const thread = threads[selected ?? ""];
  const panels = [
    ["changes", t("Show Changes")],
    ["bom", t("Show the BOM")],
    ["board", t("Show the board")],
    ["tiers", t("Show Tiers")],
    ["terminal", t("Show the terminal")],
  ] as const;
  return [
    { label: t("New thread"), icon: <SquarePen />, run: startThread },
    { label: t("Waiting for you"), icon: <Inbox />, run: () => show({ kind: "waiting" }) },
    ...(thread && isActive(thread)
      ? [{ label: t("Stop this run"), icon: <Square />, run: () => stop(thread.id) }]
      : []),
    ...(thread?.parent
      ? [{ label: t("Go to the parent thread"), icon: <CornerLeftUp />, run: () => select(thread.parent) }]
      : []),
    ...(thread ? actionsOn(thread) : []),
    ...panels.map(([tab, label]) => ({
      label,
      icon: <PanelRight />,
      run: () => usePanel.setState({ open: true, tab }),
    })),
    { label: t("Helper types"), icon: <Shapes />, run: () => show({ kind: "types" }) },
    { label: t("Settings"), icon: <Settings2 />, run: () => show({ kind: "settings" }) },
    { label: t("Open folder…"), icon: <FolderOpen />, run: () => report(chooseFolder()) },
  ];
}
