import { Check, CircleHelp, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Reference, Standing } from "../api/types.gen";
import { plural } from "../ui/format";

export const standings: Record<Standing, { icon: ReactNode; tone: string; title: string }> = {
  verified: { icon: <Check />, tone: "green", title: "Verified" },
  unverified: { icon: <CircleHelp />, tone: "amber", title: "Unverified" },
  contradicted: { icon: <X />, tone: "red", title: "Contradicted" },
};

/** How a report's references stand, in few enough words for its closed row. */
export function Tally({ references }: { references: Reference[] }) {
  const all = plural(references.length, "reference");
  const doubts = (["contradicted", "unverified"] as const)
    .map((standing) => ({ standing, count: references.filter((each) => each.standing === standing).length }))
    .filter(({ count }) => count > 0);
  if (references.length === 0) return null;
  if (doubts.length === 0) return <span className="chip green">{`${references.length} of ${all} verified`}</span>;
  return doubts.map(({ standing, count }) => (
    <span key={standing} className={`chip ${standings[standing].tone}`}>
      {standings[standing].icon}
      {doubts.length === 1 ? `${count} of ${all} ${standing}` : `${count} ${standing}`}
    </span>
  ));
}
