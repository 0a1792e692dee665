import { Fragment } from "react";
import { separator } from "./format";

/** Paths as a list in prose. Beyond the first few they are only counted. */
export function Paths({ paths, most = paths.length }: { paths: string[]; most?: number }) {
  const shown = paths.length > most + 1 ? paths.slice(0, most) : paths;
  const rest = paths.slice(shown.length);
  return (
    <>
      {shown.map((path, i) => (
        <Fragment key={path}>
          {separator(i, paths.length)}
          <code>{path}</code>
        </Fragment>
      ))}
      {rest.length > 0 && ` and ${rest.length} more`}
    </>
  );
}
