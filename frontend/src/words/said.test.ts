import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inJapanese } from "./japanese";
import sayings from "./sayings.ja.json";

test.each([
  ["Reading a (1), b.c…", "a (1), b.c を読んでいます…"],
  ["Reading the serial monitor…", "シリアルモニターを読んでいます…"],
  ["Read 3 files, searched once, 1 step denied", "3 件のファイルを読み取り、1 回検索、1 件を拒否"],
  ["Ran 1 command", "1 件のコマンドを実行"],
  [
    "Acme is overloaded or has a fault. It said: $& {a} Fanout tried 6 times.",
    "Acme が混雑しているか、障害が起きています。応答: $& {a}6 回試しました。",
  ],
  ["Read the manual, then ask", "Read the manual, then ask"],
  ["", ""],
])("%s", (english, japanese) => expect(inJapanese(english)).toBe(japanese));

test("each saying is still one that Fanout says", () => {
  const source = ["../helpers", "../app/internal"]
    .flatMap((dir) => readdirSync(dir, { recursive: true, encoding: "utf8" }).map((name) => join(dir, name)))
    .filter((path) => /(?<!_test)\.go$|builtin.*\.md$/.test(path))
    .map((path) => readFileSync(path, "utf8").replaceAll('\\"', '"'))
    .join("\n");
  const pieces = Object.keys(sayings).flatMap((english) => english.split(/\{~?\w\}/));
  expect(pieces.filter((piece) => !source.includes(piece))).toEqual([]);
});
