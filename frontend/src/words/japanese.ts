import calls from "./calls.ja.json?raw";
import sayings from "./sayings.ja.json?raw";

// Each folder keeps the Japanese for its own English texts. They stay text until they are needed.
// Importing them later would take a top-level await, with which WebKit can resolve an import() too early.
const catalogues = import.meta.glob<string>("../*/ja.json", { eager: true, query: "?raw", import: "default" });
const entriesOf = (json: string) => Object.entries<string>(JSON.parse(json));

export const readTranslations = () => new Map(Object.values(catalogues).flatMap(entriesOf));

// In a template, {n} stands for a number, {~x} for a further text of Fanout's, and any other {x} for a name.
const place = /\{(~?\w)\}/g;

function compile(catalogue: string) {
  return entriesOf(catalogue)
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
