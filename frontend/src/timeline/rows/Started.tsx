import { Fragment } from "react";
import { useShallow } from "zustand/react/shallow";
import { Spent } from "../../cost/Spent";
import { useStore } from "../../store/store";
import { isActive, typeOf } from "../../store/threads";
import { Badge } from "../../ui/Badge";
import { separator } from "../../ui/format";
import { tx } from "../../words/t";
import { Activity } from "../Activity";
import { ThreadName } from "../ThreadName";
import type { RowProps } from "./props";

export function StartedRow({ thread, row }: RowProps) {
  const refs = row.threads ?? [];
  const helpers = useStore(useShallow((state) => refs.flatMap((ref) => state.threads[ref.id] ?? [])));
  const active = helpers.filter(isActive);
  const several = useStore(
    (state) =>
      active.length > 0 &&
      (refs.length > 1 ||
        Object.values(state.threads).filter((each) => each.parent === thread && isActive(each)).length > 1),
  );
  const names = refs.map((ref, i) => (
    <Fragment key={ref.id}>
      {separator(i, refs.length)}
      <ThreadName of={ref} />
    </Fragment>
  ));
  return (
    <>
      <div className="started">
        <span className="started-badges">
          {helpers.map((helper) => (
            <Badge key={helper.id} type={helper.type ?? ""} status={helper.status} />
          ))}
        </span>
        <p>{tx("{names} started working", { names })}</p>
        {active.length === 0 && <span className="line-aside">{[...new Set(helpers.map(typeOf))].join(" · ")}</span>}
      </div>
      {active.length > 0 && (
        <ul className="branch plain-list activities">
          {active.map((helper) => (
            <li key={helper.id}>
              <p className="activity" data-status={helper.status}>
                {several && <span className="activity-name">{helper.name} </span>}
                <Activity thread={helper} />
              </p>
              <span className="line-aside clip">
                {typeOf(helper)}
                <Spent thread={helper} />
              </span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
