import type { RefObject } from "react";
import type { TreeRun } from "../api/types.gen";
import { Disclosure } from "../panel/pieces";
import { CommandList } from "../ui/CommandList";
import { whole } from "../ui/format";
import { t } from "../words/t";
import { TaskTree } from "./TaskTree";
import { commandsOf, progressOf } from "./tasks";

/** Up to this many commands, their list is open from the start. */
const fewCommands = 6;

/** What a tree would do. */
export function Preview({ plan, scroller }: { plan: TreeRun; scroller: RefObject<HTMLElement | null> }) {
  const { done, total } = progressOf(plan);
  const commands = commandsOf(plan);
  const managers = plan.depth - 1;
  const workers = t("{count} Worker|{count} Workers", { count: plan.sessions.length - managers });
  const staff =
    managers > 0
      ? t("{count} Manager and {workers}|{count} Managers and {workers}", { count: managers, workers })
      : workers;
  return (
    <>
      <div className="preview-head">
        <h2>{plan.name}</h2>
        <p className="note">
          {done > 0
            ? t("{count} task ({done} done before)|{count} tasks ({done} done before)", {
                count: total,
                done: whole(done),
              })
            : t("{count} task|{count} tasks", { count: total })}{" "}
          · {t("{count} tier: {staff}|{count} tiers: {staff}", { count: plan.depth, staff })}
        </p>
        {commands.length === 0 && (
          <p className="note amber">{t("It has no acceptance commands, so no claim of completion will be checked.")}</p>
        )}
      </div>
      {commands.length > 0 && (
        <Disclosure
          className="band preview-commands"
          startOpen={commands.length <= fewCommands}
          summary={
            <>
              {t("Acceptance commands")} <span className="band-aside">{whole(commands.length)}</span>
            </>
          }
        >
          <CommandList label={t("Acceptance commands")} commands={commands} />
        </Disclosure>
      )}
      <TaskTree run={plan} scroller={scroller} />
    </>
  );
}
