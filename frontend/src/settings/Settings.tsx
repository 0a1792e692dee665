import { Tabs } from "radix-ui";
import type { AppState } from "../api/types.gen";
import { isReviewing } from "../mcp/review";
import { Servers } from "../mcp/Servers";
import { Dialog } from "../ui/Dialog";
import { Caps } from "./Caps";
import { Plan } from "./Plan";
import { Providers } from "./Providers";
import { Setup } from "./Setup";
import "./settings.css";

export function Settings({ app }: { app: AppState }) {
  return (
    <Dialog title="Settings" description="Providers, the plan and the limits apply to every project.">
      <Tabs.Root className="settings" defaultValue={isReviewing() ? "mcp" : "providers"} orientation="vertical">
        <Tabs.List className="settings-tabs" aria-label="Settings">
          <Tabs.Trigger value="providers">Providers</Tabs.Trigger>
          <Tabs.Trigger value="plan">Plan</Tabs.Trigger>
          <Tabs.Trigger value="limits">Limits</Tabs.Trigger>
          {app.project && <Tabs.Trigger value="mcp">MCP servers</Tabs.Trigger>}
          {app.project && <Tabs.Trigger value="project">Project</Tabs.Trigger>}
        </Tabs.List>
        <Tabs.Content value="providers" tabIndex={-1}>
          <Providers providers={app.providers} />
        </Tabs.Content>
        <Tabs.Content value="plan" tabIndex={-1}>
          <Plan app={app} />
        </Tabs.Content>
        <Tabs.Content value="limits" tabIndex={-1}>
          <Caps limits={app.limits} />
        </Tabs.Content>
        <Tabs.Content value="mcp" tabIndex={-1}>
          <Servers />
        </Tabs.Content>
        {app.project && (
          <Tabs.Content value="project" tabIndex={-1}>
            <Setup project={app.project} />
          </Tabs.Content>
        )}
      </Tabs.Root>
    </Dialog>
  );
}
