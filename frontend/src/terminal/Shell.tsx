import { RotateCw } from "lucide-react";
import { useCallback, useEffect, useId, useRef } from "react";
import { call } from "../api/client";
import type { ShellState } from "../api/types.gen";
import { useStore } from "../store/store";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t, tx } from "../words/t";
import { clipboardKey, connectShell } from "./keys";
import { focusShell, useTerminal } from "./state";
import { useDisplay } from "./useDisplay";

export function Shell({ state, shown }: { state: ShellState; shown: boolean }) {
  const { host, display, content } = useDisplay("shell", t("Shell"), shown);
  const wanted = useTerminal((terminal) => terminal.wanted);
  const { run, error } = useAction();
  const button = useRef<HTMLButtonElement>(null);
  const hint = useId();

  const start = useCallback(async () => {
    if (!display) return;
    const thread = useStore.getState().selected ?? undefined;
    await call("startShell", { thread, columns: display.terminal.cols, rows: display.terminal.rows });
  }, [display]);

  // The first shell starts once the screen listens, so that its first questions are answered.
  const due = shown && content !== "unknown" && !state.running && state.exit === undefined;
  useEffect(() => {
    if (due) void run(start);
  }, [due, start]);

  const ended = state.exit !== undefined;
  useEffect(() => {
    if (!display) return;
    const { terminal } = display;
    terminal.options.disableStdin = !state.running;
    terminal.textarea?.setAttribute("aria-describedby", hint);
    terminal.attachCustomKeyEventHandler((event) => {
      // The window's shortcuts, Esc above all, are the shell's keys here.
      if (!event.metaKey) event.stopPropagation();
      if (event.key === "Escape" && event.shiftKey) {
        event.preventDefault();
        document.querySelector<HTMLElement>(".terminal-views [aria-selected=true]")?.focus();
        return false;
      }
      return !clipboardKey(terminal, event) && state.running;
    });
    if (ended && document.activeElement === terminal.textarea) button.current?.focus();
    return state.running ? connectShell(display) : undefined;
  }, [display, state.running, ended, hint]);

  useEffect(() => {
    if (!wanted || !shown || !display || !state.running) return;
    display.terminal.focus();
    useTerminal.setState({ wanted: false });
  }, [wanted, shown, display, state.running]);

  return (
    <>
      <div className="screen">
        <div ref={host} />
      </div>
      <Failure error={error} />
      <div className="terminal-foot">
        <p id={hint} className="clip" role="status">
          {state.exit === undefined
            ? tx("{keys} leaves the terminal", { keys: <kbd>Shift Esc</kbd> })
            : t("The shell ended with status {status}.", { status: state.exit })}
        </p>
        <button
          ref={button}
          type="button"
          className={state.running ? "button compact quiet" : "button compact"}
          onClick={() => run(() => (state.running ? call("endShell", {}) : start().then(focusShell)))}
        >
          {!state.running && <RotateCw />}
          {state.running ? t("End shell") : t("New shell")}
        </button>
      </div>
    </>
  );
}
