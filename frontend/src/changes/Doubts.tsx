import { useState } from "react";
import type { Conflict } from "../api/types.gen";
import { Disclosure } from "../panel/pieces";
import { Button } from "../ui/controls";
import { Diff } from "../ui/Diff";
import { said } from "../words/said";
import { t } from "../words/t";
import { usePaged } from "./usePaged";

/** The files that something else may have changed, to tick. None is ticked at first. */
export function Doubts({ files, decide }: { files: Conflict[]; decide: (ticked: string[]) => void }) {
  const [ticked, setTicked] = useState<string[]>([]);
  const [shown, more] = usePaged(files);
  const all = ticked.length === files.length;
  return (
    <>
      <p className="doubts-help muted">
        {t("These changed while a command ran, perhaps by your own hand. Tick those to undo; the others stay.")}
      </p>
      <ul className="plain-list">
        {shown.map(({ path, diff }) => (
          <li key={path} className="doubt">
            <label>
              <input
                type="checkbox"
                checked={ticked.includes(path)}
                onChange={({ target }) =>
                  setTicked(target.checked ? [...ticked, path] : ticked.filter((each) => each !== path))
                }
              />
              <code>{path}</code>
            </label>
            {diff && (
              <Disclosure summary={t("Diff")} startOpen={files.length <= 3}>
                <Diff diff={said(diff)} />
              </Disclosure>
            )}
          </li>
        ))}
      </ul>
      {more}
      <div className="undo-buttons">
        <Button look="compact" onClick={() => decide(ticked)}>
          {ticked.length === 0
            ? t("Keep these, undo the rest")
            : t("Undo the rest and {count} ticked file|Undo the rest and {count} ticked files", {
                count: ticked.length,
              })}
        </Button>
        <Button look="quiet compact" onClick={() => setTicked(all ? [] : files.map((file) => file.path))}>
          {all ? t("Tick none") : t("Tick all")}
        </Button>
      </div>
    </>
  );
}
