import type { MouseEvent, ReactNode } from "react";
import { show, useStore } from "../store/store";
import { t } from "../words/t";
import { useFiles } from "./files";
import "./reading.css";

const pathLike = /^(?:\.\/)?([^\n:]*[./][^\n:]+|Makefile|Kconfig)(?::(\d+)(?:[-–:]\d+)?)?$/;

/** Inline code, which opens a preview if it names a file of the project, with or without a line. */
export function PathCode({ children }: { children?: ReactNode }) {
  const [, path, line] = (typeof children === "string" && children.length < 400 && pathLike.exec(children)) || [];
  if (!path) return <code>{children}</code>;
  return (
    <FileLink path={path} line={Number(line ?? 0)} otherwise={<code>{children}</code>}>
      <code>{children}</code>
    </FileLink>
  );
}

interface Props {
  path: string;
  line?: number;
  children: ReactNode;
  otherwise?: ReactNode;
}

export function FileLink({ path, line = 0, children, otherwise }: Props) {
  const files = useFiles();
  const name = useStore((state) => path.replace(`${state.app?.project?.dir}/`, ""));
  // A tier's paths are those of its worktree, where the file may be another.
  const elsewhere = useStore((state) => Boolean(state.selected && state.threads[state.selected]?.tier));
  if (elsewhere || !files.has(name)) return otherwise;
  const open = (event: MouseEvent) => {
    event.preventDefault();
    if (event.button < 2) show({ kind: "preview", path: name, line });
  };
  // Unlike a button, a link breaks across lines with the text around it.
  return (
    <a
      href={`#${encodeURI(name)}`}
      className="path-link"
      title={t("Preview the file")}
      draggable={false}
      onClick={open}
      onAuxClick={open}
    >
      {children}
    </a>
  );
}
