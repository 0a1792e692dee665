import { expect, test } from "vitest";
import { baseName, duration, sentence, totalCost } from "./format";

const used = (costUsd: number | null, inputTokens = 10) => ({
  inputTokens,
  outputTokens: 0,
  costUsd,
  millis: 0,
  context: 0,
  window: 0,
});

test("an unknown price never counts as zero", () => {
  expect(totalCost([used(0.3), used(0.12)])).toBe("$0.42");
  expect(totalCost([used(0.3), used(null)])).toBe("$0.30 + unknown");
  expect(totalCost([used(null)])).toBe("Cost unknown");
  expect(totalCost([used(0.001)])).toBe("<$0.01");
});

test("a thread that has used nothing has no say in the cost", () => {
  expect(totalCost([used(0.3), used(null, 0)])).toBe("$0.30");
  expect(totalCost([used(null, 0)])).toBe("");
});

test("durations carry over into the next unit", () => {
  expect([200, 48_000, 59_700, 3_720_000].map(duration)).toEqual(["<1 s", "48 s", "1 min 0 s", "1 h 2 min"]);
});

test("a folder's name is found on any system", () => {
  expect(["/home/a/board/", "C:\\work\\board", "/"].map(baseName)).toEqual(["board", "board", "/"]);
});

test("a message is capitalised, but a file name at its start is not", () => {
  expect(["the text is empty", "power.zen is missing"].map(sentence)).toEqual([
    "The text is empty",
    "power.zen is missing",
  ]);
});
