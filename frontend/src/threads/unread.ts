import { call } from "../api/client";
import { report } from "../store/actions";
import { useStore } from "../store/store";

/** The open thread, if the user has marked it unread. It stays so until it is opened again. */
let kept: string | undefined;

export function markUnread(thread: string) {
  if (thread === useStore.getState().selected) kept = thread;
  report(call("mark", { thread, unread: true }));
}

/** Clears the open thread's unread mark whenever the window is in front. */
export function markWhatIsRead() {
  let asked: object | undefined;
  const check = () => {
    const { selected, threads } = useStore.getState();
    const thread = threads[selected ?? ""];
    if (selected !== kept) kept = undefined;
    if (!thread?.unread || kept || thread === asked || document.hidden || !document.hasFocus()) return;
    asked = thread;
    // If this fails the mark stays, and the thread's next change tries again.
    call("mark", { thread: thread.id, unread: false }).catch(() => {});
  };
  useStore.subscribe(check);
  window.addEventListener("focus", check);
  document.addEventListener("visibilitychange", check);
}
