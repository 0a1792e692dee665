import { Maximize2, Minimize2, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { type KeyboardEvent, lazy, Suspense, useEffect, useRef, useState, useSyncExternalStore } from "react";
import { call } from "../api/client";
import { BoardTab } from "../board/BoardTab";
import { BomTab } from "../bom/BomTab";
import { ChangesTab } from "../changes/ChangesTab";
import { useStore } from "../store/store";
import { focusShell } from "../terminal/state";
import { TypeAhead } from "../terminal/TypeAhead";
import { TiersTab } from "../tiers/TiersTab";
import { type Pane, Resizer, useWidth } from "../ui/Resizer";
import { Blank, IconButton, Waiting } from "./pieces";
import { asTab, closePanel, panelName, small, toggleId, uncover, usePanel } from "./state";
import { useFresh } from "./useFresh";
import "./panel.css";
import { t } from "../words/t";

const pane: Pane = { name: "Panel", side: "right", narrowest: 340, usual: 420, widest: 1400 };

const TerminalTab = lazy(async () => ({ default: (await import("../terminal/TerminalTab")).TerminalTab }));

const loadInventory = () => call("inventory", {});

function watchSmall(onChange: () => void) {
  small.addEventListener("change", onChange);
  return () => small.removeEventListener("change", onChange);
}

function closeOnEscape(event: KeyboardEvent) {
  if (event.key !== "Escape" || event.defaultPrevented) return;
  // Otherwise the key would also stop the thread.
  event.preventDefault();
  closePanel();
}

export function Panel({ project }: { project: string }) {
  const { tab, expanded } = usePanel();
  const cramped = useSyncExternalStore(watchSmall, () => small.matches);
  const covering = expanded || cramped;
  const [width, setWidth] = useWidth(pane);
  const { value: inventory, error, reload } = useFresh(loadInventory, tab === "bom" || tab === "board");
  // A tab that has been seen stays mounted, so that going back to it does not run its checks again.
  const [seen, setSeen] = useState([tab]);
  if (!seen.includes(tab)) setSeen([...seen, tab]);
  const tabs = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (small.matches || document.activeElement?.id === toggleId) {
      tabs.current?.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
    }
    // Whoever turns to the conversation must be able to see it.
    const conversation = document.querySelector("main");
    conversation?.addEventListener("focusin", uncover);
    const unsubscribe = useStore.subscribe((now, before) => {
      if (before.selected !== undefined && now.selected !== before.selected) uncover();
    });
    return () => {
      conversation?.removeEventListener("focusin", uncover);
      unsubscribe();
    };
  }, []);

  const absent = error ? (
    <Blank title={t("The project could not be read")} error={error} onRetry={reload} />
  ) : (
    <Waiting>{t("Looking for boards and BOMs…")}</Waiting>
  );
  return (
    <Tabs.Root asChild value={tab} onValueChange={(next) => usePanel.setState({ tab: asTab(next) })}>
      <aside
        className="bench"
        style={covering ? undefined : { width }}
        data-covering={covering || undefined}
        aria-label={panelName}
        onKeyDown={closeOnEscape}
      >
        <div className="bench-head">
          <Tabs.List ref={tabs} className="bench-tabs" aria-label={t("Panel")}>
            <Tabs.Trigger value="changes">{t("Changes")}</Tabs.Trigger>
            <Tabs.Trigger value="bom">BOM</Tabs.Trigger>
            <Tabs.Trigger value="board">{t("Board")}</Tabs.Trigger>
            <Tabs.Trigger value="tiers">{t("Tiers")}</Tabs.Trigger>
            <Tabs.Trigger value="terminal" onClick={focusShell}>
              {t("Terminal")}
            </Tabs.Trigger>
          </Tabs.List>
          {!cramped && (
            <IconButton
              label={expanded ? t("Shrink the panel") : t("Expand the panel")}
              onClick={() => usePanel.setState({ expanded: !expanded })}
            >
              {expanded ? <Minimize2 /> : <Maximize2 />}
            </IconButton>
          )}
          <IconButton label={t("Close the panel")} onClick={closePanel}>
            <X />
          </IconButton>
        </div>
        <Tabs.Content className="bench-tab" value="changes" tabIndex={-1}>
          <ChangesTab />
        </Tabs.Content>
        <Tabs.Content className="bench-tab" value="bom" forceMount hidden={tab !== "bom"} tabIndex={-1}>
          {seen.includes("bom") &&
            (inventory ? <BomTab project={project} inventory={inventory} shown={tab === "bom"} /> : absent)}
        </Tabs.Content>
        <Tabs.Content className="bench-tab" value="board" forceMount hidden={tab !== "board"} tabIndex={-1}>
          {seen.includes("board") && (inventory ? <BoardTab project={project} boards={inventory.boards} /> : absent)}
        </Tabs.Content>
        <Tabs.Content className="bench-tab" value="tiers" forceMount hidden={tab !== "tiers"} tabIndex={-1}>
          {seen.includes("tiers") && <TiersTab shown={tab === "tiers"} />}
        </Tabs.Content>
        <Tabs.Content className="bench-tab" value="terminal" forceMount hidden={tab !== "terminal"} tabIndex={-1}>
          {tab === "terminal" && <TypeAhead />}
          <Suspense>
            {seen.includes("terminal") && <TerminalTab project={project} shown={tab === "terminal"} />}
          </Suspense>
        </Tabs.Content>
        {!covering && <Resizer pane={pane} width={width} onResize={setWidth} />}
      </aside>
    </Tabs.Root>
  );
}
