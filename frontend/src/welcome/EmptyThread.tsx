import { addToDraft, draftAt, slotOf, updateDraft } from "../composer/drafts";
import { focusComposer } from "../composer/focus";
import { useStore } from "../store/store";
import { Badge } from "../ui/Badge";
import { t } from "../words/t";
import { Hero } from "./Hero";
import { Moved } from "./Moved";

const requests = [
  {
    type: "reviewer",
    title: t("Review before ordering"),
    text: t("Review the schematic and the board before we order, and list the findings by severity."),
  },
  {
    type: "component-research",
    title: t("Find a better part"),
    text: t("Compare alternatives to the voltage regulators on this board, and recommend one for each rail."),
  },
  {
    type: "sourcing-bom",
    title: t("Check the BOM"),
    text: t("Check the BOM for 50 boards. Flag single-source, low-stock and end-of-life parts."),
  },
  {
    type: "general-purpose",
    title: t("Explain the firmware"),
    text: t("Explain how the firmware starts up, and check its pin set-up against the schematic."),
  },
];

export function EmptyThread() {
  return (
    <div className="welcome">
      <div className="column">
        <Suggestions />
      </div>
    </div>
  );
}

/** Requests to start from. Choosing one only fills the composer, so it can be changed before it costs anything. */
export function Suggestions({ thread }: { thread?: string }) {
  const project = useStore((state) => state.app?.project?.name);
  const suggest = (text: string) => {
    const slot = slotOf(thread);
    // It replaces another suggestion, but never the user's own words.
    const typed = draftAt(slot).text;
    const last = requests.find((request) => typed.endsWith(request.text));
    if (last) updateDraft(slot, { text: typed.slice(0, -last.text.length) });
    addToDraft(slot, text);
    focusComposer();
  };
  return (
    <div className="welcome-stack">
      <Hero as="h2" title={t("What’s next for {project}?", { project: project ?? "" })}>
        {t("The agent hands independent work to helpers, which run side by side and report back.")}
      </Hero>
      <div className="suggestions">
        {requests.map(({ type, title, text }) => (
          <button key={type} type="button" className="tile" onClick={() => suggest(text)}>
            <Badge type={type} />
            <span className="menu-text">
              <b>{title}</b> <small>{text}</small>
            </span>
          </button>
        ))}
      </div>
      <Moved />
    </div>
  );
}
