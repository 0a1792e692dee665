import { createElement, Fragment, type ReactNode } from "react";
import { language } from "./language";

// Each folder keeps the Japanese for its own English texts. They stay text until they are needed.
// Importing them later would take a top-level await, with which WebKit can resolve an import() too early.
const catalogues = import.meta.glob<string>("../*/ja.json", { eager: true, query: "?raw", import: "default" });
const entriesOf = (json: string) => Object.entries<string>(JSON.parse(json));
const translations = language === "ja" ? new Map(Object.values(catalogues).flatMap(entriesOf)) : undefined;

let grouped: Intl.NumberFormat | undefined;

/** A count with its thousands marked. The first use of Intl is slow, so small counts avoid it. */
export function whole(count: number): string {
  if (Number.isInteger(count) && Math.abs(count) < 1000) return String(count);
  grouped ??= new Intl.NumberFormat(language);
  return grouped.format(count);
}

/** English may be "one|many", chosen by {count}, and may end in "#sense" to tell two meanings apart. */
function wording(english: string, count: unknown): string {
  const [one = "", many = one] = english.replace(/#[a-z]+$/, "").split("|");
  return translations?.get(english) ?? (count === 1 ? one : many);
}

function fill<Value>(english: string, values: Record<string, Value>): (string | Value | undefined)[] {
  return wording(english, values.count)
    .split(/\{(\w+)\}/)
    .map((part, index) => {
      if (index % 2 === 0) return part;
      const value = values[part];
      return part === "count" && typeof value === "number" ? whole(value) : value;
    });
}

/** A text in the page's language. The first argument must be a string literal, so that the catalogues can be checked. */
export function t(english: string, values: Record<string, string | number> = {}): string {
  return fill(english, values).join("");
}

/** Like t, for a text with elements in it. */
export function tx(english: string, values: Record<string, ReactNode>): ReactNode {
  return createElement(Fragment, null, ...fill(english, values));
}
