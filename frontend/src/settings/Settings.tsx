import { Tabs } from "radix-ui";
import { useEffect } from "react";
import type { AppState } from "../api/types.gen";
import { isReviewing } from "../mcp/review";
import { Servers } from "../mcp/Servers";
import { Dialog } from "../ui/Dialog";
import { t } from "../words/t";
import { Appearance } from "./Appearance";
import { Budget } from "./Budget";
import { Caps } from "./Caps";
import { Permissions } from "./Permissions";
import { Plan } from "./Plan";
import { Providers } from "./Providers";
import { forgetPage, reopenedPage } from "./page";
import { Services } from "./Services";
import { Setup } from "./Setup";
import "./settings.css";

export function Settings({ app }: { app: AppState }) {
  useEffect(() => forgetPage, []);
  return (
    <Dialog title={t("Settings")} description={t("These apply to every project, unless a page says otherwise.")}>
      <Tabs.Root
        className="settings"
        defaultValue={isReviewing() ? "mcp" : (reopenedPage() ?? "providers")}
        orientation="vertical"
      >
        <Tabs.List className="settings-tabs" aria-label={t("Settings")}>
          <Tabs.Trigger value="providers">{t("Providers")}</Tabs.Trigger>
          <Tabs.Trigger value="plan">{t("Plan#models")}</Tabs.Trigger>
          <Tabs.Trigger value="limits">{t("Limits")}</Tabs.Trigger>
          <Tabs.Trigger value="services">{t("Parts and search")}</Tabs.Trigger>
          <Tabs.Trigger value="permissions">{t("Permissions")}</Tabs.Trigger>
          {app.project && <Tabs.Trigger value="mcp">{t("MCP servers")}</Tabs.Trigger>}
          {app.project && <Tabs.Trigger value="project">{t("Project")}</Tabs.Trigger>}
          <Tabs.Trigger value="appearance">{t("Appearance")}</Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content value="providers" tabIndex={-1}>
          <Providers providers={app.providers} />
        </Tabs.Content>
        <Tabs.Content value="plan" tabIndex={-1}>
          <Plan app={app} />
        </Tabs.Content>
        <Tabs.Content value="limits" tabIndex={-1}>
          <Budget budget={app.budget} />
          <Caps limits={app.limits} />
        </Tabs.Content>
        <Tabs.Content value="services" tabIndex={-1}>
          <Services />
        </Tabs.Content>
        <Tabs.Content value="permissions" tabIndex={-1}>
          <Permissions app={app} />
        </Tabs.Content>
        <Tabs.Content value="appearance" tabIndex={-1}>
          <Appearance app={app} />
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
