import { call } from "../api/client";
import { useStore } from "../store/store";
import { Failure } from "../ui/Failure";
import { baseName } from "../ui/format";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";

const shown = 3;

/** Offers a project with no threads those of a folder that has gone, its namesakes first. */
export function Moved() {
  const project = useStore((state) => state.app?.project);
  const hasThreads = useStore((state) => Object.keys(state.threads).length > 0);
  const { run, busy, error } = useAction();
  if (!project?.orphans || hasThreads) return null;
  const namesake = (dir: string) => Number(baseName(dir) === project.name);
  const orphans = [...project.orphans].sort((a, b) => namesake(b) - namesake(a)).slice(0, shown);
  return (
    <div className="moved muted">
      <p>{t("Did you move this folder? Bring its threads and permissions from:")}</p>
      {orphans.map((dir) => (
        <button
          key={dir}
          type="button"
          className="link"
          disabled={busy}
          onClick={() => run(() => call("adopt", { dir }))}
        >
          <code>{dir}</code>
        </button>
      ))}
      <Failure error={error} />
    </div>
  );
}
