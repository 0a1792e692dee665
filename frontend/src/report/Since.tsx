import type { Stale } from "../api/types.gen";
import { Gists, isDesign, WorkingOut } from "../changes/Gists";
import { useWorkedOut } from "../changes/useWorkedOut";
import { Disclosure } from "../panel/pieces";
import { Diff } from "../ui/Diff";
import { Failure } from "../ui/Failure";
import { useCall } from "../ui/useLoad";
import { said } from "../words/said";
import { t, tx } from "../words/t";

interface Props {
  thread: string;
  stale: Stale;
}

/** What has changed in the designs under a stale report. */
export function Since({ thread, stale }: Props) {
  const designs = stale.files.filter(isDesign);
  const { value, error, retry } = useWorkedOut(
    "since",
    { thread, index: stale.index },
    stale.stamp,
    designs.length > 0,
  );
  if (designs.length === 0) return null;
  return (
    <div className="since">
      <Failure error={error} onRetry={retry} />
      {value ? <Gists gists={value} /> : !error && <WorkingOut />}
      {designs.map((path) => (
        <Disclosure
          key={path}
          className="text-diff"
          summary={<span>{tx("Text diff of {file}", { file: <code>{path}</code> })}</span>}
        >
          <TextDiff thread={thread} stale={stale} path={path} />
        </Disclosure>
      ))}
    </div>
  );
}

function TextDiff({ thread, stale, path }: Props & { path: string }) {
  const { value, error } = useCall("diffSince", { thread, index: stale.index, path }, stale.stamp);
  if (error) return <Failure error={error} />;
  return value === undefined ? <p className="note">{t("Loading…")}</p> : <Diff diff={said(value)} />;
}
