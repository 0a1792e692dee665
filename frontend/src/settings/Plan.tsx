import { useRef, useState } from "react";
import { type ApiError, asApiError, call } from "../api/client";
import type { AppState } from "../api/types.gen";
import { matches, modelInfo } from "../composer/models";
import { refresh } from "../store/feed";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { t } from "../words/t";

/** The plan as the user has ticked it. Saves go one after another, since calls can overtake each other. */
function usePlan(saved: string[], all: string[]) {
  const [unsaved, setUnsaved] = useState<string[] | null>(null);
  const [error, setError] = useState<ApiError | null>(null);
  const saving = useRef(Promise.resolve());
  const save = (plan: string[]) => {
    setUnsaved(plan);
    setError(null);
    // An empty plan means every model, including those of providers that are added later.
    const models = all.every((id) => plan.includes(id)) && plan.length === all.length ? [] : plan;
    saving.current = saving.current
      .then(() => call("plan", { models }))
      .then(refresh, (failure: unknown) => setError(asApiError(failure)))
      .then(() => setUnsaved((latest) => (latest === plan ? null : latest)));
  };
  return { plan: unsaved ?? saved, save, error };
}

export function Plan({ app }: { app: AppState }) {
  const known = app.models.map((model) => model.id);
  const { plan, save, error } = usePlan(app.plan, known);
  const [query, setQuery] = useState("");
  const all = [...new Set([...known, ...plan])];
  const shown = all.map((id) => modelInfo(app, id)).filter((model) => matches(model, query));
  return (
    <section className="section">
      <h3>{t("Enabled models")}</h3>
      <p>
        {t(
          "New threads start with one of these, and the composer offers them. A helper type that names any other model gets its thread’s model instead.",
        )}
      </p>
      {all.length === 0 ? (
        <p>{t("Connect a provider to see its models.")}</p>
      ) : (
        <>
          <div className="inline-form">
            <input
              className="field"
              aria-label={t("Filter models")}
              placeholder={t("Filter ({enabled} of {all} enabled)", { enabled: plan.length, all: all.length })}
              value={query}
              onChange={(event) => setQuery(event.target.value)}
            />
            <Button look="tall" disabled={plan.length === all.length} onClick={() => save(known)}>
              {t("Enable all")}
            </Button>
          </div>
          <Failure error={error} />
          <ul className="plain-list boxed">
            {shown.length === 0 && <li className="plan-model muted">{t("No model matches.")}</li>}
            {shown.map(({ id, label }) => (
              <li key={id} className="plan-model">
                <label>
                  <input
                    type="checkbox"
                    checked={plan.includes(id)}
                    disabled={plan.length === 1 && plan[0] === id}
                    onChange={(event) =>
                      save(event.target.checked ? [...plan, id] : plan.filter((each) => each !== id))
                    }
                  />
                  <span className="menu-text">
                    <span className="clip">{label}</span> <small className="clip">{id}</small>
                  </span>
                </label>
                <Button look="quiet" aria-label={t("Only {name}", { name: label })} onClick={() => save([id])}>
                  {t("Only")}
                </Button>
              </li>
            ))}
          </ul>
        </>
      )}
    </section>
  );
}
