import { expect, test } from "vitest";
import { ImeGuard } from "./ime";

const enter = (timeStamp: number, keyCode: number, isComposing = false) => ({ timeStamp, keyCode, isComposing });

test("in Chromium the confirming Enter comes during the composition, and the next one sends", () => {
  const guard = new ImeGuard();
  expect(guard.owns(enter(0, 229, true))).toBe(true);
  guard.compositionEnded(1);
  expect(guard.owns(enter(100, 13))).toBe(false);
});

test("in WebKit it comes just after, and only that one is swallowed", () => {
  const guard = new ImeGuard();
  guard.compositionEnded(1000);
  expect(guard.owns(enter(1005, 229))).toBe(true);
  expect(guard.owns(enter(1200, 229))).toBe(false);
});

test("an Enter long after a composition, or with none, sends", () => {
  const guard = new ImeGuard();
  expect(guard.owns(enter(10, 229))).toBe(false);
  guard.compositionEnded(1000);
  expect(guard.owns(enter(1500, 229))).toBe(false);
});
