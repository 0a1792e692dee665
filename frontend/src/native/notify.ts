import { call } from "../api/client";
import { select, useStore } from "../store/store";
import { type News, newsBetween } from "./news";

const longestBody = 200;

/** Sends system notifications while the window is not in front. */
export function followNews() {
  useStore.subscribe((now, before) => {
    // The threads of a project that has just opened are not news.
    if (now.threads === before.threads || now.epoch !== before.epoch || document.hasFocus()) return;
    for (const news of newsBetween(before.threads, now.threads)) {
      const letters = [...news.body];
      const body = letters.length > longestBody ? `${letters.slice(0, longestBody).join("")}…` : news.body;
      // A desktop may have no notification server, and the sidebar shows the same.
      if (now.app?.native) call("notify", { ...news, body }).catch(() => {});
      else inBrowser({ ...news, body });
    }
  });
}

function inBrowser({ thread, title, body }: News) {
  if (!("Notification" in window) || Notification.permission !== "granted") return;
  try {
    const notification = new Notification(title, { body, icon: "/icon.svg" });
    notification.onclick = () => {
      window.focus();
      select(thread);
      notification.close();
    };
  } catch {
    // Browsers on phones take notifications only from a service worker.
  }
}
