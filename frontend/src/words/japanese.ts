import calls from "./calls.ja.json";
import sayings from "./sayings.ja.json";
import type { Catalogue } from "./t";

// Each folder keeps the Japanese for its own English texts.
const catalogues = import.meta.glob<Catalogue>("../*/ja.json", { eager: true, import: "default" });
export const translations = new Map(Object.values(catalogues).flatMap((each) => Object.entries(each)));

// In a template, {n} stands for a number, {~x} for a further text of Fanout's, and any other {x} for a name.
const place = /\{(~?\w)\}/g;

function compile(catalogue: Catalogue) {
  return Object.entries(catalogue)
    .sort(([a], [b]) => b.length - a.length)
    .map(([english, japanese]) => {
      const parts = english.split(place);
      const source = parts.map((part, i) =>
        i % 2 === 0 ? part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&") : part === "n" ? "([\\d.,]+)" : "(.*?)",
      );
      return { pattern: new RegExp(`^${source.join("")}$`, "s"), names: parts.filter((_, i) => i % 2 === 1), japanese };
    });
}

let templates: Record<"sayings" | "calls", ReturnType<typeof compile>> | undefined;

function fill(english: string, kind: "sayings" | "calls"): string | undefined {
  templates ??= { sayings: compile(sayings), calls: compile(calls) };
  for (const { pattern, names, japanese } of templates[kind]) {
    const values = pattern.exec(english)?.slice(1);
    if (!values) continue;
    return japanese.replace(place, (_, name: string) => {
      const value = values[names.indexOf(name)] ?? "";
      return name.startsWith("~") ? inJapanese(value) : value;
    });
  }
  return undefined;
}

/** A text with no template stays as it is. */
export function inJapanese(english: string): string {
  const whole = fill(english, "sayings") ?? fill(english, "calls");
  const phrases = english.split(", ").map((phrase) => fill(phrase.charAt(0).toLowerCase() + phrase.slice(1), "calls"));
  return phrases.every(Boolean) && (phrases.length > 1 || !whole) ? phrases.join("、") : (whole ?? english);
}
