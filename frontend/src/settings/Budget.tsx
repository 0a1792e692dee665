import { useState } from "react";
import { useUnsaved } from "../store/unsaved";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";
import { prefer } from "./prefer";

export function Budget({ budget }: { budget: number }) {
  const [shown, setTyped, forget] = useUnsaved("budget", String(budget));
  const [saved, setSaved] = useState(false);
  const { run, busy, error } = useAction();
  const changed = Number(shown) !== budget;
  const save = async () => {
    await prefer({ budget: Number(shown) });
    forget();
    setSaved(true);
  };
  return (
    <form
      className="section"
      aria-label={t("Budget")}
      onSubmit={(event) => {
        event.preventDefault();
        void run(save);
      }}
    >
      <h3>{t("Budget")}</h3>
      <p>{t("Work pauses when one message, or one run of a task tree, has cost this much with all its helpers.")}</p>
      <div className="inline-form">
        <label className="label">
          {t("Budget in US dollars")}
          <input
            className="field"
            type="number"
            min="0.01"
            step="any"
            required
            value={shown}
            onChange={(event) => setTyped(event.target.value)}
          />
        </label>
        <button type="submit" className={changed ? "button primary" : "button"} disabled={busy || !changed}>
          {saved && !changed ? t("Saved") : t("Save")}
        </button>
      </div>
      <Failure error={error} />
    </form>
  );
}
