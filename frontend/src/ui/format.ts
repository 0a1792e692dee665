import type { Usage } from "../api/types.gen";

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? "<$0.01" : `$${amount.toFixed(2)}`;
}

/** The cost of several threads; empty before anything is used. An unknown price never counts as zero. */
export function totalCost(usages: Usage[]): string {
  const used = usages.filter((usage) => usage.inputTokens + usage.outputTokens > 0);
  if (used.length === 0) return "";
  const known = used.reduce((sum, usage) => sum + (usage.costUsd ?? 0), 0);
  if (used.every((usage) => usage.costUsd !== null)) return dollars(known);
  return known > 0 ? `${dollars(known)} + unknown` : "Cost unknown";
}

export function duration(millis: number): string {
  const seconds = Math.round(millis / 1000);
  if (seconds < 1) return "<1 s";
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function tokens(count: number): string {
  return compact.format(count);
}

const grouped = new Intl.NumberFormat("en");

export function whole(count: number): string {
  return grouped.format(count);
}

const timeOfDay = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit" });
const day = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year: "numeric" });

/** A time of day, with its date unless that is today. */
export function clock(at: number, now = Date.now()): string {
  const today = new Date(at).toDateString() === new Date(now).toDateString();
  return today ? timeOfDay.format(at) : `${day.format(at)}, ${timeOfDay.format(at)}`;
}

export function plural(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** What goes before an item of a list in prose: "Faraday, Hopper and Lovelace". */
export function separator(index: number, count: number): string {
  if (index === 0) return "";
  return index === count - 1 ? " and " : ", ";
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** Fanout's errors start in lower case when they are also written for a terminal. Names keep their case. */
export function sentence(text: string): string {
  return text.replace(/^(?!jlcsearch|pcb )[a-z]+(?=[ ,])/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** A text in which case and the width of characters make no difference. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}
