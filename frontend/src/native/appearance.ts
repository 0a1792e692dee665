import { call } from "../api/client";
import { report } from "../store/actions";
import { useStore } from "../store/store";
import { followLanguage, language } from "../words/language";

/** Keeps the page, and the window's menus, in the saved theme and language. */
export function followAppearance() {
  const root = document.documentElement;
  const systemIsLight = matchMedia("(prefers-color-scheme: light)");
  // Until the first sync, the saved theme is the one that the page was served with.
  const served = root.dataset.theme;
  let dressed = "";
  const apply = () => {
    const { app } = useStore.getState();
    const theme = (app ? app.appearance.theme : served) || (systemIsLight.matches ? "light" : "dark");
    root.dataset.theme = theme;
    if (!app?.native || dressed === theme) return;
    dressed = theme;
    report(call("dress", { light: theme === "light", language }));
  };
  root.lang = language;
  apply();
  systemIsLight.addEventListener("change", apply);
  useStore.subscribe(({ app }, before) => {
    if (!app || app === before.app) return;
    if (app.appearance.language !== before.app?.appearance.language) followLanguage(app.appearance.language);
    apply();
  });
}
