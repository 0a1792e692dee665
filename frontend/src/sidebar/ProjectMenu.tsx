import { ChevronsUpDown, Clapperboard, Folder, FolderOpen } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import type { ProjectInfo } from "../api/types.gen";
import { chooseFolder, openProject, report } from "../store/actions";
import { Logo } from "../ui/Badge";
import { MenuBox } from "../ui/floating";
import { baseName } from "../ui/format";
import { t } from "../words/t";

export function ProjectMenu({ project, recent }: { project: ProjectInfo; recent: string[] }) {
  const others = recent.filter((dir) => dir !== project.dir);
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger
        className="project-button"
        aria-label={t("Project: {name}", { name: project.name })}
        title={project.dir}
      >
        <Logo size={19} />
        <b className="clip">{project.name}</b>
        {project.demo && <span className="chip">{t("Demo")}</span>}
        <ChevronsUpDown />
      </Menu.Trigger>

      <MenuBox className="project-menu">
        {others.length > 0 && (
          <>
            <Menu.Label className="menu-label">{t("Recent projects")}</Menu.Label>
            {others.map((dir) => (
              <Menu.Item key={dir} className="menu-item" onSelect={() => report(openProject({ dir }))}>
                <Folder />
                <span className="menu-text">
                  <span className="clip">{baseName(dir)}</span>
                  <small className="clip">{dir}</small>
                </span>
              </Menu.Item>
            ))}
            <Menu.Separator className="menu-rule" />
          </>
        )}
        <Menu.Item className="menu-item" onSelect={() => report(chooseFolder())}>
          <FolderOpen />
          {t("Open folder…")}
        </Menu.Item>
        <Menu.Item className="menu-item" onSelect={() => report(openProject({ demo: true }))}>
          <Clapperboard />
          {project.demo ? t("Restart the demo") : t("Try the demo")}
        </Menu.Item>
      </MenuBox>
    </Menu.Root>
  );
}
