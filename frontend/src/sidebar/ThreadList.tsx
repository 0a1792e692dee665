import { Archive, ChevronRight, History, Network } from "lucide-react";
import { memo, type ReactNode, useMemo, useState } from "react";
import type { Status, Thread } from "../api/types.gen";
import { composerId } from "../composer/focus";
import { select, useStore } from "../store/store";
import {
  badgeType,
  type Family,
  families,
  isActive,
  statusWords,
  titleOf,
  typeOf,
  wasCutShort,
} from "../store/threads";
import { ThreadContextMenu } from "../threads/ThreadMenu";
import { openRun } from "../tiers/state";
import { Badge } from "../ui/Badge";
import { Tip } from "../ui/Tip";
import { t } from "../words/t";

const firstListed = 20;

export function ThreadList() {
  const threads = useStore((state) => state.threads);
  const selected = useStore((state) => state.selected);
  const list = useMemo(() => families(threads), [threads]);
  const [archiveOpen, setArchiveOpen] = useState(false);
  const archived = list.filter(({ thread }) => thread.archived);
  const [limit, setLimit] = useState(firstListed);
  const current = list.filter(({ thread }) => !thread.archived);
  // What is open or at work is listed however old it is, and even while the archive is shut.
  const firstOf = (all: Family[], count: number) =>
    all.filter(
      ({ thread, helpers }, i) =>
        i < count || [thread, ...helpers].some((each) => each.id === selected || isActive(each)),
    );
  const listed = firstOf(current, limit);
  const unshelved = firstOf(archived, archiveOpen ? archived.length : 0);
  const open = list.find(({ thread, helpers }) => [thread, ...helpers].some((each) => each.id === selected))?.thread.id;
  // What was open stays unfolded until the pointer leaves, so that a click moves no line from under it.
  const [held, setHeld] = useState<(string | undefined)[]>([]);
  const items = (shown: Family[]) => (
    <ul className="plain-list">
      {shown.map((family) => {
        const { id, tier } = family.thread;
        const Items = tier ? TreeItems : FamilyItems;
        return (
          <li key={id}>
            <Items family={family} selected={selected} open={id === open || held.includes(id)} />
          </li>
        );
      })}
    </ul>
  );
  return (
    <nav
      className="threads"
      aria-labelledby="threads-title"
      onPointerDown={() => setHeld([...held, open])}
      onPointerLeave={() => setHeld([])}
      // Opening a thread gives the focus to the composer, so it need not leave for the click.
      onMouseDown={(event) => event.button === 0 && document.activeElement?.id === composerId && event.preventDefault()}
    >
      <h2 id="threads-title">{t("Threads")}</h2>
      {list.length === 0 && <p className="threads-empty">{t("Your threads and their helpers will appear here.")}</p>}
      {items(listed)}
      {listed.length < current.length && (
        <button type="button" className="side-item archive" onClick={() => setLimit(limit * 3)}>
          <History />
          <span className="clip">{t("Show older")}</span>{" "}
          <span className="side-note">{current.length - listed.length}</span>
        </button>
      )}
      {archived.length > 0 && (
        <button
          type="button"
          className="side-item archive"
          aria-expanded={archiveOpen}
          onClick={() => setArchiveOpen(!archiveOpen)}
        >
          <Archive />
          <span className="clip">{t("Archived")}</span> <span className="side-note">{archived.length}</span>
        </button>
      )}
      {unshelved.length > 0 && items(unshelved)}
    </nav>
  );
}

interface FamilyProps {
  family: Family;
  selected: string | null | undefined;
  open: boolean;
}

function FamilyItems({ family, selected, open }: FamilyProps) {
  const { thread, helpers } = family;
  return (
    <>
      <ThreadItem thread={thread} status={statusOf(family)} current={thread.id === selected} />
      <Folding
        all={helpers}
        kept={open ? helpers : helpers.filter(isActive)}
        label={(count) => t("{count} past helper|{count} past helpers", { count })}
        parent={thread.id}
        selected={selected}
      />
    </>
  );
}

/** A task tree: its title, which opens the run, and under that its tiers from the first. */
function TreeItems({ family: { thread, helpers }, selected, open }: FamilyProps) {
  const tiers = [thread, ...helpers];
  const title = thread.tier?.title;
  return (
    <>
      <ThreadContextMenu thread={thread}>
        <button
          type="button"
          className="side-item"
          title={title}
          data-unread={thread.unread}
          onClick={() => openRun(thread.id)}
        >
          <Network />
          <span className="clip">{title}</span> {thread.unread && <span className="unseen">{t("unread")}</span>}
        </button>
      </ThreadContextMenu>
      <Folding
        all={tiers}
        kept={open || tiers.some(isActive) ? tiers : []}
        label={(count) => t("{count} tier|{count} tiers", { count })}
        parent={null}
        selected={selected}
      />
    </>
  );
}

interface BranchProps {
  all: Thread[];
  parent: string | null;
  selected: FamilyProps["selected"];
}

/** A branch in which all but the kept threads are behind one line. */
function Folding({ all, kept, label, ...props }: BranchProps & { kept: Thread[]; label: (count: number) => string }) {
  const [unfolded, setUnfolded] = useState(false);
  const count = all.length - kept.length;
  const head = count > 0 && (
    <button type="button" className="side-item past" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
      <ChevronRight />
      <span className="clip">{label(count)}</span>
    </button>
  );
  return <Branch {...props} all={unfolded ? all : kept} head={head} />;
}

function Branch({ all, parent, selected, head }: BranchProps & { head?: ReactNode }) {
  const children = all.filter((thread) => thread.parent === parent);
  if (children.length === 0 && !head) return null;
  return (
    <ul className="plain-list helpers">
      {head && <li>{head}</li>}
      {children.map((child) => (
        <li key={child.id}>
          <HelperItem helper={child} current={child.id === selected} />
          {child.tier && <Branch all={all} parent={child.id} selected={selected} />}
        </li>
      ))}
    </ul>
  );
}

/** An idle thread whose helpers are busy still has work going on, and one whose helpers were interrupted is not done. */
function statusOf(family: Family): Status {
  if (family.thread.status !== "idle") return family.thread.status;
  if (family.helpers.some(isActive)) return "working";
  return wasCutShort(family) ? "stopped" : "idle";
}

const ThreadItem = memo(function ThreadItem(props: { thread: Thread; status: Status; current: boolean }) {
  const { thread, status, current } = props;
  return (
    <ThreadContextMenu thread={thread}>
      <button
        type="button"
        className="side-item"
        title={titleOf(thread)}
        data-unread={thread.unread}
        aria-current={current && "page"}
        onClick={() => select(thread.id)}
      >
        <span className="dot" data-status={status} />
        <span className="clip">{titleOf(thread)}</span>{" "}
        {status !== "idle" && (
          <span className={status === "working" ? "unseen" : "side-note"} data-status={status}>
            {statusWords[status]}
          </span>
        )}
        {thread.unread && <span className="unseen"> {t("unread")}</span>}
      </button>
    </ThreadContextMenu>
  );
});

const HelperItem = memo(function HelperItem({ helper, current }: { helper: Thread; current: boolean }) {
  return (
    <Tip content={`${helper.tier ? helper.name : typeOf(helper)} · ${statusWords[helper.status]}`} side="right">
      <button type="button" className="side-item" aria-current={current && "page"} onClick={() => select(helper.id)}>
        <Badge type={badgeType(helper)} status={helper.status} />
        <span className="clip">{titleOf(helper)}</span>
        <span className="unseen">: </span>
        <span className={helper.tier ? "side-note tier-note" : "side-note"} data-status={helper.status}>
          {helper.tier && helper.status === "waiting"
            ? t("needs you")
            : helper.tab?.closed && !isActive(helper)
              ? t("closed")
              : statusWords[helper.status]}
        </span>
      </button>
    </Tip>
  );
});
