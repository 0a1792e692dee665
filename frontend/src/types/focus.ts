/** A ref for what takes the place of the button that had the focus. */
export function focusOnMount(element: HTMLElement | null) {
  element?.focus({ preventScroll: true });
  // Unlike focus, this leaves the scroll margin that shows a field's label.
  element?.scrollIntoView({ block: "nearest" });
}

/** Parks the focus on the dialog's body, before the element that has it goes. */
export function focusBody(within: Element | null) {
  within?.closest<HTMLElement>(".dialog-body")?.focus({ preventScroll: true });
}
