import { startThread } from "../composer/focus";
import { bindFiles } from "../composer/receive";
import { rescueAnswers } from "../requests/answers";
import { stop } from "../store/actions";
import { select, show, useStore } from "../store/store";
import { isActive } from "../store/threads";
import { markWhatIsRead } from "../threads/unread";
import { isChord } from "../ui/keys";
import { language } from "../words/language";
import { dismissToastOnLeaving } from "./Toast";

/** Sets up what belongs to the window as a whole. */
export function bindWindow() {
  document.documentElement.lang = language;
  window.addEventListener("keydown", shortcut);

  bindFiles();
  markWhatIsRead();
  rescueAnswers();
  dismissToastOnLeaving();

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
  } else if (isChord(event, "n")) {
    startThread();
  } else if (isChord(event, "k")) {
    show({ kind: "find" });
  } else if (event.key === "ArrowUp" && event.altKey && thread?.parent) {
    select(thread.parent);
  } else {
    return;
  }
  event.preventDefault();
}
