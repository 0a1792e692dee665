import { call } from "../api/client";
import type { Ask, Thread, Verdict } from "../api/types.gen";
import { addToDraft, slotOf } from "../composer/drafts";
import { refresh } from "../store/feed";
import { useStore } from "../store/store";
import { titleOf } from "../store/threads";
import { setTyped, useAllTyped, useTyped } from "../store/typed";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";

/** The keys of the texts whose answer is on its way. The request may close before the call returns. */
const underWay = new Set<string>();

/** Answers a request, and keeps what has been typed towards that. */
export function useAnswer({ thread, ask }: { thread: Thread; ask: Ask }) {
  const { run, busy, error } = useAction();
  const [typed = "", setText, key] = useTyped(thread.id, `answer/${ask.id}`);
  const answer = (verdict: Verdict, text?: string) =>
    run(async () => {
      underWay.add(key);
      try {
        await call("answer", { thread: thread.id, request: ask.id, answer: { verdict, text } });
        setText(undefined);
      } finally {
        underWay.delete(key);
        rescue();
      }
      await refresh();
    });
  return { answer, busy, error, typed, setText };
}

function rescue() {
  const { threads, selected } = useStore.getState();
  for (const [key, text] of Object.entries(useAllTyped.getState())) {
    const [id = "", field, request] = key.split("/");
    const thread = threads[id];
    if (field !== "answer" || !thread || underWay.has(key) || thread.requests.some((ask) => ask.id === request))
      continue;
    setTyped(key, undefined);
    if (!text?.trim()) continue;
    addToDraft(slotOf(id), text);
    const toast = t("{name} no longer waits for an answer. What you typed is in that thread’s draft.", {
      name: titleOf(thread),
    });
    if (id !== selected) useStore.setState({ toast });
  }
}

/** A stop, a quit or someone else's answer can close a request. What was typed for it moves to its thread's draft. */
export function rescueAnswers() {
  useStore.subscribe((now, before) => now.threads !== before.threads && rescue());
}
