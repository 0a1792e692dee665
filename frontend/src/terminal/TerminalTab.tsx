import { Speech } from "lucide-react";
import { Tabs } from "radix-ui";
import { useCallback } from "react";
import { call } from "../api/client";
import { Blank, Waiting } from "../panel/pieces";
import { useStore } from "../store/store";
import { Tip } from "../ui/Tip";
import { useLoad } from "../ui/useLoad";
import { t } from "../words/t";
import { Flashes } from "./Flashes";
import { Serial } from "./Serial";
import { Shell } from "./Shell";
import { focusShell, useTerminal } from "./state";
import "./terminal.css";

export function TerminalTab({ project, shown }: { project: string; shown: boolean }) {
  const { view, spoken } = useTerminal();
  const epoch = useStore((state) => state.epoch);
  const revision = useStore((state) => state.appCursor);
  const { value, error } = useLoad(useCallback(() => call("consoles", {}), [epoch, revision]));
  if (!value) {
    if (error) return <Blank title={t("The terminal could not be opened")} error={error} />;
    return <Waiting>{t("Opening the terminal…")}</Waiting>;
  }
  return (
    <Tabs.Root
      key={epoch}
      className="terminal-tab"
      value={view}
      onValueChange={(next) => useTerminal.setState({ view: next === "serial" ? next : "shell", wanted: false })}
    >
      <div className="bench-bar">
        <Tabs.List className="terminal-views" aria-label={t("Terminal")}>
          <Tabs.Trigger value="shell" onClick={focusShell}>
            {t("Shell")}
          </Tabs.Trigger>
          <Tabs.Trigger value="serial">
            {t("Serial monitor")}
            {value.serial.link !== "closed" && <span className="dot" data-link={value.serial.link} />}
          </Tabs.Trigger>
        </Tabs.List>
        <Tip content={t("Screen reader mode")} side="bottom">
          <button
            type="button"
            className="icon-button"
            aria-label={t("Screen reader mode")}
            aria-pressed={spoken}
            onClick={() => useTerminal.setState({ spoken: !spoken })}
          >
            <Speech />
          </button>
        </Tip>
      </div>
      <Flashes flashes={value.flashes} />
      <Tabs.Content className="bench-tab" value="shell" forceMount hidden={view !== "shell"} tabIndex={-1}>
        <Shell state={value.shell} shown={shown && view === "shell"} />
      </Tabs.Content>
      <Tabs.Content className="bench-tab" value="serial" forceMount hidden={view !== "serial"} tabIndex={-1}>
        <Serial project={project} state={value.serial} shown={shown && view === "serial"} />
      </Tabs.Content>
    </Tabs.Root>
  );
}
