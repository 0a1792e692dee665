import { MessageSquare, TextSearch } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { type ApiError, asApiError, call } from "../api/client";
import type { Hit } from "../api/types.gen";
import { uncover } from "../panel/state";
import { select, useStore } from "../store/store";
import { ancestorsOf, headingOf, titleOf } from "../store/threads";
import type { Action } from "../threads/actions";
import { jumpTo } from "../timeline/places";
import { fold } from "../ui/format";
import { t } from "../words/t";
import { commands } from "./commands";

export interface Result extends Action {
  key: string;
  group: string;
  detail?: ReactNode;
}

const pauseMillis = 80;

function useHits(query: string) {
  const [found, setFound] = useState<{ query: string; hits: Hit[]; error?: ApiError }>({ query: "", hits: [] });
  useEffect(() => {
    let wanted = true;
    const search = () =>
      call("search", { text: query }).then(
        (hits) => wanted && setFound({ query, hits }),
        (error: unknown) => wanted && setFound({ query, hits: [], error: asApiError(error) }),
      );
    const timer = query ? setTimeout(search, pauseMillis) : undefined;
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query]);
  return found.query === query ? found : { hits: [], searching: query !== "" };
}

/** Commands and threads by their names, then messages by their text. */
export function useResults(query: string): { results: Result[]; searching?: boolean; error?: ApiError } {
  const { hits, ...progress } = useHits(query);
  // Taken once, so that nothing moves under the pointer.
  const [{ threads, actions }] = useState(() => ({ threads: useStore.getState().threads, actions: commands() }));
  const words = fold(query).split(/\s+/);
  const matches = (name: string) => words.every((word) => fold(name).includes(word));
  const pathOf = (id: string) => {
    const [thread, top] = [threads[id], ancestorsOf(threads, id).at(-1)];
    return thread ? (top ? `${headingOf(top)} › ${titleOf(thread)}` : headingOf(thread)) : "";
  };
  const named = Object.values(threads)
    .filter((thread) =>
      query ? matches(thread.parent ? titleOf(thread) : headingOf(thread)) : !thread.parent && !thread.archived,
    )
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .slice(0, query ? 8 : 4);
  const results = [
    ...named.map(({ id }) => ({
      key: id,
      group: t("Threads"),
      label: pathOf(id),
      icon: <MessageSquare />,
      run: () => {
        uncover();
        select(id);
      },
    })),
    ...actions
      .filter(({ label }) => matches(label))
      .map((action) => ({ ...action, key: action.label, group: t("Commands") })),
    ...hits.map(({ thread, seq, call, before, match, after }, i) => ({
      key: `hit ${i}`,
      group: t("Messages"),
      label: pathOf(thread),
      icon: <TextSearch />,
      detail: (
        <>
          {before}
          <mark>{match}</mark>
          {after}
        </>
      ),
      run: () => {
        uncover();
        jumpTo(thread, seq, call);
      },
    })),
  ];
  return { results, ...progress };
}
