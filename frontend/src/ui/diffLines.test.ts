import { expect, test } from "vitest";
import { parseDiff } from "./diffLines";

const read = (diff: string) => parseDiff(diff).map(({ kind, number, text }) => [kind, number, text]);

test("lines are numbered by their hunk, with a gap between hunks", () => {
  expect(read("--- a/x\n+++ b/x\n@@ -3,2 +3,2 @@\n keep\n-old\n+new\n@@ -20 +21 @@\n-a\n+b\n")).toEqual([
    ["context", 3, "keep"],
    ["removed", 4, "old"],
    ["added", 4, "new"],
    ["gap", undefined, ""],
    ["removed", 20, "a"],
    ["added", 21, "b"],
  ]);
});

test("a changed line that looks like a file header is still shown", () => {
  expect(read("@@ -1 +1 @@\r\n--- a VHDL comment\r\n+++ i;\r\n")).toEqual([
    ["removed", 1, "-- a VHDL comment"],
    ["added", 1, "++ i;"],
  ]);
});

test("remarks are kept as notes", () => {
  expect(read("Binary files differ\n")).toEqual([["note", undefined, "Binary files differ"]]);
  expect(read("@@ -0,0 +1 @@\n+a\n\\ No newline at end of file\n")[1]?.[2]).toBe("No newline at end of file");
});
