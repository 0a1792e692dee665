import { create } from "zustand";
import { recall, remember } from "../store/storage";

interface State {
  view: "shell" | "serial";
  /** The shell is to take the focus as soon as it is shown. */
  wanted: boolean;
  /** What was typed for the shell before it listened. */
  ahead: string;
  /** Output is also laid out for a screen reader, which is slower. */
  spoken: boolean;
}

export const useTerminal = create<State>(() => ({
  view: recall("terminal.view") === "serial" ? "serial" : "shell",
  wanted: false,
  ahead: "",
  spoken: recall("terminal.spoken") !== null,
}));

useTerminal.subscribe(({ view, spoken }) => {
  remember("terminal.view", view);
  remember("terminal.spoken", spoken ? "yes" : "");
});

export function dropTypeAhead() {
  useTerminal.setState({ wanted: false, ahead: "" });
}

export function focusShell() {
  useTerminal.setState(({ view }) => ({ wanted: view === "shell" }));
}
