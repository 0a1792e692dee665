import { PanelRight } from "lucide-react";
import { lazy, Suspense } from "react";
import { Button } from "../ui/controls";
import { panelName, toggleId, usePanel } from "./state";

const Panel = lazy(async () => ({ default: (await import("./Panel")).Panel }));

/** Holds the panel, whose code is not fetched before it is first opened. */
export function PanelSlot({ project }: { project: string }) {
  const open = usePanel((state) => state.open);
  return <Suspense>{open && <Panel project={project} />}</Suspense>;
}

export function PanelToggle() {
  const open = usePanel((state) => state.open);
  return (
    <Button
      id={toggleId}
      look="quiet panel-toggle"
      aria-label={panelName}
      title={panelName}
      aria-expanded={open}
      onClick={() => usePanel.setState({ open: !open, expanded: false })}
    >
      <PanelRight />
      {!open && <span>{panelName}</span>}
    </Button>
  );
}
