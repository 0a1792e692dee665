import type { ReactNode } from "react";
import type { Ask, Thread } from "../api/types.gen";
import { badgeType, summaryOf, titleOf } from "../store/threads";
import { ThreadName } from "../timeline/ThreadName";
import { Badge } from "../ui/Badge";
import { ignoreSecondClick } from "../ui/secondClick";
import { t } from "../words/t";

export interface RequestProps {
  thread: Thread;
  ask: Ask;
  /** Whether the card is in the timeline of the thread that asks. */
  own: boolean;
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

export function RequestCard({ thread, ask, own, icon, asker, headline, aside, children }: Props) {
  const name = asker ?? (thread.parent || thread.tier ? titleOf(thread) : t("The agent"));
  return (
    <section className="card request" aria-label={`${name}: ${summaryOf(ask)}`} onClickCapture={ignoreSecondClick}>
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
