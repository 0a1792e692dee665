import { expect, test } from "vitest";
import { badgeOf } from "./pattern";

const draw = (type: string) =>
  badgeOf(type)
    .dots.map((on) => (on ? "#" : "."))
    .join("");
const builtIn = ["reviewer", "component-research", "sourcing-bom", "general-purpose"].map(draw);
const custom = Array.from({ length: 500 }, (_, i) => draw(`type-${i}`));

test("the built-in types have four different patterns of 25 dots", () => {
  expect(new Set(builtIn).size).toBe(4);
  expect(builtIn.map((dots) => dots.length)).toEqual([25, 25, 25, 25]);
});

test("a custom type keeps its pattern from release to release", () => {
  expect(draw("firmware-check")).toMatchInlineSnapshot(`"##.##.#.#.#...##.#.#.#.#."`);
});

test("custom patterns are symmetric and far from every built-in one", () => {
  for (const dots of custom) {
    for (const line of dots.match(/.{5}/g) ?? []) expect([...line].reverse().join("")).toBe(line);
    for (const other of builtIn) expect([...dots].filter((dot, i) => dot !== other[i]).length).toBeGreaterThan(5);
  }
});

test("similar names seldom share a pattern", () => {
  expect(new Set(custom).size).toBeGreaterThan(470);
});
