import type { MouseEvent } from "react";

/** For onClickCapture, where a click puts another button under the pointer. A double click must not press that too. */
export function ignoreSecondClick(event: MouseEvent) {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest("button"))) return;
  event.preventDefault();
  event.stopPropagation();
}
