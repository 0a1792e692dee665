type Key = Pick<KeyboardEvent, "keyCode" | "isComposing" | "timeStamp">;

const imeKeyCode = 229;
const graceMillis = 500;

/** Tells the keys that belong to an input method from those meant for the app. */
export class ImeGuard {
  private endedAt = Number.NEGATIVE_INFINITY;

  compositionEnded(timeStamp: number) {
    this.endedAt = timeStamp;
  }

  /** WebKit sends the key that ended a composition after compositionend, marked only by its keyCode. */
  owns(key: Key): boolean {
    if (key.isComposing) return true;
    const justEnded = key.timeStamp - this.endedAt < graceMillis;
    this.endedAt = Number.NEGATIVE_INFINITY;
    return justEnded && key.keyCode === imeKeyCode;
  }
}

/** Keeps an input method's keys from every handler and form in the page, so no field can forget to. */
export function guardIme() {
  const guard = new ImeGuard();
  window.addEventListener("compositionend", (event) => guard.compositionEnded(event.timeStamp), true);
  window.addEventListener(
    "keydown",
    (event) => {
      if (!guard.owns(event)) return;
      event.stopImmediatePropagation();
      if (event.key === "Enter" && !event.isComposing) event.preventDefault();
    },
    true,
  );
}
