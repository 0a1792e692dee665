import { ArrowRight, Folder, FolderOpen } from "lucide-react";
import { chooseFolder, openProject } from "../store/actions";
import { Failure } from "../ui/Failure";
import { baseName } from "../ui/format";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";
import { DemoTile } from "./DemoTile";
import { Hero } from "./Hero";

export function ProjectPicker({ recent }: { recent: string[] }) {
  const { run, busy, error } = useAction();
  return (
    <div className="welcome">
      <div className="welcome-stack narrow">
        <Hero as="h1" title="Fanout">
          {t("An agent for boards and firmware, with helpers that work side by side.")}
        </Hero>
        <button type="button" className="tile leading" onClick={() => run(chooseFolder)}>
          <FolderOpen />
          <span className="menu-text">
            <b>{t("Open folder…")}</b> <small>{t("The one that holds your schematic, board or firmware.")}</small>
          </span>
          <ArrowRight className="tile-arrow" />
        </button>
        <DemoTile disabled={busy} onClick={() => run(() => openProject({ demo: true }))} />
        <Failure error={error} />
        {recent.length > 0 && (
          <section className="recent">
            <h2>{t("Recent projects")}</h2>
            {recent.map((dir) => (
              <button key={dir} type="button" className="folder" onClick={() => run(() => openProject({ dir }))}>
                <Folder />
                <span className="folder-name clip">{baseName(dir)}</span>{" "}
                <span className="folder-path clip">{dir}</span>
              </button>
            ))}
          </section>
        )}
      </div>
    </div>
  );
}
