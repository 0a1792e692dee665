import type { MouseEvent, ReactNode } from "react";
import { call } from "../api/client";
import type { Ask, Thread, Verdict } from "../api/types.gen";
import { refresh } from "../store/feed";
import { badgeType, titleOf } from "../store/threads";
import { ThreadName } from "../timeline/ThreadName";
import { Badge } from "../ui/Badge";
import { useAction } from "../ui/useAction";
import { said } from "../words/said";
import { t } from "../words/t";

export interface RequestProps {
  thread: Thread;
  ask: Ask;
  /** Whether the card is in the timeline of the thread that asks. */
  own: boolean;
}

export function useAnswer({ thread, ask }: RequestProps) {
  const { run, busy, error } = useAction();
  const answer = (verdict: Verdict, text?: string) =>
    run(async () => {
      await call("answer", { thread: thread.id, request: ask.id, answer: { verdict, text } });
      await refresh();
    });
  return { answer, busy, error };
}

interface Props extends RequestProps {
  /** Stands where a helper has its badge. */
  icon: ReactNode;
  /** Stands for the name, where it is not the thread's agent that asks. */
  asker?: string;
  /** The sentence around the name of whoever asks. */
  headline: (name: ReactNode) => ReactNode;
  aside?: ReactNode;
  children: ReactNode;
}

/** An answered card goes and another slides under the pointer, which a double click must not answer too. */
function ignoreSecondClick(event: MouseEvent) {
  if (event.detail > 1) event.stopPropagation();
}

export function RequestCard({ thread, ask, own, icon, asker, headline, aside, children }: Props) {
  const name = asker ?? (thread.parent || thread.tier ? titleOf(thread) : t("The agent"));
  return (
    <section
      className="card request"
      aria-label={`${name}: ${ask.intent ? said(ask.summary) : ask.summary}`}
      onClickCapture={ignoreSecondClick}
    >
      <div className="card-head">
        <span className="line-icon amber">
          {badgeType(thread) && !asker ? <Badge type={badgeType(thread)} status="waiting" /> : icon}
        </span>
        <p>{headline(own ? <b>{name}</b> : <ThreadName of={thread} />)}</p>
        {aside}
      </div>
      {children}
    </section>
  );
}
