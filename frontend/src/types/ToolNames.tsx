import { t } from "../words/t";

/** What a type's restrictions come to. */
export function ToolNames({ tools }: { tools: string[] | null }) {
  if (tools === null) return t("May use every tool.");
  if (tools.length === 0) return t("May use no tools.");
  return t("May use {tools}.", { tools: tools.join(", ") });
}
