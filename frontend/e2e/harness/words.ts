import { existsSync, readdirSync, readFileSync } from "node:fs";

const source = new URL("../../src/", import.meta.url);
const japanese: Record<string, string> = Object.assign(
  {},
  ...readdirSync(source)
    .map((folder) => new URL(`${folder}/ja.json`, source))
    .filter(existsSync)
    .map((file) => JSON.parse(readFileSync(file, "utf8"))),
);

/** Finds how the page words an English text in a locale. */
export function wordsOf(locale: string) {
  return (english: string) => (locale.startsWith("ja") && japanese[english]) || english.replace(/#[a-z]+$/, "");
}
