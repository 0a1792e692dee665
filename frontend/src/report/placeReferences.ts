import type { InlineCode, Parent, PhrasingContent, Root, RootContent, Text } from "mdast";
import type { Reference } from "../api/types.gen";
import { t } from "../words/t";

type Leaf = Text | InlineCode;

interface Span {
  index: number;
  start: number;
  end: number;
}

const gravity = { contradicted: 0, unverified: 1, verified: 2 };

/** A reference's text without the Markdown that the parser takes out of the report. */
export function plainText({ text }: Reference): string {
  return text.replace(/`|\*\*/g, "").trim();
}

/** Finds a text as a whole: usb.zen:3 is in neither usb.zen:31 nor old/usb.zen:3. */
function patternOf(text: string): RegExp {
  const body = text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+");
  const before = /^\w/.test(text) ? "(?<!\\w|\\w[./\\\\-])" : "";
  const after = /\w$/.test(text) ? "(?!\\w|[.:–-]\\d|\\.[a-z])" : "";
  return new RegExp(before + body + after, "g");
}

function cite(index: number, value: string): PhrasingContent {
  const data = { hName: "cite", hProperties: { dataReference: index } };
  return { type: "emphasis", data, children: [{ type: "text", value }] };
}

/** The part of a run of leaves between two offsets into their joined text. */
function slice(run: Leaf[], start: number, end: number): Leaf[] {
  let offset = 0;
  return run.flatMap(({ type, value: all }) => {
    const value = all.slice(Math.max(0, start - offset), Math.max(0, end - offset));
    offset += all.length;
    return value ? [{ type, value }] : [];
  });
}

/**
 * A remark plug-in: each reference's text becomes a <cite> with its index.
 * Those that stand nowhere, or only in a link or a code block, are listed at the end.
 */
export function placeReferences(references: Reference[]) {
  // Where two claim the same words, the longer wins and then the graver, so that no doubt is shown as a tick.
  const wanted = references
    .map((reference, index) => ({ index, text: plainText(reference), rank: gravity[reference.standing] }))
    .filter(({ text }) => text !== "")
    .sort((a, b) => b.text.length - a.text.length || a.rank - b.rank)
    .map(({ index, text }) => ({ index, pattern: patternOf(text) }));

  return (root: Root) => {
    const placed = new Set<number>();

    // Prose and inline code are searched together, for a reference such as `ldo.pdf` p. 6.
    function mark(run: Leaf[]): PhrasingContent[] {
      const text = run.map((leaf) => leaf.value).join("");
      const spans: Span[] = [];
      for (const { index, pattern } of wanted) {
        for (const match of text.matchAll(pattern)) {
          const [start, end] = [match.index, match.index + match[0].length];
          if (spans.every((span) => end <= span.start || start >= span.end)) spans.push({ index, start, end });
        }
      }
      const marked: PhrasingContent[] = [];
      let at = 0;
      for (const { index, start, end } of spans.sort((a, b) => a.start - b.start)) {
        // A chip needs no brackets, and a line can break between one and the chip.
        const bracket = Number(text[start - 1] === "(" && text[end] === ")");
        marked.push(...slice(run, at, start - bracket), cite(index, text.slice(start, end)));
        placed.add(index);
        at = end + bracket;
      }
      return [...marked, ...slice(run, at, text.length)];
    }

    function visit(parent: Parent) {
      const children: RootContent[] = [];
      const run: Leaf[] = [];
      for (const child of parent.children) {
        if (child.type === "text" || child.type === "inlineCode") {
          run.push(child);
          continue;
        }
        children.push(...mark(run.splice(0)), child);
        if ("children" in child && child.type !== "link" && child.type !== "linkReference") visit(child);
      }
      parent.children = [...children, ...mark(run)];
    }

    visit(root);
    const rest = references.flatMap((each, index) => (placed.has(index) ? [] : cite(index, plainText(each))));
    if (rest.length === 0) return;
    root.children.push({
      type: "paragraph",
      data: { hProperties: { className: ["also-cited"] } },
      children: [{ type: "text", value: t("Also cited") }, ...rest],
    });
  };
}
