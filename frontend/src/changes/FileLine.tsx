import { FileDiff, FileMinus, FilePlus } from "lucide-react";
import type { ReactNode } from "react";
import type { FileChange } from "../api/types.gen";
import { baseName } from "../ui/format";
import "./changes.css";
import { t } from "../words/t";

const icons: Record<string, ReactNode> = {
  added: <FilePlus className="green" />,
  modified: <FileDiff className="muted" />,
  deleted: <FileMinus className="red" />,
};

const words: Record<string, string> = { added: t("added"), modified: t("modified"), deleted: t("deleted") };

export const uncertainty = t("Something else ran at the same time, and may have made this change.");

/** The cells of one changed file, for a flex row. */
export function FileLine({ file: { path, change, uncertain } }: { file: FileChange }) {
  const name = baseName(path);
  return (
    <>
      {icons[change]}
      <code className="file-path" title={path}>
        <span className="clip muted">{path.slice(0, -name.length)}</span>
        <span className="clip">{name}</span>
      </code>{" "}
      {uncertain && (
        <span className="chip amber" title={uncertainty}>
          {t("Author uncertain")}
        </span>
      )}{" "}
      <span className="file-change">{words[change] ?? change}</span>
    </>
  );
}
