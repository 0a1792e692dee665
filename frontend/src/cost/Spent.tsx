import type { Thread } from "../api/types.gen";
import { duration, totalCost } from "../ui/format";
import { useWorkingTime } from "./time";
import "./cost.css";

export function WorkingTime({ threads }: { threads: Thread[] }) {
  return duration(useWorkingTime(threads));
}

/** One thread's time and money so far, to follow other facts on a line. */
export function Spent({ thread }: { thread: Thread }) {
  const cost = totalCost([thread.usage]).toLowerCase();
  if (thread.status === "queued" && !cost) return null;
  return (
    <span className="figures">
      {" · "}
      <WorkingTime threads={[thread]} />
      {cost && ` · ${cost}`}
    </span>
  );
}
