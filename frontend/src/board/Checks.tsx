import { CircleCheck, CircleDashed, CircleX, RotateCw } from "lucide-react";
import type { Check, CheckStatus } from "../api/types.gen";
import { Findings, type Locator } from "../panel/Findings";
import { Blank, Disclosure, Notes, Waiting } from "../panel/pieces";
import { tally } from "../panel/rules";
import { clock, plural } from "../ui/format";

const titles: Record<string, string> = {
  erc: "ERC",
  drc: "DRC",
  dfm: "DFM",
  parity: "Schematic parity",
  manufacturing: "Manufacturing files",
  zener: "Zener build",
  bom: "BOM",
};

const looks = {
  failed: { word: "Failed", tone: "red", Icon: CircleX },
  "not-checked": { word: "Not checked", tone: "unchecked", Icon: CircleDashed },
  passed: { word: "Passed", tone: "green", Icon: CircleCheck },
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
  const words = checks.map((check) => (isWarned(check) ? "with warnings" : looks[check.status].word.toLowerCase()));
  return ["failed", "not checked", "with warnings", "passed"]
    .flatMap((word) => {
      const count = words.filter((each) => each === word).length;
      return count > 0 ? `${count} ${word}` : [];
    })
    .join(" · ");
}

function when(checks: Check[], at: number): string {
  const ran = checks.some((check) => check.status !== "not-checked");
  return ran ? `Ran at ${clock(at)} on saved files` : `Tried at ${clock(at)}`;
}

export function Checks({ result, error, running, locator, onRun }: Props) {
  // Results from before must not pass for those of the run under way.
  const done = running ? undefined : result;
  return (
    <section className="checks" aria-label="Checks">
      <div className="checks-head">
        <div>
          <h2>{done ? verdict(done.checks) : "Checks"}</h2>
          <p className="note">{done ? when(done.checks, done.at) : running ? "Running" : "Not checked"}</p>
        </div>
        <button type="button" className="button" aria-disabled={running} onClick={running ? undefined : onRun}>
          <RotateCw />
          Run again
        </button>
      </div>
      <div className="checks-list">
        {running && <Waiting>Checking the design…</Waiting>}
        {!running && error && <Blank title="The checks could not run" error={error} />}
        {done?.checks.map((check, index) => (
          <CheckRow
            key={check.board + check.name}
            check={check}
            repeats={check.reason === done.checks[index - 1]?.reason}
            locator={locator}
          />
        ))}
      </div>
    </section>
  );
}

function CheckRow({ check, repeats, locator }: { check: Check; repeats: boolean; locator: Locator }) {
  const { name, status, reason, findings, notes, source } = check;
  const { word, tone, Icon } = looks[status];
  const warned = isWarned(check);
  const counts = [tally(findings), notes.length > 0 && plural(notes.length, "note")].filter(Boolean).join(" · ");
  return (
    <Disclosure
      className="band check"
      summary={
        <>
          <Icon className={warned ? "amber" : tone} />
          <span className="check-name">
            {titles[name] ?? name} <small className="muted">{counts || (status === "passed" && "No findings")}</small>
          </span>{" "}
          <span className={`chip ${warned ? "amber" : tone}`}>{warned ? "Passed with warnings" : word}</span>
        </>
      }
      always={reason && <Notes notes={[repeats ? "For the same reason." : reason]} />}
    >
      <Findings findings={findings} locator={locator} />
      <Notes notes={notes} />
      <p className="note">{source ? `Source: ${source}` : "Nothing was run."}</p>
    </Disclosure>
  );
}
