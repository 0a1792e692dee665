import type { Routes, Thread } from "../api/types.gen";
import { Failure } from "../ui/Failure";
import { useCall } from "../ui/useLoad";
import { t } from "../words/t";

/**
 * Loads a part of a thread's record, and again after each of its edits.
 * Pending is what to show in its place while it is loading or has failed.
 */
export function useRecord<Name extends keyof Routes>(thread: Thread, name: Name, input: Routes[Name]["in"]) {
  const { value, error, reload } = useCall(name, input, thread.edits);
  const pending = error ? (
    <Failure error={error} onRetry={reload} />
  ) : (
    !value && (
      <p className="note" role="status">
        <span className="glow">{t("Loading…")}</span>
      </p>
    )
  );
  return { value, pending };
}
