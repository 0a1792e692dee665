import { FileDiff } from "lucide-react";
import { Blank } from "../panel/pieces";
import { useDescendants, useStore, useThread } from "../store/store";
import { titleOf } from "../store/threads";
import { Scroller } from "../ui/Scroller";
import { t } from "../words/t";
import { Author } from "./Author";

/** What the open thread and its helpers have changed, each under its own name. */
export function ChangesTab() {
  const thread = useThread(useStore((state) => state.selected));
  const helpers = useDescendants(thread?.id);
  const authors = (thread ? [thread, ...helpers] : []).filter((each) => each.edits > 0);
  if (authors.length === 0) {
    return (
      <Blank title={t("No changes yet")} icon={<FileDiff />}>
        <p>
          {thread?.tier?.role === "Manager"
            ? t("The files that the Workers below this Manager change will show here, with their diffs.")
            : thread?.parent || thread?.tier
              ? t("The files that {name} changes will show here, with their diffs.", { name: titleOf(thread) })
              : t(
                  "The files that this thread and its helpers change will show here. You can undo one helper’s work and keep the rest.",
                )}
        </p>
      </Blank>
    );
  }
  return (
    <Scroller className="authors" label={t("Changed files")}>
      {authors.map((author) => (
        <Author key={author.id} thread={author} />
      ))}
    </Scroller>
  );
}
