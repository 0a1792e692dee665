import { recall, remember } from "../store/storage";

type Language = "en" | "ja";

function resolve(chosen: string | null): Language {
  if (chosen === "en" || chosen === "ja") return chosen;
  const system = globalThis.navigator?.languages?.find((tag) => /^(en|ja)\b/.test(tag));
  return system?.startsWith("ja") ? "ja" : "en";
}

/** Fixed for the life of the page, so that any module can word its constants as it loads. */
export const language = resolve(recall("language"));

/** Takes up the saved choice, which is empty to follow the system. The page reloads if that changes its language. */
export function followLanguage(chosen: string) {
  remember("language", chosen);
  // With storage switched off, the choice cannot outlast a reload.
  if (resolve(recall("language")) !== language) location.reload();
}
