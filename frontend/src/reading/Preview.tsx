import type { PreviewResponse } from "../api/types.gen";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { baseName, whole } from "../ui/format";
import { Scroller } from "../ui/Scroller";
import { useCall } from "../ui/useLoad";
import { said } from "../words/said";
import { t } from "../words/t";
import { Highlighted } from "./Code";

/** A file as it is now, at a line. */
export function Preview({ path, line }: { path: string; line: number }) {
  const { value, error } = useCall("preview", { path, line });
  return (
    <Dialog title={baseName(path)} description={<code>{line ? `${path}:${line}` : path}</code>} size="wide">
      <Failure error={error} />
      {!value && !error && <p className="muted">{t("Loading…")}</p>}
      {value?.image && <img className="preview-image" src={value.image} alt={path} />}
      {value && !value.image && <Source file={value} line={line} />}
    </Dialog>
  );
}

export function Picture({ name, image }: { name: string; image: string }) {
  return (
    <Dialog title={name} description={t("As the model is sent it")} size="wide">
      <img className="preview-image" src={image} alt={name} />
    </Dialog>
  );
}

const centre = (mark: HTMLElement | null) => mark?.scrollIntoView({ block: "center" });

function Source({ file, line }: { file: PreviewResponse; line: number }) {
  const count = file.text.split("\n").length;
  const last = file.first + count - 1;
  const name = baseName(file.path);
  const language = name === "CMakeLists.txt" ? "cmake" : name.slice(name.lastIndexOf(".") + 1);
  return (
    <div className="code-frame">
      <Scroller className="code-block source" label={file.path}>
        <div>
          <pre className="source-numbers" aria-hidden>
            {Array.from({ length: count }, (_, i) => file.first + i).join("\n")}
          </pre>
          <pre>
            <Highlighted code={file.text} language={language} />
          </pre>
          {line >= file.first && line <= last && <mark ref={centre} style={{ top: (line - file.first) * 20 }} />}
        </div>
      </Scroller>
      <CopyButton text={file.text} small />
      {file.reading && (
        <p className="muted small source-note">
          {t("Not UTF-8: {reading}. Settings has the encoding for such files.", { reading: said(file.reading) })}
        </p>
      )}
      {count < file.lines && (
        <p className="muted small source-note">
          {t("Lines {first} to {last} of {all}", {
            first: whole(file.first),
            last: whole(last),
            all: whole(file.lines),
          })}
        </p>
      )}
    </div>
  );
}
