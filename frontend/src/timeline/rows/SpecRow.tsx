import { FileText, Network } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { call, newKey } from "../../api/client";
import { show, useStore } from "../../store/store";
import { offerStart } from "../../tiers/state";
import { Button } from "../../ui/controls";
import { Failure } from "../../ui/Failure";
import { useAction } from "../../ui/useAction";
import { t } from "../../words/t";
import { isTreeFile } from "../Spec";
import type { RowProps } from "./props";

export function SpecRow({ thread, row }: RowProps) {
  const path = row.spec ?? "";
  if (!isTreeFile(path)) return <WrittenSpec thread={thread} path={path} />;
  return (
    <div className="card">
      <Written icon={<Network />} title={t("Task tree written")} path={path}>
        <Button look="primary" onClick={() => offerStart(path)}>
          {t("Start tree")}
        </Button>
      </Written>
    </div>
  );
}

function WrittenSpec({ thread, path }: { thread: string; path: string }) {
  const main = useStore(({ threads }) => !threads[thread]?.parent && !threads[thread]?.tier);
  const implementing = useStore(({ threads }) => threads[thread]?.spec === path && threads[thread].mode !== "plan");
  const { run, busy, error } = useAction();
  // A key lasts until its request has been answered, so that trying again sends one message.
  const keys = useRef<{ implement?: string; tree?: string }>({});
  const implement = async () => {
    keys.current.implement ??= newKey();
    await call("implement", { thread, path, key: keys.current.implement });
    keys.current = {};
  };
  const writeTree = async () => {
    keys.current.tree ??= newKey();
    const key = keys.current.tree;
    const text = t("Write the task tree of the spec {path} as {file}", {
      path,
      file: `${path.replace(/\.md$/i, "")}.toml`,
    });
    await call("configure", { thread, changes: { mode: "plan" } });
    await call("send", { thread, text, key });
    keys.current = {};
  };
  return (
    <div className="card">
      <Written icon={<FileText />} title={t("Spec written")} path={path}>
        {main && (
          <Button disabled={busy} onClick={() => run(writeTree)}>
            {t("Write a task tree")}
          </Button>
        )}
        {main && !implementing && (
          <Button look="primary" disabled={busy} onClick={() => run(implement)}>
            {t("Implement")}
          </Button>
        )}
      </Written>
      <Failure error={error} />
    </div>
  );
}

function Written({
  icon,
  title,
  path,
  children,
}: {
  icon: ReactNode;
  title: string;
  path: string;
  children: ReactNode;
}) {
  return (
    <div className="card-split">
      <span className="card-tile">{icon}</span>
      <div className="card-split-text">
        <b>{title}</b>
        <code className="muted clip">{path}</code>
      </div>
      <div className="buttons">
        <Button onClick={() => show({ kind: "spec", path })}>{t("View")}</Button>
        {children}
      </div>
    </div>
  );
}
