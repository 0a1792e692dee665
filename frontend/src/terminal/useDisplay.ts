import { useEffect, useRef, useState } from "react";
import { Display, fontReady } from "./display";
import { useTerminal } from "./state";

/** Puts a Display in the element that gets host. Only one that is shown polls, since a browser has few connections. */
export function useDisplay(source: "shell" | "serial", label: string, shown: boolean) {
  const host = useRef<HTMLDivElement>(null);
  const [display, setDisplay] = useState<Display>();
  const [content, setContent] = useState<"unknown" | "none" | "some">("unknown");
  const spoken = useTerminal((state) => state.spoken);

  useEffect(() => {
    const life = new AbortController();
    void fontReady.then(() => {
      if (life.signal.aborted || !host.current) return;
      const made = new Display(host.current, source === "serial", life.signal);
      made.terminal.textarea?.setAttribute("aria-label", label);
      setDisplay(made);
    });
    return () => life.abort();
  }, [source, label]);

  useEffect(() => {
    if (!display || !shown) return;
    const following = new AbortController();
    void display.follow(following.signal, () => {
      const { cursorX, cursorY, baseY } = display.terminal.buffer.active;
      setContent(cursorX + cursorY + baseY > 0 ? "some" : "none");
    });
    return () => following.abort();
  }, [display, shown]);

  useEffect(() => {
    if (display) display.terminal.options.screenReaderMode = spoken;
  }, [display, spoken]);

  return { host, display, content };
}
