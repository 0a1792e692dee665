import type { Thread } from "../api/types.gen";
import type { Threads } from "../store/mirror";
import { type Family, families, isActive, summaryOf, titleOf } from "../store/threads";
import { t } from "../words/t";

export interface News {
  thread: string;
  title: string;
  body: string;
}

const atWork = ({ thread, helpers }: Family) => [thread, ...helpers].some(isActive);

/** What is worth a notification: a new request, and the end of all work under a top-level thread. */
export function newsBetween(before: Threads, now: Threads): News[] {
  const worked = new Set(families(before).flatMap((family) => (atWork(family) ? [family.thread.id] : [])));
  return families(now).flatMap((family) => {
    const { thread: top, helpers } = family;
    const requests = [top, ...helpers].flatMap((thread) => request(thread, before[thread.id]));
    // Whoever stopped a run knows of it.
    if (!worked.has(top.id) || atWork(family) || top.status === "stopped") return requests;
    const body = top.status === "failed" ? t("The run failed.") : t("The run has finished.");
    return [{ thread: top.id, title: titleOf(top), body }];
  });
}

function request(thread: Thread, before: Thread | undefined): News[] {
  const ask = thread.requests.find(({ id }) => !before?.requests.some((earlier) => earlier.id === id));
  if (!ask) return [];
  const body = ask.question
    ? t("Has a question: {question}", { question: ask.question })
    : t("Needs your approval: {summary}", { summary: summaryOf(ask) });
  return [{ thread: thread.id, title: titleOf(thread), body }];
}
