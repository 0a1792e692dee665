import { show, useStore } from "../store/store";

let reviewing = false;

/** Opens Settings at what the project would run. */
export function review() {
  reviewing = true;
  show({ kind: "settings" });
}

/** Whether Settings was opened for that. */
export function isReviewing(): boolean {
  return reviewing;
}

useStore.subscribe(({ overlay }, before) => {
  if (!overlay && before.overlay) reviewing = false;
});
