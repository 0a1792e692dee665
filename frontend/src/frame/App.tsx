import { Tooltip } from "radix-ui";
import { useEffect } from "react";
import type { AppState } from "../api/types.gen";
import { Composer } from "../composer/Composer";
import { PanelSlot, PanelToggle } from "../panel/PanelSlot";
import { Sidebar } from "../sidebar/Sidebar";
import { useStore, useThread } from "../store/store";
import { Announcer } from "../threads/Announcer";
import { EmptyThread } from "../welcome/EmptyThread";
import { FirstRun } from "../welcome/FirstRun";
import { ProjectPicker } from "../welcome/ProjectPicker";
import { Banners, Connecting } from "./Banners";
import { Boundary } from "./Boundary";
import { Header } from "./Header";
import { Toast } from "./Toast";
import { loadLater, useLater } from "./useLater";
import "./frame.css";

export function App() {
  const app = useStore((state) => state.app);
  const covered = useStore((state) => state.overlay !== null);
  const { Overlays } = useLater();
  return (
    <Boundary>
      <Tooltip.Provider delayDuration={250} disableHoverableContent>
        {!covered && <Toast />}
        {app ? <Screen app={app} /> : <Connecting />}
        {app && Overlays && <Overlays app={app} />}
        <Announcer />
      </Tooltip.Provider>
    </Boundary>
  );
}

function Screen({ app }: { app: AppState }) {
  useEffect(() => {
    // A hidden page gets no frames.
    if (useStore.getState().selected || document.hidden) loadLater();
    // The second frame begins once the first has been painted. `make bench` reads the mark.
    requestAnimationFrame(() =>
      requestAnimationFrame(() => {
        performance.mark("usable");
        loadLater();
      }),
    );
  }, []);
  if (!app.project) {
    return (
      <main className="pane">
        <Banners app={app} />
        <ProjectPicker recent={app.recent} />
      </main>
    );
  }
  return (
    <div className="frame" key={app.project.dir}>
      <Sidebar app={app} project={app.project} />
      <div className="workspace">
        <Conversation app={app} />
        <PanelSlot project={app.project.dir} />
      </div>
    </div>
  );
}

function Conversation({ app }: { app: AppState }) {
  const thread = useThread(useStore((state) => state.selected));
  const { Timelines } = useLater();
  const firstRun = !thread && !app.defaults.model;
  return (
    <main className="pane">
      {!firstRun && <Header thread={thread} />}
      <Banners app={app} />
      {firstRun && (
        <header className="header" data-bare>
          <PanelToggle />
        </header>
      )}
      {firstRun ? (
        <FirstRun app={app} />
      ) : (
        <>
          {!thread && <EmptyThread />}
          {Timelines ? <Timelines open={thread?.id} /> : thread && <div className="timeline" />}
          <Composer app={app} thread={thread} />
        </>
      )}
    </main>
  );
}
