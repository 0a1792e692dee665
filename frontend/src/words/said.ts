import { inJapanese } from "./japanese";
import { language } from "./language";

/** Words a text that came from Fanout itself, such as an activity line or an error, in the page's language. */
export function said(english: string): string {
  return language === "ja" && english.length < 4000 ? inJapanese(english) : english;
}
