import { Dialog } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { baseName } from "../ui/format";
import { Markdown } from "../ui/Markdown";
import { useCall } from "../ui/useLoad";
import { t } from "../words/t";

export const isTreeFile = (path: string) => /\.toml$/i.test(path);

export function SpecDialog({ path }: { path: string }) {
  const { value, error } = useCall("spec", { path });
  return (
    <Dialog title={baseName(path)} description={<code>{path}</code>}>
      <Failure error={error} />
      {!value && !error && <p className="muted">{t("Loading…")}</p>}
      {value &&
        (isTreeFile(path) ? <pre className="code-block verbatim">{value.text}</pre> : <Markdown text={value.text} />)}
    </Dialog>
  );
}
