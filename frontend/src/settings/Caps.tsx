import { useState } from "react";
import type { Limits } from "../api/types.gen";
import { useUnsaved } from "../store/unsaved";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t, tx } from "../words/t";
import { prefer } from "./prefer";

const caps: { field: keyof Limits; label: string; step: string }[] = [
  { field: "costUsd", label: t("Cost in US dollars"), step: "any" },
  { field: "minutes", label: t("Minutes of work"), step: "any" },
  { field: "steps", label: t("Steps"), step: "1" },
];

/** Fanout reads a zero as "the default". */
const defaults: Limits = { costUsd: 0, minutes: 0, steps: 0 };

export function Caps({ limits }: { limits: Limits }) {
  const [typed, setTyped, forget] = useUnsaved<Partial<Record<keyof Limits, string>>>("limits", {});
  const [saved, setSaved] = useState(false);
  const { run, busy, error } = useAction();
  const shown = (field: keyof Limits) => typed[field] ?? String(limits[field] || "");
  const changed = caps.some(({ field }) => Number(shown(field)) !== limits[field]);
  const save = (next: Limits) =>
    run(async () => {
      await prefer({ limits: next });
      forget();
      setSaved(true);
    });
  return (
    <form
      className="section"
      onSubmit={(event) => {
        event.preventDefault();
        void save({
          costUsd: Number(shown("costUsd")),
          minutes: Number(shown("minutes")),
          steps: Number(shown("steps")),
        });
      }}
    >
      <h3>{t("Limits on each helper’s run")}</h3>
      <p>
        {t(
          "A helper that reaches one stops with a partial report, and you can let it continue. Time spent waiting for you does not count.",
        )}
      </p>
      <div className="inline-form">
        {caps.map(({ field, label, step }) => (
          <label key={field} className="label">
            {label}
            <input
              className="field"
              type="number"
              min="0"
              max="1000000"
              step={step}
              placeholder={t("Default")}
              value={shown(field)}
              onChange={(event) => setTyped({ ...typed, [field]: event.target.value })}
            />
          </label>
        ))}
      </div>
      <div className="buttons">
        <button type="submit" className={changed ? "button primary" : "button"} disabled={busy || !changed}>
          {saved && !changed ? t("Saved") : t("Save")}
        </button>
        <button type="button" className="button quiet" disabled={busy} onClick={() => save(defaults)}>
          {t("Use the defaults")}
        </button>
      </div>
      <Failure error={error} />
      <small className="muted small">
        {tx("A helper type’s own {cost}, {minutes} and {steps} come first.", {
          cost: <code>max_cost</code>,
          minutes: <code>max_minutes</code>,
          steps: <code>max_steps</code>,
        })}
      </small>
    </form>
  );
}
