import { memo, type ReactNode, useEffect, useMemo } from "react";
import { create } from "zustand";
import { report } from "../store/actions";
import { CopyButton } from "../ui/CopyButton";
import { Scroller } from "../ui/Scroller";
import { t } from "../words/t";
import "./reading.css";

/** Longer code stays plain, since colouring it would hold up the page. */
const longest = 100_000;

// The grammars are loaded when the first code is shown, and not at start-up.
const useHighlighter = create<{ highlight?: (code: string, language: string) => ReactNode }>(() => ({}));

export const Highlighted = memo(function Highlighted({ code, language }: { code: string; language: string }) {
  const { highlight } = useHighlighter();
  useEffect(() => {
    if (language && !highlight)
      report(import("./highlighter").then((loaded) => useHighlighter.setState({ highlight: loaded.highlight })));
  }, [language, highlight]);
  return useMemo(
    () => (highlight && code.length <= longest ? highlight(code, language.toLowerCase()) : code),
    [highlight, code, language],
  );
});

export function CodeBlock({ code, language }: { code: string; language: string }) {
  return (
    <div className="code-frame">
      <Scroller className="code-block" label={t("Code")}>
        <pre>
          <code>
            <Highlighted code={code} language={language} />
          </code>
        </pre>
      </Scroller>
      <CopyButton text={code} small />
    </div>
  );
}
