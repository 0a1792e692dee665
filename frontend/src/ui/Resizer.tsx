import { useState } from "react";
import { recall, remember } from "../store/storage";
import { t } from "../words/t";

/** A pane at one side of the window, and the widths that it can have. */
export interface Pane {
  name: string;
  side: "left" | "right";
  narrowest: number;
  usual: number;
  widest: number;
}

const keySteps: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };

export function useWidth(pane: Pane): [number, (width: number) => void] {
  const key = pane.name.toLowerCase();
  const clamp = (width: number) => Math.round(Math.min(pane.widest, Math.max(pane.narrowest, width)));
  const [width, setWidth] = useState(() => clamp(Number(recall(key)) || pane.usual));
  return [
    width,
    (next) => {
      setWidth(clamp(next));
      remember(key, String(clamp(next)));
    },
  ];
}

export function Resizer({ pane, width, onResize }: { pane: Pane; width: number; onResize: (width: number) => void }) {
  const left = pane.side === "left";
  return (
    <hr
      className="resizer"
      data-side={pane.side}
      tabIndex={0}
      aria-label={left ? t("Sidebar width") : t("Panel width")}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={pane.narrowest}
      aria-valuemax={pane.widest}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) onResize(left ? clientX : window.innerWidth - clientX);
      }}
      onDoubleClick={() => onResize(pane.usual)}
      onKeyDown={({ key, currentTarget }) => {
        const step = keySteps[key];
        // A small window can hold the pane below its chosen width.
        if (step) onResize((currentTarget.parentElement?.offsetWidth ?? width) + (left ? step : -step));
      }}
    />
  );
}
