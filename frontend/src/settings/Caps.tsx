import { useState } from "react";
import { call } from "../api/client";
import type { Limits } from "../api/types.gen";
import { refresh } from "../store/feed";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";

const caps: { field: keyof Limits; label: string; step: string }[] = [
  { field: "costUsd", label: "Cost in US dollars", step: "any" },
  { field: "minutes", label: "Minutes of work", step: "any" },
  { field: "steps", label: "Steps", step: "1" },
];

/** Fanout reads a zero as "the default". */
const defaults: Limits = { costUsd: 0, minutes: 0, steps: 0 };

export function Caps({ limits }: { limits: Limits }) {
  const [typed, setTyped] = useState<Partial<Record<keyof Limits, string>>>({});
  const [saved, setSaved] = useState(false);
  const { run, busy, error } = useAction();
  const shown = (field: keyof Limits) => typed[field] ?? String(limits[field] || "");
  const changed = caps.some(({ field }) => Number(shown(field)) !== limits[field]);
  const save = (next: Limits) =>
    run(async () => {
      await call("limits", next);
      await refresh();
      setTyped({});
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
      <h3>Limits on each helper’s run</h3>
      <p>
        A helper that reaches one stops with a partial report, and you can let it continue. Time spent waiting for you
        does not count, and the limit on cost needs a model whose price is known.
      </p>
      <div className="inline-form">
        {caps.map(({ field, label, step }) => (
          <label key={field} className="label">
            {label}
            <input
              className="field"
              type="number"
              min="0"
              step={step}
              placeholder="Default"
              value={shown(field)}
              onChange={(event) => setTyped({ ...typed, [field]: event.target.value })}
            />
          </label>
        ))}
      </div>
      <div className="buttons">
        <button type="submit" className={changed ? "button primary" : "button"} disabled={busy || !changed}>
          {saved && !changed ? "Saved" : "Save"}
        </button>
        <button type="button" className="button quiet" disabled={busy} onClick={() => save(defaults)}>
          Use the defaults
        </button>
      </div>
      <Failure error={error} />
      <small className="muted small">
        A helper type’s own <code>max_cost</code>, <code>max_minutes</code> and <code>max_steps</code> come first.
      </small>
    </form>
  );
}
