import type { Thread } from "../api/types.gen";
import { Approval } from "./Approval";
import { Question } from "./Question";
import { useArrivalOrder } from "./useArrivalOrder";
import "./requests.css";

/** The open requests of some threads, as cards in the timeline of the one that is viewed. */
export function Requests({ threads, viewed }: { threads: Thread[]; viewed: string }) {
  const open = threads.flatMap((thread) =>
    thread.requests.map((ask) => ({ key: `${thread.id}/${ask.id}`, thread, ask })),
  );
  return useArrivalOrder(open).map(({ key, thread, ask }) =>
    ask.intent ? (
      <Approval key={key} thread={thread} ask={ask} intent={ask.intent} own={thread.id === viewed} />
    ) : (
      <Question key={key} thread={thread} ask={ask} own={thread.id === viewed} />
    ),
  );
}
