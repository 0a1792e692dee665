import { CircleCheck, CircleDashed, CircleX, RotateCw } from "lucide-react";
import type { Check, CheckStatus } from "../api/types.gen";
import { Findings, type Locator } from "../panel/Findings";
import { Blank, Disclosure, Notes, Waiting } from "../panel/pieces";
import { tally } from "../panel/rules";
import { Button } from "../ui/controls";
import { clock } from "../ui/format";
import { said } from "../words/said";
import { t } from "../words/t";

const looks = {
  failed: { word: t("Failed#check"), tone: "red", Icon: CircleX },
  "not-checked": { word: t("Not checked"), tone: "unchecked", Icon: CircleDashed },
  passed: { word: t("Passed"), tone: "green", Icon: CircleCheck },
} satisfies Record<CheckStatus, unknown>;

interface Props {
  result: { checks: Check[]; at: number } | undefined;
  error: { message: string } | undefined;
  running: boolean;
  locator: Locator;
  onRun: () => void;
}

const isWarned = ({ status, findings }: Check) => status === "passed" && findings.some((finding) => !finding.waived);

function verdict(checks: Check[]): string {
  const outcomes = checks.map((check) => (isWarned(check) ? "warned" : check.status));
  const counted = (outcome: (typeof outcomes)[number], words: (count: number) => string) => {
    const count = outcomes.filter((each) => each === outcome).length;
    return count > 0 ? [words(count)] : [];
  };
  return [
    ...counted("failed", (count) => t("{count} failed", { count })),
    ...counted("not-checked", (count) => t("{count} not checked", { count })),
    ...counted("warned", (count) => t("{count} with warnings", { count })),
    ...counted("passed", (count) => t("{count} passed", { count })),
  ].join(" · ");
}

function when(checks: Check[], at: number): string {
  const ran = checks.some((check) => check.status !== "not-checked");
  return ran ? t("Ran at {time} on saved files", { time: clock(at) }) : t("Tried at {time}", { time: clock(at) });
}

export function Checks({ result, error, running, locator, onRun }: Props) {
  // Results from before must not pass for those of the run under way.
  const done = running ? undefined : result;
  return (
    <section className="checks" aria-label={t("Checks")}>
      <div className="checks-head">
        <div>
          <h2>{done ? verdict(done.checks) : t("Checks")}</h2>
          <p className="note">{done ? when(done.checks, done.at) : running ? t("Running") : t("Not checked")}</p>
        </div>
        <Button aria-disabled={running} onClick={running ? undefined : onRun}>
          <RotateCw />
          {t("Run again")}
        </Button>
      </div>
      <div className="checks-list">
        {running && <Waiting>{t("Checking the design…")}</Waiting>}
        {!running && error && <Blank title={t("The checks could not run")} error={error} />}
        {done?.checks.map((check, index) => (
          <CheckRow
            key={check.board + check.name}
            check={check}
            repeats={said(check.reason) === said(done.checks[index - 1]?.reason ?? "")}
            locator={locator}
          />
        ))}
      </div>
    </section>
  );
}

function CheckRow({ check, repeats, locator }: { check: Check; repeats: boolean; locator: Locator }) {
  const { title, status, reason, findings, notes, source } = check;
  const { word, tone, Icon } = looks[status];
  const warned = isWarned(check);
  const counts = [tally(findings), notes.length > 0 && t("{count} note|{count} notes", { count: notes.length })]
    .filter(Boolean)
    .join(" · ");
  return (
    <Disclosure
      className="band check"
      summary={
        <>
          <Icon className={warned ? "amber" : tone} />
          <span className="check-name">
            {said(title)} <small className="muted">{counts || (status === "passed" && t("No findings"))}</small>
          </span>{" "}
          <span className={`chip ${warned ? "amber" : tone}`}>{warned ? t("Passed with warnings") : word}</span>
        </>
      }
      always={reason && <Notes notes={[repeats ? t("For the same reason.") : said(reason)]} />}
    >
      <Findings findings={findings} locator={locator} />
      <Notes notes={notes.map(said)} />
      <p className="note">{source ? t("Source: {source}", { source: said(source) }) : t("Nothing was run.")}</p>
    </Disclosure>
  );
}
