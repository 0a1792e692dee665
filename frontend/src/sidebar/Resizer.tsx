import { useState } from "react";
import { recall, remember } from "../store/storage";

const [narrowest, usual, widest] = [200, 250, 420];
const keySteps: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };

const clamp = (width: number) => Math.round(Math.min(widest, Math.max(narrowest, width)));

export function useSidebarWidth(): [number, (width: number) => void] {
  const [width, setWidth] = useState(() => clamp(Number(recall("sidebar")) || usual));
  return [
    width,
    (next) => {
      setWidth(clamp(next));
      remember("sidebar", String(clamp(next)));
    },
  ];
}

export function Resizer({ width, onResize }: { width: number; onResize: (width: number) => void }) {
  return (
    <hr
      className="resizer"
      tabIndex={0}
      aria-label="Sidebar width"
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={narrowest}
      aria-valuemax={widest}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && onResize(event.clientX)}
      onDoubleClick={() => onResize(usual)}
      onKeyDown={(event) => {
        const step = keySteps[event.key];
        if (step) onResize(width + step);
      }}
    />
  );
}
