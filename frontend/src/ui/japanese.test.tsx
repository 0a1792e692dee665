import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { clock, duration, sentence, sentences, tokens } from "./format";
import { Paths } from "./Paths";

vi.mock("../words/language", () => ({ language: "ja" }));

test("numbers, durations and dates are Japanese", () => {
  expect(tokens(12_345)).toBe("1.2万");
  expect([400, 61_000, 3_720_000].map(duration)).toEqual(["1秒未満", "1分1秒", "1時間2分"]);
  expect(clock(new Date(2026, 2, 4, 15, 7).getTime(), 0)).toBe("2026年3月4日 15:07");
});

test("lists are Japanese", () => {
  const text = (...paths: string[]) => renderToStaticMarkup(<Paths paths={paths} most={2} />).replace(/<.*?>/g, "");
  expect(text("a", "b")).toBe("a と b");
  expect(text("a", "b", "c")).toBe("a、b、c");
  expect(text("a", "b", "c", "d")).toBe("a、b ほか 2 件");
});

test("a Japanese sentence keeps its case and needs no space after it", () => {
  expect(sentence("git が見つかりません。")).toBe("git が見つかりません。");
  expect(sentences("止まりました。", "Left in English.", "以上です。")).toBe(
    "止まりました。Left in English. 以上です。",
  );
});
