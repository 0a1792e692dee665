import { expect, test } from "vitest";
import type { Finding, Severity } from "../api/types.gen";
import { byRule, tally } from "./rules";

const found = (severity: Severity, rule: string, waived = false): Finding => ({
  severity,
  rule,
  waived,
  message: "",
  refs: [],
});

test("errors come first, and what is waived is kept apart", () => {
  const findings = [
    found("error", "short", true),
    found("warning", "silk"),
    found("error", "short"),
    found("error", "short"),
  ];
  expect(byRule(findings).map((group) => [group.level, group.rule, group.findings.length])).toEqual([
    ["error", "short", 2],
    ["warning", "silk", 1],
    ["waived", "short", 1],
  ]);
  expect(tally(findings)).toBe("2 errors · 1 warning · 1 waived");
});
