import { useMemo, useState } from "react";
import { type DiffLine, parseDiff } from "./diffLines";
import { Scroller } from "./Scroller";
import "./code.css";
import { t } from "../words/t";

/** A generated board file has lines enough to freeze the window, so they are drawn a page at a time. */
const pageLines = 500;

const signs: Partial<Record<DiffLine["kind"], string>> = { added: "+", removed: "−" };

export function Diff({ diff }: { diff: string }) {
  const lines = useMemo(() => parseDiff(diff), [diff]);
  const [shown, setShown] = useState(pageLines);
  return (
    <Scroller className="diff" label={t("Changes")}>
      {lines.slice(0, shown).map((line, i) => (
        <div key={i} className="diff-line" data-kind={line.kind}>
          <span className="diff-number">{line.kind === "gap" ? "⋯" : line.number}</span>
          <span className="diff-sign">{signs[line.kind]}</span>
          <span>{line.text}</span>
        </div>
      ))}
      {lines.length > shown && (
        <button type="button" className="link diff-more" onClick={() => setShown(shown + pageLines)}>
          {t("Show more ({count} line left)|Show more ({count} lines left)", { count: lines.length - shown })}
        </button>
      )}
    </Scroller>
  );
}

export function DiffCount({ diff }: { diff: string }) {
  const lines = useMemo(() => parseDiff(diff), [diff]);
  const count = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  return (
    <span className="diff-count">
      <span data-kind="added">+{count("added")}</span> <span data-kind="removed">−{count("removed")}</span>
    </span>
  );
}
