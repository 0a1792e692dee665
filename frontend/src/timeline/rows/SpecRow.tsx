import { FileText } from "lucide-react";
import { useRef } from "react";
import { call, newKey } from "../../api/client";
import { show, useStore } from "../../store/store";
import { Failure } from "../../ui/Failure";
import { useAction } from "../../ui/useAction";
import type { RowProps } from "./props";

export function SpecRow({ thread, row }: RowProps) {
  const path = row.spec ?? "";
  const offered = useStore(({ threads }) => {
    const owner = threads[thread];
    return !owner?.parent && (owner?.spec !== path || owner.mode === "plan");
  });
  const { run, busy, error } = useAction();
  const key = useRef<string>(null);
  const implement = async () => {
    key.current ??= newKey();
    await call("implement", { thread, path, key: key.current });
    key.current = null;
  };
  return (
    <div className="card">
      <div className="card-split">
        <span className="card-tile">
          <FileText />
        </span>
        <div className="card-split-text">
          <b>Spec written</b>
          <code className="muted clip">{path}</code>
        </div>
        <button type="button" className="button" onClick={() => show({ kind: "spec", path })}>
          View
        </button>
        {offered && (
          <button type="button" className="button primary" disabled={busy} onClick={() => run(implement)}>
            Implement
          </button>
        )}
      </div>
      <Failure error={error} />
    </div>
  );
}
