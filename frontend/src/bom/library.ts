import type { Offer } from "../api/types.gen";
import { t } from "../words/t";

/** An offer's standing for assembly at JLCPCB, or "" at another distributor. */
export function libraryLabel({ library }: Offer): string {
  const labels: Record<string, string> = {
    basic: t("Basic part"),
    preferred: t("Preferred part"),
    extended: t("Extended part"),
  };
  return labels[library] ?? "";
}
