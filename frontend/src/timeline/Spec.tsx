import { FileText } from "lucide-react";
import { useCallback } from "react";
import { call } from "../api/client";
import { show } from "../store/store";
import { Dialog } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { baseName } from "../ui/format";
import { Markdown } from "../ui/Markdown";
import { useLoad } from "../ui/useLoad";
import { t } from "../words/t";

export const isTreeFile = (path: string) => /\.toml$/i.test(path);

export function SpecChip({ path, short = false }: { path: string; short?: boolean }) {
  return (
    <button type="button" className="chip" title={t("View the spec")} onClick={() => show({ kind: "spec", path })}>
      <FileText />
      <span className="clip">{short ? path.replace(/^\.embedr\//, "") : path}</span>
    </button>
  );
}

export function SpecDialog({ path }: { path: string }) {
  const { value, error } = useLoad(useCallback(() => call("spec", { path }), [path]));
  return (
    <Dialog title={baseName(path)} description={<code>{path}</code>}>
      <Failure error={error} />
      {!value && !error && <p className="muted">{t("Loading…")}</p>}
      {value &&
        (isTreeFile(path) ? <pre className="code-block verbatim">{value.text}</pre> : <Markdown text={value.text} />)}
    </Dialog>
  );
}
