import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useUnfolded } from "./places";

interface Props {
  /** Under this name it stays open while other threads are read. */
  id?: string;
  icon: ReactNode;
  summary: ReactNode;
  /** Shown next to the button. */
  marks?: ReactNode;
  /** Shown at the far end of the line, outside the button. */
  aside?: ReactNode;
  /** Shown under the line, open or not. */
  always?: ReactNode;
  children: ReactNode;
}

/** One quiet line that opens. Its content exists only while it is open. */
export function Fold({ id, icon, summary, marks, aside, always, children }: Props) {
  const [unnamed, setUnnamed] = useState(false);
  const open = useUnfolded((unfolded) => (id ? unfolded[id] === true : unnamed));
  const toggle = () => (id ? useUnfolded.setState({ [id]: !open }) : setUnnamed(!open));
  return (
    <>
      <div className="line">
        <button type="button" className="fold" aria-expanded={open} onClick={toggle}>
          <span className="line-icon">{icon}</span>
          <span className="clip">{summary}</span>
          <ChevronRight className="chevron" />
        </button>
        {marks}
        {aside && <span className="line-aside clip">{aside}</span>}
      </div>
      {always}
      {open && <div className="branch">{children}</div>}
    </>
  );
}
