import type { Paragraph, Root, RootContent } from "mdast";
import { language } from "../words/language";
import { t } from "../words/t";

const severity = /^(critical|major|minor|passed|not checked)[:.]?$/i;

const names: Record<string, string> = {
  critical: t("Critical"),
  major: t("Major"),
  minor: t("Minor"),
  passed: t("Passed"),
  "not checked": t("Not checked"),
};

/** A remark plug-in: a bold severity at the start of a paragraph or list item becomes a chip. */
export function severityChips() {
  return function visit(node: Root | RootContent) {
    if (node.type === "paragraph") markChip(node);
    else if ("children" in node) node.children.forEach(visit);
  };
}

function markChip({ children: [lead, rest] }: Paragraph) {
  if (lead?.type !== "strong" || lead.children.length !== 1) return;
  const [text] = lead.children;
  if (text?.type !== "text") return;
  const word = severity.exec(text.value.trim())?.[1];
  if (!word) return;
  // English keeps the model's own capitals.
  text.value = language === "en" ? word : (names[word.toLowerCase()] ?? word);
  lead.data = { hProperties: { className: ["chip"], dataSeverity: word.toLowerCase() } };
  // The chip does the job of the colon or dash. A minus sign before a figure has no space after it.
  if (rest?.type === "text") rest.value = rest.value.replace(/^\s*(?:[:—]|[.–-](?=\s))\s*/, " ");
}
