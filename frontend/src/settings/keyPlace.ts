import { t } from "../words/t";

const places: Record<string, string> = {
  environment: t("Key from the environment"),
  keyring: t("Key in the system keyring"),
  file: t("Key in a file that only you can read"),
};

export function keyPlace(source: string): string {
  return places[source] ?? t("No key");
}
