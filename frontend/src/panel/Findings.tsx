import { BellOff, CircleX, Crosshair, TriangleAlert } from "lucide-react";
import { useMemo, useState } from "react";
import type { Finding } from "../api/types.gen";
import { whole } from "../ui/format";
import { said } from "../words/said";
import { t } from "../words/t";
import { Disclosure, Words } from "./pieces";
import { byRule, ruleName, tones } from "./rules";

/** How findings are shown on a picture. */
export interface Locator {
  marked: Finding | undefined;
  canShow: (finding: Finding) => boolean;
  show: (finding: Finding) => void;
}

const pageSize = 25;
const icons = {
  error: <CircleX className="red" role="img" aria-hidden={false} aria-label={t("Error:")} />,
  warning: <TriangleAlert className="amber" role="img" aria-hidden={false} aria-label={t("Warning:")} />,
  waived: <BellOff className="muted" role="img" aria-hidden={false} aria-label={t("Waived:")} />,
};

export function Findings({ findings, locator }: { findings: Finding[]; locator?: Locator }) {
  const groups = useMemo(() => byRule(findings), [findings]);
  return groups.map((group, index) => (
    <div key={group.level + group.rule}>
      {group.level === "waived" && groups[index - 1]?.level !== "waived" && (
        <p className="waived">{t("Waived in the design")}</p>
      )}
      <Disclosure
        className="rule"
        startOpen={groups.length === 1 && group.level !== "waived"}
        summary={
          <>
            {icons[group.level]}
            <span className="clip">{ruleName(group.rule)}</span>{" "}
            <span className={`chip ${tones[group.level]}`}>{whole(group.findings.length)}</span>
          </>
        }
      >
        <Instances findings={group.findings} locator={locator} />
      </Disclosure>
    </div>
  ));
}

function Instances({ findings, locator }: { findings: Finding[]; locator: Locator | undefined }) {
  const [count, setCount] = useState(pageSize);
  return (
    <ul className="plain-list">
      {findings.slice(0, count).map((finding, index) => (
        <li key={index}>
          {locator?.canShow(finding) ? (
            <button
              type="button"
              className="finding"
              aria-current={finding === locator.marked}
              onClick={() => locator.show(finding)}
            >
              <Text finding={finding} />
              <Crosshair />
            </button>
          ) : (
            <div className="finding">
              <Text finding={finding} />
            </div>
          )}
        </li>
      ))}
      {findings.length > count && (
        <li className="finding">
          <button type="button" className="link" onClick={() => setCount(count * 4)}>
            {t("Show more ({count} left)", { count: findings.length - count })}
          </button>
        </li>
      )}
    </ul>
  );
}

function Text({ finding: { message, at } }: { finding: Finding }) {
  return (
    <span>
      <Words text={said(message)} />{" "}
      {at && (
        <small>
          {at.sheet === "/" ? t("Root sheet") : at.sheet || t("Board")} · {at.x.toFixed(2)}, {at.y.toFixed(2)} mm
        </small>
      )}
    </span>
  );
}
