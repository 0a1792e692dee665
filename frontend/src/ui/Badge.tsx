import { memo } from "react";
import type { Status } from "../api/types.gen";
import { badgeOf, type Pattern, parsePattern } from "./pattern";
import "./badge.css";

/** The lit dots fall into three slanting bands, which a pulse dims in turn. */
const bands = [0, 1, 2];

function Dots({ dots }: { dots: Pattern }) {
  const path = (keep: (on: boolean, band: number) => boolean) =>
    dots
      .map((on, i) => {
        const [x, y] = [i % 5, Math.floor(i / 5)];
        return keep(on, Math.floor((x + y) / 3)) ? `M${1.5 + 4 * x} ${1.5 + 4 * y}h.001` : "";
      })
      .join("");
  return (
    <svg viewBox="0 0 19 19" aria-hidden="true">
      <path className="dots-off" d={path((on) => !on)} />
      {bands.map((band) => (
        <path key={band} className="dots-on" data-band={band} d={path((on, at) => on && at === band)} />
      ))}
    </svg>
  );
}

/** A helper's type as a matrix of dots. Whoever shows one also says type and status in words. */
export const Badge = memo(function Badge({ type, status }: { type: string; status?: Status }) {
  const { hue, dots } = badgeOf(type);
  return (
    <span className="badge" data-type={type} data-status={status} style={{ color: `var(--${hue})` }}>
      <Dots dots={dots} />
    </span>
  );
});

const logo = parsePattern("...## ..#.. ##### ..#.. ...##");

export function Logo({ size }: { size: number }) {
  return (
    <span className="badge logo" style={{ width: size, height: size }}>
      <Dots dots={logo} />
    </span>
  );
}
