import { RotateCw } from "lucide-react";
import { useCallback, useEffect, useId, useRef } from "react";
import { call } from "../api/client";
import type { ShellState } from "../api/types.gen";
import { useStore } from "../store/store";
import { Failure } from "../ui/Failure";
import { ignoreSecondClick } from "../ui/secondClick";
import { useAction } from "../ui/useAction";
import { t, tx } from "../words/t";
import { clipboardKey, connectShell } from "./keys";
import { dropTypeAhead, focusShell, useTerminal } from "./state";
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
    try {
      await call("startShell", { thread, columns: display.terminal.cols, rows: display.terminal.rows });
    } catch (failure) {
      dropTypeAhead();
      throw failure;
    }
  }, [display]);

  // A shell starts once the screen listens, so that its first questions are answered. Only the first starts unasked.
  const due = shown && content !== "unknown" && !state.running && (state.exit === undefined || wanted);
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
    if (!shown || !display || !state.running) return;
    const { ahead } = useTerminal.getState();
    if (wanted) display.terminal.focus();
    if (ahead) display.terminal.input(ahead.replaceAll("\n", "\r"));
    dropTypeAhead();
  }, [wanted, shown, display, state.running]);

  return (
    <>
      <div className="screen">
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the focus is that of the field which xterm.js puts here */}
        <div ref={host} onFocus={() => !state.running && !ended && focusShell()} />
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
          onClickCapture={ignoreSecondClick}
          onClick={() => (state.running ? run(() => call("endShell", {})) : focusShell())}
        >
          {!state.running && <RotateCw />}
          {state.running ? t("End shell") : t("New shell")}
        </button>
      </div>
    </>
  );
}
