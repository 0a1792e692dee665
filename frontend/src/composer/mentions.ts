import type { HelperType } from "../api/types.gen";
import { fold } from "../ui/format";
import { said } from "../words/said";

/** The @word that ends at the caret. */
export interface Mention {
  start: number;
  end: number;
  query: string;
  /** Only a type at the very start of a message starts a helper. */
  leading: boolean;
}

export type Completion = { kind: "type"; name: string; type: HelperType } | { kind: "file"; name: string };

const most = 8;

export function mentionAt(text: string, caret: number): Mention | undefined {
  // Japanese puts no space before it, but an address such as a@b.c is no mention.
  const found = /(?<![\w@])[@＠]([^\s@＠]{0,200})$/.exec(text.slice(0, caret));
  if (!found) return undefined;
  return { start: found.index, end: caret, query: found[1] ?? "", leading: text.slice(0, found.index).trim() === "" };
}

/** Lower is better: the name's start, a part of the name, a part of the path, then its letters in order. */
function rank(path: string, query: string): number | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (name.startsWith(query)) return 0;
  if (name.includes(query)) return 1;
  if (path.includes(query)) return 2;
  // "50 mA @3.3V" is a condition, and Enter must send it rather than complete it.
  if (/^[-+]?\d/.test(query)) return undefined;
  let at = 0;
  for (const letter of query) {
    at = path.indexOf(letter, at) + 1;
    if (at === 0) return undefined;
  }
  return 3;
}

export function completions(query: string, types: HelperType[], files: Iterable<string>): Completion[] {
  const wanted = fold(query);
  const found: Completion[] = types
    .filter((type) => type.name.includes(wanted) || fold(said(type.label)).includes(wanted))
    .map((type) => ({ kind: "type", name: type.name, type }));
  const ranked: string[][] = [[], [], [], []];
  for (const file of files) {
    const peers = ranked[rank(fold(file), wanted) ?? -1];
    if (peers && peers.length < most) peers.push(file);
    if (ranked[0]?.length === most) break;
  }
  return [
    ...found,
    ...ranked
      .flat()
      .slice(0, most)
      .map((name): Completion => ({ kind: "file", name })),
  ];
}

/** The text with the mention completed, and where the caret goes. */
export function complete(text: string, { start, end }: Mention, name: string): { text: string; caret: number } {
  const head = `${text.slice(0, start)}@${/\s/.test(name) ? `"${name}"` : name} `;
  return { text: head + text.slice(end).replace(/^ /, ""), caret: head.length };
}
