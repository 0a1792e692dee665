import Anser from "anser";
import { memo } from "react";
import "./reading.css";

/** A command's output in its colours, which are mapped to the theme's so that they can be read in both. */
export const Ansi = memo(function Ansi({ text }: { text: string }) {
  return Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map(({ content, fg, decorations }, i) => (
    <span key={i} className={`${fg?.replace("bright-", "") ?? ""}${decorations.includes("bold") ? " ansi-bold" : ""}`}>
      {content}
    </span>
  ));
});
