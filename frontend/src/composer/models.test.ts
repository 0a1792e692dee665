import { expect, test } from "vitest";
import { modelChoices } from "./models";

const models = [
  { id: "a/small-2", label: "Small Two", window: 1 },
  { id: "a/small", label: "Small", window: 1 },
  { id: "b/large", label: "Large", window: 1 },
];
const ids = (query: string) =>
  modelChoices({ models, plan: ["a/small-2", "a/small"] }, "a/own", query).map(({ id }) => id);

test("the choices are the model in use and the plan", () => {
  expect(ids("")).toEqual(["a/own", "a/small-2", "a/small"]);
});

test("every word must match, and an exact id comes first", () => {
  expect(ids("two SMALL")).toEqual(["a/small-2"]);
  expect(ids("small")).toEqual(["a/small", "a/small-2"]);
});

test("any id can be typed, and a bare one goes to the provider in use", () => {
  expect(ids("b/large")).toEqual(["b/large"]);
  expect(ids("huge")).toEqual(["a/huge"]);
});
