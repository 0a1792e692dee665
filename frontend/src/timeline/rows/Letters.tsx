import { ClipboardList, MessageSquare, Send } from "lucide-react";
import type { ReactNode } from "react";
import type { Row } from "../../api/types.gen";
import { useStore } from "../../store/store";
import { Badge } from "../../ui/Badge";
import { Markdown } from "../../ui/Markdown";
import { SpecChip } from "../Spec";
import { ThreadName } from "../ThreadName";
import type { RowProps } from "./props";

export function TaskRow({ row }: RowProps) {
  return <Letter row={row} heading="Task from" icon={<ClipboardList />} />;
}

export function MessageRow({ row }: RowProps) {
  const type = useStore((state) => state.threads[row.threads?.[0]?.id ?? ""]?.type);
  return <Letter row={row} heading="Message from" icon={type ? <Badge type={type} /> : <MessageSquare />} />;
}

export function SentRow({ row }: RowProps) {
  return <Letter row={row} heading="Message to" icon={<Send />} />;
}

/** A card for what one thread says to another. */
function Letter({ row, heading, icon }: { row: Row; heading: string; icon: ReactNode }) {
  const other = row.threads?.[0];
  return (
    <div className="card">
      <div className="card-head">
        <span className="line-icon">{icon}</span>
        <p>
          {heading} {other && <ThreadName of={other} />}
        </p>
      </div>
      <Markdown text={row.text} />
      {row.spec && (
        <p className="card-spec">
          Spec <SpecChip path={row.spec} />
        </p>
      )}
    </div>
  );
}
