import type { Ask, Status, Thread } from "../api/types.gen";
import { said } from "../words/said";
import { t } from "../words/t";
import type { Threads } from "./mirror";

export const statusWords: Record<Status, string> = {
  idle: t("idle"),
  queued: t("queued"),
  working: t("working"),
  waiting: t("waiting for you"),
  finished: t("finished"),
  stopped: t("stopped"),
  failed: t("failed"),
};

/** Whether something more will happen without new input. */
export function isActive(thread: Thread): boolean {
  return thread.status === "working" || thread.status === "waiting" || thread.status === "queued";
}

/** Whether a quit or crash stopped some of a thread's helpers, whatever the thread itself was doing. */
export function wasCutShort({ helpers }: Family): boolean {
  return helpers.some((helper) => helper.interrupted);
}

export interface Family {
  thread: Thread;
  helpers: Thread[];
}

/** Top-level threads, latest first, each with all the threads below it in the order of their start. */
export function families(threads: Threads): Family[] {
  const tops: Family[] = [];
  const byMember = new Map<string, Family>();
  for (const thread of Object.values(threads).sort((a, b) => a.order - b.order)) {
    const family = thread.parent ? byMember.get(thread.parent) : { thread, helpers: [] };
    if (!family) continue;
    byMember.set(thread.id, family);
    if (thread.parent) family.helpers.push(thread);
    else tops.push(family);
  }
  return tops.reverse();
}

/** The threads above one, its parent first. */
export function ancestorsOf(threads: Threads, id: string | null | undefined): Thread[] {
  const parent = threads[threads[id ?? ""]?.parent ?? ""];
  return parent ? [parent, ...ancestorsOf(threads, parent.id)] : [];
}

/** The threads below one, at any depth, in the order of their start. */
export function descendantsOf(threads: Threads, id: string | undefined): Thread[] {
  return Object.values(threads)
    .filter((thread) => thread.parent && ancestorsOf(threads, thread.id).some((above) => above.id === id))
    .sort((a, b) => a.order - b.order);
}

/** The thread that a project opens on, or null for an empty composer. */
export function landing(threads: Threads, demo: boolean): string | null {
  const all = families(threads);
  const unfinished = all.find(
    ({ thread, helpers }) =>
      !thread.archived && [thread, ...helpers].some((each) => isActive(each) || each.interrupted),
  );
  return (unfinished ?? (demo ? all[0] : undefined))?.thread.id ?? null;
}

/** A tier's name where its session id is too long. Only Workers share a tier: "Manager 1", "Worker 2-0". */
export function tierName(role: string, sessionId: string): string {
  const place = sessionId.replace(/^.*tier/, "");
  return `${role} ${role === "Worker" ? place : place.replace(/-0$/, "")}`;
}

export function titleOf(thread: Thread): string {
  return thread.tier ? tierName(thread.tier.role, thread.name) : said(thread.said ?? thread.name) || t("New thread");
}

/** The title of a top-level thread, which for a task tree is the tree's. */
export function headingOf(thread: Thread): string {
  return thread.tier?.title ?? titleOf(thread);
}

export function typeOf(helper: Thread): string {
  if (helper.tab) return helper.tab.cli === "claude" ? t("Claude Code tab") : t("Tab");
  const label = said(helper.typeLabel ?? "") || helper.type || "";
  return helper.replaced ? t("{label} (replaces built-in)", { label }) : label;
}

/** The type whose badge a thread wears, or "" for none. A first tier has a role, but no type. */
export function badgeType(thread: Thread): string {
  return thread.tier?.role.toLowerCase() ?? thread.type ?? "";
}

/** The verb of an approval, for the middle of a sentence. */
export function verbOf(ask: Ask): string {
  return said(ask.verb).replace(/^./, (first) => first.toLowerCase());
}

/** What a request asks, in one line. */
export function summaryOf(ask: Ask): string {
  return ask.intent && ask.verb ? `${verbOf(ask)} ${ask.intent.subject}` : ask.summary;
}
