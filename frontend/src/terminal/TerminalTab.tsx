import { Speech } from "lucide-react";
import { Tabs } from "radix-ui";
import { Blank, Waiting } from "../panel/pieces";
import { useStore } from "../store/store";
import { IconButton } from "../ui/Tip";
import { useCall } from "../ui/useLoad";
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
  const { value, error } = useCall("consoles", {}, epoch, revision);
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
        <IconButton
          label={t("Screen reader mode")}
          aria-pressed={spoken}
          onClick={() => useTerminal.setState({ spoken: !spoken })}
        >
          <Speech />
        </IconButton>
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
