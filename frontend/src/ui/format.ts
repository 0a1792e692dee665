import type { Usage } from "../api/types.gen";
import { language } from "../words/language";
import { t } from "../words/t";

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? "<$0.01" : `$${amount.toFixed(2)}`;
}

/** Marks a figure that is assumed from the model's family. */
export function about(figure: string, estimated = false): string {
  return estimated ? `≈${figure}` : figure;
}

/** The cost of several threads; empty before anything is used. An unknown price never counts as zero. */
export function totalCost(usages: Usage[], unknown = t("Cost unknown")): string {
  const used = usages.filter((usage) => usage.inputTokens + usage.outputTokens > 0);
  if (used.length === 0) return "";
  const known = used.reduce((sum, usage) => sum + (usage.costUsd ?? 0), 0);
  const estimated = used.some((usage) => usage.estimated);
  const amount = about(dollars(known), estimated);
  if (used.every((usage) => usage.costUsd !== null)) return amount;
  return known > 0 ? t("{amount} + unknown", { amount }) : unknown;
}

export function duration(millis: number): string {
  const seconds = Math.round(millis / 1000);
  if (seconds < 1) return t("<1 s");
  if (seconds < 60) return t("{seconds} s", { seconds });
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return t("{minutes} min {seconds} s", { minutes, seconds: seconds % 60 });
  return t("{hours} h {minutes} min", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

// The first use of Intl is slow, so each format is made when it is first needed.
function lazy<Format>(make: () => Format): () => Format {
  let made: Format | undefined;
  return () => (made ??= make());
}

const compact = lazy(() => new Intl.NumberFormat(language, { notation: "compact", maximumFractionDigits: 1 }));

export function tokens(count: number): string {
  return compact().format(count);
}

export { whole } from "../words/t";

const calendar = language === "en" ? "en-GB" : language;
const timeOfDay = lazy(() => new Intl.DateTimeFormat(calendar, { hour: "2-digit", minute: "2-digit" }));
const day = lazy(() => new Intl.DateTimeFormat(calendar, { day: "numeric", month: "short", year: "numeric" }));

/** A time of day, with its date unless that is today. */
export function clock(at: number, now = Date.now()): string {
  const today = new Date(at).toDateString() === new Date(now).toDateString();
  const time = timeOfDay().format(at);
  return today ? time : t("{day}, {time}", { day: day().format(at), time });
}

/** What stands between the items of a list that has no "and". */
export const comma = language === "ja" ? "、" : ", ";

/** What goes before an item of a list in prose: "Faraday, Hopper and Lovelace". */
export function separator(index: number, count: number): string {
  if (index === 0) return "";
  if (language === "ja") return count === 2 ? " と " : comma;
  return index === count - 1 ? " and " : comma;
}

/** Whole sentences, one after another. Japanese puts no space after its full stop. */
export function sentences(...texts: string[]): string {
  return texts.join(" ").replaceAll("。 ", "。");
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** Fanout's errors start in lower case when they are also written for a terminal. Names keep their case. */
export function sentence(text: string): string {
  // Latin letters that open a Japanese sentence are a name, whose case matters.
  if (language === "ja" && /[ぁ-ヿ]/.test(text)) return text;
  return text.replace(/^(?!jlcsearch|pcb )[a-z]+(?=[ ,])/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** A text in which case, the width of characters and the kind of kana make no difference. */
export function fold(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
}
