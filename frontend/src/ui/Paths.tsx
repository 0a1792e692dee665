import { Fragment } from "react";
import { tx } from "../words/t";
import { separator } from "./format";

/** Paths as a list in prose. Beyond the first few they are only counted. */
export function Paths({ paths, most = paths.length }: { paths: string[]; most?: number }) {
  const shown = paths.length > most + 1 ? paths.slice(0, most) : paths;
  const count = paths.length - shown.length;
  const list = shown.map((path, i) => (
    <Fragment key={path}>
      {separator(i, paths.length)}
      <code>{path}</code>
    </Fragment>
  ));
  return count > 0 ? tx("{list} and {count} more", { list, count }) : list;
}
