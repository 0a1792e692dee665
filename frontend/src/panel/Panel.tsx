import { Maximize2, Minimize2, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { type KeyboardEvent, useEffect, useRef, useState, useSyncExternalStore } from "react";
import { useStore } from "../store/store";
import { type Pane, Resizer, useWidth } from "../ui/Resizer";
import { IconButton } from "../ui/Tip";
import { closePanel, panelName, small, toggleId, uncover, usePanel } from "./state";
import { tabs } from "./tabs";
import "./panel.css";
import { t } from "../words/t";

const pane: Pane = { name: "Panel", side: "right", narrowest: 340, usual: 420, widest: 1400 };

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
  const { tab: chosen, expanded } = usePanel();
  const tab = tabs.find(({ name }) => name === chosen)?.name ?? tabs[0].name;
  const cramped = useSyncExternalStore(watchSmall, () => small.matches);
  const covering = expanded || cramped;
  const [width, setWidth] = useWidth(pane);
  const [seen, setSeen] = useState([tab]);
  if (!seen.includes(tab)) setSeen([...seen, tab]);
  const list = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (small.matches || document.activeElement?.id === toggleId) {
      list.current?.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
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

  return (
    <Tabs.Root asChild value={tab} onValueChange={(next) => usePanel.setState({ tab: next })}>
      <aside
        className="bench"
        style={covering ? undefined : { width }}
        data-covering={covering || undefined}
        aria-label={panelName}
        onKeyDown={closeOnEscape}
      >
        <div className="bench-head">
          <Tabs.List ref={list} className="bench-tabs" aria-label={t("Panel")}>
            {tabs.map(({ name, label, onClick }) => (
              <Tabs.Trigger key={name} value={name} onClick={onClick}>
                {label}
              </Tabs.Trigger>
            ))}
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
        {tabs.map(({ name, draw }) => (
          <Tabs.Content key={name} className="bench-tab" value={name} forceMount hidden={tab !== name} tabIndex={-1}>
            {seen.includes(name) && draw({ project, shown: tab === name })}
          </Tabs.Content>
        ))}
        {!covering && <Resizer pane={pane} width={width} onResize={setWidth} />}
      </aside>
    </Tabs.Root>
  );
}
