import { type ComponentProps, type ReactNode, useState } from "react";
import type { AppState } from "../api/types.gen";
import { useUnsaved } from "../store/unsaved";
import { Button, Form } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t, tx } from "../words/t";
import { prefer } from "./prefer";

const cap = { min: 0, max: 1_000_000, step: "any", placeholder: t("Default") };

export function Limits({ app }: { app: AppState }) {
  return (
    <>
      <Numbers
        title={t("Budget")}
        about={t("Work pauses when one message, or one run of a task tree, has cost this much with all its helpers.")}
        fields={{ budget: { label: t("Budget in US dollars"), min: 0.01, step: "any", required: true } }}
        values={app}
        onSave={prefer}
      />
      <Numbers
        title={t("Limits on each helper’s run")}
        about={t(
          "A helper that reaches one stops with a partial report, and you can let it continue. Time spent waiting for you does not count.",
        )}
        fields={{
          costUsd: { ...cap, label: t("Cost in US dollars") },
          minutes: { ...cap, label: t("Minutes of work") },
          steps: { ...cap, label: t("Steps"), step: 1 },
        }}
        values={app.limits}
        onSave={(limits) => prefer({ limits })}
        resets
      >
        <small className="muted small">
          {tx("A helper type’s own {cost}, {minutes} and {steps} come first.", {
            cost: <code>max_cost</code>,
            minutes: <code>max_minutes</code>,
            steps: <code>max_steps</code>,
          })}
        </small>
      </Numbers>
    </>
  );
}

interface NumbersProps<Name extends string> {
  title: string;
  about: string;
  fields: Record<Name, { label: string } & ComponentProps<"input">>;
  values: Record<NoInfer<Name>, number>;
  onSave: (values: Record<NoInfer<Name>, number>) => Promise<void>;
  /** Offers to save zeros, which Fanout reads as the defaults. */
  resets?: boolean;
  children?: ReactNode;
}

function Numbers<Name extends string>({ title, about, fields, values, onSave, resets, children }: NumbersProps<Name>) {
  const names = Object.keys(fields) as Name[];
  const [typed, setTyped, forget] = useUnsaved<Partial<Record<Name, string>>>(`numbers.${names[0]}`, {});
  const [saved, setSaved] = useState(false);
  const { run, busy, error } = useAction();
  const shown = (name: Name) => typed[name] ?? String(values[name] || "");
  const changed = names.some((name) => Number(shown(name)) !== values[name]);
  const save = (numberOf: (name: Name) => number) =>
    run(async () => {
      await onSave(Object.fromEntries(names.map((name) => [name, numberOf(name)])) as Record<Name, number>);
      forget();
      setSaved(true);
    });
  return (
    <Form className="section" aria-label={title} onSubmit={() => save((name) => Number(shown(name)))}>
      <h3>{title}</h3>
      <p>{about}</p>
      <div className="inline-form">
        {names.map((name) => {
          const { label, ...rules } = fields[name];
          return (
            <label key={name} className="label">
              {label}
              <input
                className="field"
                type="number"
                value={shown(name)}
                onChange={(event) => setTyped({ ...typed, [name]: event.target.value })}
                {...rules}
              />
            </label>
          );
        })}
      </div>
      <div className="buttons">
        <button type="submit" className={changed ? "button primary" : "button"} disabled={busy || !changed}>
          {saved && !changed ? t("Saved") : t("Save")}
        </button>
        {resets && (
          <Button look="quiet" disabled={busy} onClick={() => save(() => 0)}>
            {t("Use the defaults")}
          </Button>
        )}
      </div>
      <Failure error={error} />
      {children}
    </Form>
  );
}
