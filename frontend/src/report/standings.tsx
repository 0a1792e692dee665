import { Check, CircleHelp, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Reference, Standing } from "../api/types.gen";
import { t } from "../words/t";

export const standings: Record<Standing, { icon: ReactNode; tone: string; title: string }> = {
  verified: { icon: <Check />, tone: "green", title: t("Verified") },
  unverified: { icon: <CircleHelp />, tone: "amber", title: t("Unverified") },
  contradicted: { icon: <X />, tone: "red", title: t("Contradicted") },
};

/** How a report's references stand, in few enough words for its closed row. */
export function Tally({ references }: { references: Reference[] }) {
  const counted = (some: number, standing: Standing) => {
    const parts = { some, count: references.length, standing: standings[standing].title.toLowerCase() };
    return doubts.length > 1
      ? t("{some} {standing}", parts)
      : t("{some} of {count} reference {standing}|{some} of {count} references {standing}", parts);
  };
  const doubts = (["contradicted", "unverified"] as const)
    .map((standing) => ({ standing, count: references.filter((each) => each.standing === standing).length }))
    .filter(({ count }) => count > 0);
  if (references.length === 0) return null;
  if (doubts.length === 0) return <span className="chip green">{counted(references.length, "verified")}</span>;
  return doubts.map(({ standing, count }) => (
    <span key={standing} className={`chip ${standings[standing].tone}`}>
      {standings[standing].icon}
      {counted(count, standing)}
    </span>
  ));
}
