import { describe, expect, test } from "vitest";
import { t } from "./t";

const sources = import.meta.glob<string>(["../*/**/*.{ts,tsx}", "!**/*.test.*", "!../words/*"], {
  eager: true,
  query: "?raw",
  import: "default",
});
const catalogues = import.meta.glob<Record<string, string>>("../*/ja.json", { eager: true, import: "default" });

const folderOf = (path: string) => path.split("/")[1];
const places = (text: string) => [...new Set(text.match(/\{\w+\}/g))].sort();

describe.each([...new Set(Object.keys(sources).map(folderOf))])("the folder %s", (folder) => {
  const code = Object.entries(sources)
    .flatMap(([path, text]) => (folderOf(path) === folder ? [text] : []))
    .join("\n");
  const japanese = catalogues[`../${folder}/ja.json`] ?? {};

  test("has Japanese for exactly the texts that it uses", () => {
    const used = [...code.matchAll(/\btx?\(\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)')/g)].map(
      ([, double, single]) => single ?? JSON.parse(`"${double}"`),
    );
    expect(Object.keys(japanese).sort()).toEqual([...new Set(used)].sort());
    expect(code.match(/\btx?\(\s*[^\s"'].*/g)).toBeNull();
  });

  test("keeps each text's places", () => {
    for (const [english, text] of Object.entries(japanese)) expect(places(text), english).toEqual(places(english));
  });
});

test("one English text has one translation", () => {
  const all = Object.values(catalogues).flatMap((each) => Object.entries(each));
  const last = new Map(all);
  expect(all.filter(([english, text]) => last.get(english) !== text)).toEqual([]);
});

test("English chooses by the count, drops the sense, and leaves values as they are", () => {
  expect(t("{count} file|{count} files", { count: 1 })).toBe("1 file");
  expect(t("{count} file|{count} files", { count: 2000 })).toBe("2,000 files");
  expect(t("Open {name}#verb", { name: "a|{count}" })).toBe("Open a|{count}");
});
