import { useEffect, useState } from "react";
import type { Thread } from "../api/types.gen";
import { useStore } from "../store/store";
import { statusWords, summaryOf, titleOf } from "../store/threads";
import { t } from "../words/t";

function news(thread: Thread, before: Thread | undefined): string[] {
  const name = titleOf(thread);
  const asked = thread.requests.filter(({ id }) => !before?.requests.some((known) => known.id === id));
  if (asked.length > 0)
    return asked.map((ask) => t("{name} is waiting for you: {summary}", { name, summary: summaryOf(ask) }));
  if (thread.status === (before?.status ?? "idle")) return [];
  return [`${name}: ${statusWords[thread.status === "idle" ? "finished" : thread.status]}`];
}

/** Tells a screen reader of each change of status. */
export function Announcer() {
  const [lines, setLines] = useState<{ key: number; text: string }[]>([]);
  useEffect(() => {
    let key = 0;
    return useStore.subscribe((now, before) => {
      if (now.threads === before.threads || now.epoch !== before.epoch) return;
      const texts = Object.values(now.threads).flatMap((thread) =>
        thread === before.threads[thread.id] ? [] : news(thread, before.threads[thread.id]),
      );
      if (texts.length > 0)
        setLines((earlier) => [...earlier, ...texts.map((text) => ({ key: ++key, text }))].slice(-8));
    });
  }, []);
  return (
    <div className="unseen" role="log" aria-live="polite" aria-label={t("Status changes")}>
      {lines.map(({ key, text }) => (
        <p key={key}>{text}</p>
      ))}
    </div>
  );
}
