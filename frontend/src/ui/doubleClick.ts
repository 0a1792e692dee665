/** Keeps the second half of a double click from a button that the first half brought under the pointer, or renamed. */
export function guardDoubleClicks() {
  let first: { button: Element | null; name?: string | null } = { button: null };
  window.addEventListener(
    "click",
    (event) => {
      const button = event.target instanceof Element ? event.target.closest("button") : null;
      const name = button?.getAttribute("aria-label") ?? button?.textContent;
      if (event.detail === 1) first = { button, name };
      if (event.detail < 2 || !button || (button === first.button && name === first.name)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    },
    true,
  );
}
