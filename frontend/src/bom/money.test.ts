import { expect, test } from "vitest";
import { money, moneyKey } from "./money";

test("an amount keeps every digit", () => {
  expect(money("9007199254740993.10", "USD")).toBe("$9,007,199,254,740,993.10");
  expect(money("0.001100", "EUR")).toBe("€0.001100");
  expect(money("12500", "JPY")).toBe("12,500 JPY");
});

test("amounts sort by size, not by their text", () => {
  const sorted = ["10", "0.5", "9.99", "0.45"].sort((a, b) => moneyKey(a, "USD").localeCompare(moneyKey(b, "USD")));
  expect(sorted).toEqual(["0.45", "0.5", "9.99", "10"]);
});
