import { japanese } from "./t";

/** Words a text that came from Fanout itself, such as an activity line or an error, in the page's language. */
export function said(english: string): string {
  return japanese && english.length < 4000 ? japanese.inJapanese(english) : english;
}
