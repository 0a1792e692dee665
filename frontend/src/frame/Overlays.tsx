import type { AppState } from "../api/types.gen";
import { Settings } from "../settings/Settings";
import { useStore } from "../store/store";
import { SpecDialog } from "../timeline/Spec";
import { HelperTypes } from "../types/HelperTypes";
import { ConfirmSwitch } from "../welcome/ConfirmSwitch";
import { FolderBrowser } from "../welcome/FolderBrowser";

export function Overlays({ app }: { app: AppState }) {
  const overlay = useStore((state) => state.overlay);
  switch (overlay?.kind) {
    case "settings":
      return <Settings app={app} />;
    case "types":
      return <HelperTypes catalog={app.catalog} />;
    case "folders":
      return <FolderBrowser />;
    case "spec":
      return <SpecDialog path={overlay.path} />;
    case "busy":
      return <ConfirmSwitch request={overlay.request} />;
    case undefined:
      return null;
  }
}
