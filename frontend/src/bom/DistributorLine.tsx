import type { Distributor } from "../api/types.gen";
import { t } from "../words/t";
import "./distributorLine.css";

export function DistributorLine({ distributor: { name, host, ready } }: { distributor: Distributor }) {
  return (
    <p className="distributor-line">
      {name} <code className="clip muted">{host}</code>{" "}
      <span className={ready ? "chip green" : "chip"}>{ready ? t("Ready") : t("Not set up")}</span>
    </p>
  );
}
