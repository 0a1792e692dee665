import type { Finding } from "../api/types.gen";
import { bomRules } from "../bom/ruleNames";
import { t } from "../words/t";

const levels = ["error", "warning", "waived"] as const;

export type Level = (typeof levels)[number];

export interface Group {
  level: Level;
  rule: string;
  findings: Finding[];
}

export const tones = { error: "red", warning: "amber", waived: "" } as const;

export const levelOf = (finding: Finding): Level => (finding.waived ? "waived" : finding.severity);

/** Groups findings by rule: errors, then warnings, then what is waived. */
export function byRule(findings: Finding[]): Group[] {
  return levels.flatMap((level) => {
    const groups = new Map<string, Group>();
    for (const finding of findings) {
      if (levelOf(finding) !== level) continue;
      const group = groups.get(finding.rule) ?? { level, rule: finding.rule, findings: [] };
      group.findings.push(finding);
      groups.set(finding.rule, group);
    }
    return [...groups.values()].sort((a, b) => a.rule.localeCompare(b.rule));
  });
}

/** "2 errors · 1 waived"; empty if there are no findings. */
export function tally(findings: Finding[]): string {
  return levels
    .flatMap((level) => {
      const count = findings.filter((finding) => levelOf(finding) === level).length;
      if (count === 0) return [];
      if (level === "error") return t("{count} error|{count} errors", { count });
      if (level === "warning") return t("{count} warning|{count} warnings", { count });
      return t("{count} waived", { count });
    })
    .join(" · ");
}

export function ruleName(rule: string): string {
  const words = rule.replace(/[_-]+/g, " ").replace(/\b(mpn|dnp|lcsc|bom|pth|npth)\b/g, (word) => word.toUpperCase());
  return bomRules[rule] ?? words.charAt(0).toUpperCase() + words.slice(1);
}
