import type { Grant } from "../api/types.gen";
import { t } from "../words/t";

/** What a standing permission covers, as words and the exact thing that they lead up to. */
export function describeGrant({ effect, target }: Grant): { words: string; target: string } {
  switch (effect) {
    case "edit":
      return { words: target ? t("editing") : t("editing the project’s files"), target };
    case "read":
      return { words: t("reading"), target };
    case "fetch":
      return { words: t("requests to"), target };
    case "command":
      return { words: t("running#grant"), target };
    case "none":
      return { words: t("using"), target };
  }
}
