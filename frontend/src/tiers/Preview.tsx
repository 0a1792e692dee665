import type { RefObject } from "react";
import type { TreeRun } from "../api/types.gen";
import { Disclosure } from "../panel/pieces";
import { CommandList } from "../ui/CommandList";
import { plural, whole } from "../ui/format";
import { TaskTree } from "./TaskTree";
import { commandsOf, progressOf } from "./tasks";

/** Up to this many commands, their list is open from the start. */
const fewCommands = 6;

/** What a tree would do. */
export function Preview({ plan, scroller }: { plan: TreeRun; scroller: RefObject<HTMLElement | null> }) {
  const { done, total } = progressOf(plan);
  const commands = commandsOf(plan);
  const managers = plan.depth - 1;
  const staff = [managers > 0 && plural(managers, "Manager"), plural(plan.sessions.length - managers, "Worker")];
  return (
    <>
      <div className="preview-head">
        <h2>{plan.name}</h2>
        <p className="note">
          {plural(total, "task")}
          {done > 0 && ` (${whole(done)} done before)`} · {plural(plan.depth, "tier")}:{" "}
          {staff.filter(Boolean).join(" and ")}
        </p>
        {commands.length === 0 && (
          <p className="note amber">It has no acceptance commands, so no claim of completion will be checked.</p>
        )}
      </div>
      {commands.length > 0 && (
        <Disclosure
          className="band preview-commands"
          startOpen={commands.length <= fewCommands}
          summary={
            <>
              Acceptance commands <span className="band-aside">{whole(commands.length)}</span>
            </>
          }
        >
          <CommandList label="Acceptance commands" commands={commands} />
        </Disclosure>
      )}
      <TaskTree run={plan} scroller={scroller} />
    </>
  );
}
