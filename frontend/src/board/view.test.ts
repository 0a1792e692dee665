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

test("a finding leads to its own sheet or side", () => {
  const from = (message: string, path = "") =>
    [0, 1, 2].map((shown) => pictureFor({ message, at: { ...place, sheet: path } }, [sheet, top, bottom], shown));
  expect(from("Via on F.Cu - B.Cu")).toEqual([1, 1, 2]);
  expect(from("Track on B.Cu")).toEqual([2, 2, 2]);
  expect(from("Pad 1 on F.Cu")).toEqual([1, 1, 1]);
  expect(from("Pin 3", "/power/")).toEqual([0, 0, 0]);
  expect(from("Pin 3", "/usb/")).toEqual([-1, -1, -1]);
});

test("zooming holds still what is under the pointer", () => {
  const stage = { width: 600, height: 400 };
  const before = layout(fitted(top), top, stage);
  const after = layout(zoomed(fitted(top), 3, { x: 150, y: -40 }, top, stage), top, stage);
  expect(after.scale).toBeCloseTo(3 * before.scale);
  expect((450 - after.left) / after.scale).toBeCloseTo((450 - before.left) / before.scale);
  expect((160 - after.top) / after.scale).toBeCloseTo((160 - before.top) / before.scale);
});
