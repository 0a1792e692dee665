import { useCallback, useState } from "react";
import type { Thread } from "../api/types.gen";
import { Failure } from "../ui/Failure";
import { useLoad } from "../ui/useLoad";
import { t } from "../words/t";

/**
 * Loads a part of a thread's record, and again after each of its edits. Load must be memoised.
 * Pending is what to show in its place while it is loading or has failed.
 */
export function useRecord<T>(thread: Thread, load: () => Promise<T>) {
  const [tries, setTries] = useState(0);
  // An edit or a new try makes the value out of date.
  const { value, error } = useLoad(useCallback(() => load(), [load, thread.edits, tries]));
  const pending = error ? (
    <Failure error={error}>
      <button type="button" className="link" onClick={() => setTries(tries + 1)}>
        {t("Try again")}
      </button>
    </Failure>
  ) : (
    !value && (
      <p className="note" role="status">
        <span className="glow">{t("Loading…")}</span>
      </p>
    )
  );
  return { value, pending };
}
