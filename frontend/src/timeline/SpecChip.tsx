import { FileText } from "lucide-react";
import { show } from "../store/store";
import { t } from "../words/t";

export function SpecChip({ path, short = false }: { path: string; short?: boolean }) {
  return (
    <button type="button" className="chip" title={t("View the spec")} onClick={() => show({ kind: "spec", path })}>
      <FileText />
      <span className="clip">{short ? path.replace(/^\.embedr\//, "") : path}</span>
    </button>
  );
}
