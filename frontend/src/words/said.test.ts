import { afterEach, expect, test, vi } from "vitest";

async function saidIn(language: string) {
  vi.resetModules();
  vi.doMock("./language", () => ({ language }));
  const { said, sayings } = await import("./said");
  await sayings;
  return said;
}

afterEach(() => vi.doUnmock("./language"));

const count = ($say: string, n: number) => ({ $say, values: [String(n)] });
const summary = {
  $say: ", ",
  list: true,
  values: [count("read %d files", 3), { $say: "searched once" }, count("%d step denied", 1)],
};

test.each([
  [{ $say: "Reading %s…", values: ["a (1), b.c"] }, "a (1), b.c を読んでいます…"],
  [{ $say: "Reading the serial monitor…" }, "シリアルモニターを読んでいます…"],
  [summary, "3 件のファイルを読み取り、1 回検索、1 件を拒否"],
  [count("ran %d command", 1), "1 件のコマンドを実行"],
  [{ $say: "Reading %s…", values: ["$& {1}"] }, "$& {1} を読んでいます…"],
  [{ $say: "a wording of an earlier release, %d%%", values: ["5"] }, "a wording of an earlier release, 5%"],
  ["Read the manual, then ask", "Read the manual, then ask"],
  ["Reading the serial monitor…", "Reading the serial monitor…"],
  ["", ""],
])("%j in Japanese", async (text, japanese) => expect((await saidIn("ja"))(text)).toBe(japanese));

test("English needs no catalogue", async () => {
  const said = await saidIn("en");
  expect(said(summary)).toBe("read 3 files, searched once, 1 step denied");
  expect(said({ $say: "%s: %v", values: ["%s", { $say: "permission denied" }] })).toBe("%s: permission denied");
});
