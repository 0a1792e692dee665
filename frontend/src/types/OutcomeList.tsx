import { Check, CircleAlert, Ellipsis, TriangleAlert, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { call } from "../api/client";
import type { Imported, ImportStatus, ImportTypeRequest } from "../api/types.gen";
import { Button } from "../ui/controls";
import { sentence } from "../ui/format";
import { said } from "../words/said";
import { t, tx } from "../words/t";
import { focusBody } from "./focus";
import { clearOutcomes, type Outcome, settle, update, useOutcomes } from "./outcomes";
import { ToolNames } from "./ToolNames";

const verdicts: Record<ImportStatus, string> = {
  imported: t("Imported"),
  fixed: t("Fixed"),
  replaced: t("Replaced"),
  unchanged: t("Already here"),
  exists: t("Name taken"),
  failed: t("Nothing written"),
};

/** What the latest import or fix did to each file. */
export function OutcomeList() {
  const outcomes = useOutcomes((state) => state.outcomes);
  const section = useRef<HTMLElement>(null);
  const first = outcomes[0]?.id;
  useEffect(() => {
    if (first === undefined) return;
    section.current?.focus({ preventScroll: true });
    section.current?.parentElement?.scrollTo(0, 0);
  }, [first]);
  if (first === undefined) return null;
  const dismiss = () => {
    focusBody(section.current);
    clearOutcomes();
  };
  return (
    <section ref={section} className="section outcomes" tabIndex={-1} aria-label={t("Import results")}>
      <h3>{t("Import results")}</h3>
      <button type="button" className="icon-button" aria-label={t("Dismiss the results")} onClick={dismiss}>
        <X />
      </button>
      <ul className="plain-list boxed" aria-live="polite">
        {outcomes.map((outcome) => (
          <Item key={outcome.id} outcome={outcome} onRetry={() => section.current?.focus({ preventScroll: true })} />
        ))}
      </ul>
    </section>
  );
}

function Item({ outcome: { id, source, result, request }, onRetry }: { outcome: Outcome; onRetry: () => void }) {
  const [Mark, tone] = look(result);
  const retry = (request: ImportTypeRequest) => {
    onRetry();
    update(id, { result: undefined });
    void settle(id, () => call("importType", request));
  };
  return (
    <li className="type">
      <Mark className={tone} />
      <div>
        <p className="type-head">
          <code>{source}</code>{" "}
          <span className={`chip ${tone}`}>{result ? verdicts[result.status] : t("Importing…")}</span>
        </p>
        {result?.problem && <p className="type-text">{sentence(said(result.problem))}</p>}
        {result?.status === "exists" && request && (
          <p className="type-traits">
            <Button look="compact" onClick={() => retry({ ...request, keepBoth: true })}>
              {t("Keep both")}
            </Button>
            <Button look="compact" onClick={() => retry({ ...request, force: true })}>
              {t("Replace it")}
            </Button>
          </p>
        )}
        {result && <Details result={result} />}
      </div>
    </li>
  );
}

function look(result: Imported | undefined) {
  if (!result) return [Ellipsis, "muted"] as const;
  if (result.type) return [Check, "green"] as const;
  return result.status === "exists" ? ([TriangleAlert, "amber"] as const) : ([CircleAlert, "red"] as const);
}

function Details({ result: { type, status, changes, notes, backup } }: { result: Imported }) {
  if (!type) return null;
  return (
    <>
      <p className="type-text">
        {tx("It loads as {name}, from {file}.", { name: <b>{type.name}</b>, file: <code>{type.source}</code> })}{" "}
        {backup && tx("The earlier file is kept as {file}.", { file: <code>{backup}</code> })}
      </p>
      {status !== "unchanged" && (
        <>
          {changes.length > 0 && (
            <dl className="type-changes">
              {changes.map(({ field, message }) => (
                <div key={field + message}>
                  <dt>
                    <code>{field}</code>
                  </dt>
                  <dd>{sentence(said(message))}</dd>
                </div>
              ))}
            </dl>
          )}
          <p className="type-text">
            <ToolNames type={type} />
          </p>
          {notes.map((note) => (
            <p key={said(note)} className="type-text">
              {sentence(said(note))}.
            </p>
          ))}
        </>
      )}
    </>
  );
}
