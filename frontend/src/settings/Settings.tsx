import { Tabs } from "radix-ui";
import { useEffect } from "react";
import type { AppState } from "../api/types.gen";
import { isReviewing } from "../mcp/review";
import { Servers } from "../mcp/Servers";
import { Dialog } from "../ui/Dialog";
import { t } from "../words/t";
import { Appearance } from "./Appearance";
import { Limits } from "./Limits";
import { Permissions } from "./Permissions";
import { Plan } from "./Plan";
import { Providers } from "./Providers";
import { forgetPage, reopenedPage } from "./page";
import { Services } from "./Services";
import { Setup } from "./Setup";
import "./settings.css";

export function Settings({ app }: { app: AppState }) {
  useEffect(() => forgetPage, []);
  const pages = [
    { id: "providers", title: t("Providers"), body: <Providers providers={app.providers} /> },
    { id: "plan", title: t("Plan#models"), body: <Plan app={app} /> },
    { id: "limits", title: t("Limits"), body: <Limits app={app} /> },
    { id: "services", title: t("Parts and search"), body: <Services /> },
    { id: "permissions", title: t("Permissions"), body: <Permissions app={app} /> },
    { id: "mcp", title: t("MCP servers"), body: app.project && <Servers /> },
    { id: "project", title: t("Project"), body: app.project && <Setup project={app.project} /> },
    { id: "appearance", title: t("Appearance"), body: <Appearance app={app} /> },
  ].filter(({ body }) => body);
  return (
    <Dialog title={t("Settings")} description={t("These apply to every project, unless a page says otherwise.")}>
      <Tabs.Root
        className="settings"
        defaultValue={isReviewing() ? "mcp" : (reopenedPage() ?? "providers")}
        orientation="vertical"
      >
        <Tabs.List className="settings-tabs" aria-label={t("Settings")}>
          {pages.map(({ id, title }) => (
            <Tabs.Trigger key={id} value={id}>
              {title}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {pages.map(({ id, body }) => (
          <Tabs.Content key={id} value={id} tabIndex={-1}>
            {body}
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}
