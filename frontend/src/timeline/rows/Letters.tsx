import { ClipboardList, MessageSquare, Send } from "lucide-react";
import type { ReactNode } from "react";
import type { Row } from "../../api/types.gen";
import { useThread } from "../../store/store";
import { badgeType } from "../../store/threads";
import { Badge } from "../../ui/Badge";
import { Markdown } from "../../ui/Markdown";
import { t, tx } from "../../words/t";
import { Owned } from "../Owned";
import { SpecChip } from "../SpecChip";
import { ThreadName } from "../ThreadName";
import type { RowProps } from "./props";
import { TierLetter } from "./TierLetter";
import { Attached } from "./User";

export function TaskRow({ thread, row }: RowProps) {
  const helper = useThread(thread);
  return (
    <Letter row={row} heading={(name) => tx("Task from {name}", { name })} icon={<ClipboardList />}>
      <Attached thread={thread} row={row} />
      <Owned helper={helper} />
    </Letter>
  );
}

export function MessageRow({ row }: RowProps) {
  const sender = useThread(row.threads?.[0]?.id);
  const type = sender && badgeType(sender);
  if (row.letter) return <TierLetter row={row} letter={row.letter} direction="from" />;
  return (
    <Letter
      row={row}
      heading={(name) => tx("Message from {name}", { name })}
      icon={type ? <Badge type={type} /> : <MessageSquare />}
    />
  );
}

export function SentRow({ row }: RowProps) {
  if (row.letter) return <TierLetter row={row} letter={row.letter} direction="to" />;
  return <Letter row={row} heading={(name) => tx("Message to {name}", { name })} icon={<Send />} />;
}

interface LetterProps {
  row: Row;
  heading: (name: ReactNode) => ReactNode;
  icon: ReactNode;
  children?: ReactNode;
}

/** A card for what one thread says to another. */
function Letter({ row, heading, icon, children }: LetterProps) {
  const other = row.threads?.[0];
  return (
    <div className="card">
      <div className="card-head">
        <span className="line-icon">{icon}</span>
        <p>{heading(other && <ThreadName of={other} />)}</p>
      </div>
      <Markdown text={row.text} />
      {children}
      {row.spec && (
        <p className="card-spec">
          {t("Spec")} <SpecChip path={row.spec} />
        </p>
      )}
    </div>
  );
}
