import type { Said } from "../api/types.gen";
import { language } from "./language";

let translations = new Map<string, string>();

/** Settles once the texts that Go sends can be worded. If their Japanese cannot be loaded, they are in English. */
export const sayings: Promise<unknown> =
  language === "ja"
    ? import("./sayings").then(({ japanese }) => (translations = japanese), console.error)
    : Promise.resolve();

const separators: Record<string, string> = language === "ja" ? { ", ": "、", "; ": "。", " ": "" } : {};

/** Words a text that Go sent: an id with its values, a list of such, or a string that is not Fanout's to translate. */
export function said(text: Said | undefined): string {
  if (typeof text !== "object") return text ?? "";
  const values = (text.values ?? []).map(said);
  if (text.list) return values.join(separators[text.$say] ?? text.$say);
  const translated = translations.get(text.$say);
  if (translated) return translated.replace(/\{(\d+)\}/g, (_, place: string) => values[Number(place) - 1] ?? "");
  return text.$say.replace(/%[-+# 0-9.]*[a-zA-Z%]/g, (verb) => (verb === "%%" ? "%" : (values.shift() ?? "")));
}
