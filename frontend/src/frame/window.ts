import { startThread } from "../composer/focus";
import { stop } from "../store/actions";
import { select, useStore } from "../store/store";
import { isActive } from "../store/threads";

export const newThreadKeys = navigator.userAgent.includes("Mac") ? "⌘ N" : "Ctrl N";

/** Sets up what belongs to the window as a whole. */
export function bindWindow() {
  window.addEventListener("keydown", shortcut);

  // WebKit would replace the app with a dropped file.
  for (const name of ["dragenter", "dragover", "drop"]) {
    window.addEventListener(name, (event) => event.preventDefault());
  }

  // Pulses and glows that step on the same beat are painted together, however many there are.
  window.addEventListener("animationstart", ({ target }) => {
    for (const animation of target instanceof Element ? target.getAnimations() : []) {
      if (animation.effect?.getTiming().iterations === Number.POSITIVE_INFINITY) animation.startTime = 0;
    }
  });

  const markHidden = () => document.documentElement.toggleAttribute("data-hidden", document.hidden);
  markHidden();
  document.addEventListener("visibilitychange", markHidden);
}

function shortcut(event: KeyboardEvent) {
  const { threads, selected, overlay } = useStore.getState();
  // Whatever Esc closes marks the event as used.
  if (event.defaultPrevented || overlay) return;
  const thread = selected ? threads[selected] : undefined;
  if (event.key === "Escape" && !event.repeat && thread && isActive(thread)) {
    stop(thread.id);
  } else if (event.key.toLowerCase() === "n" && (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey) {
    startThread();
  } else if (event.key === "ArrowUp" && event.altKey && thread?.parent) {
    select(thread.parent);
  } else {
    return;
  }
  event.preventDefault();
}
