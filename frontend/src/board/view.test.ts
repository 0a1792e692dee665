import { expect, test } from "vitest";
import type { Picture } from "../api/types.gen";
import { fitted, layout, pictureFor, pointOf, zoomed } from "./view";

const top: Picture = { view: "top", sheet: "", title: "Top", x: 100, y: 50, width: 40, height: 20, mirrored: false };
const bottom = { ...top, view: "bottom", mirrored: true };
const sheet = { ...top, view: "schematic", sheet: "/power/" };
const place = { sheet: "", x: 110, y: 55 };

test("the bottom shows a place mirrored", () => {
  expect(pointOf(place, top)).toEqual({ x: 10, y: 5 });
  expect(pointOf(place, bottom)).toEqual({ x: 30, y: 5 });
});

test("a place leads to its own picture, and stays on the side that is shown", () => {
  const pictures = [sheet, top, bottom];
  expect([0, 1, 2].map((shown) => pictureFor(place, pictures, shown))).toEqual([1, 1, 2]);
  expect(pictureFor({ ...place, sheet: "/power/" }, pictures, 2)).toBe(0);
  expect(pictureFor({ ...place, sheet: "/usb/" }, pictures, 0)).toBe(-1);
});

test("zooming holds still what is under the pointer", () => {
  const stage = { width: 600, height: 400 };
  const before = layout(fitted(top), top, stage);
  const after = layout(zoomed(fitted(top), 3, { x: 150, y: -40 }, top, stage), top, stage);
  expect(after.scale).toBeCloseTo(3 * before.scale);
  expect((450 - after.left) / after.scale).toBeCloseTo((450 - before.left) / before.scale);
  expect((160 - after.top) / after.scale).toBeCloseTo((160 - before.top) / before.scale);
});
