import { type KeyboardEvent, useEffect } from "react";
import { t } from "../words/t";
import { dropTypeAhead, useTerminal } from "./state";

/** The keys that a text field would use otherwise than a shell. */
const shellKeys: Record<string, string> = { Tab: "\t", ArrowUp: "\x1b[A", ArrowDown: "\x1b[B" };

function onKeyDown(event: KeyboardEvent) {
  const { ahead } = useTerminal.getState();
  const key = event.shiftKey ? undefined : shellKeys[event.key];
  if (key) useTerminal.setState({ ahead: ahead + key });
  else if (event.ctrlKey && ["c", "u"].includes(event.key)) useTerminal.setState({ ahead: ahead.replace(/.*$/, "") });
  else return;
  event.preventDefault();
}

/** Takes the keys from the moment that the shell is wanted until it listens, so that no command loses its start. */
export function TypeAhead() {
  const { wanted, ahead } = useTerminal();
  useEffect(() => dropTypeAhead, []);
  if (!wanted) return null;
  return (
    <textarea
      className="unseen"
      aria-label={t("Typing ahead")}
      // biome-ignore lint/a11y/noAutofocus: it stands in for the shell, which the user has just asked for
      autoFocus
      spellCheck={false}
      value={ahead}
      onChange={({ target }) => useTerminal.setState({ ahead: target.value })}
      onKeyDown={onKeyDown}
      // Whoever has turned to another field must not have the rest of a sentence go to the shell.
      onBlur={({ target }) => document.activeElement !== target && useTerminal.setState({ wanted: false })}
    />
  );
}
