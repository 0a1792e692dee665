import { ArrowRight, Clapperboard } from "lucide-react";
import { t } from "../words/t";

export function DemoTile({ disabled, onClick }: { disabled: boolean; onClick: () => void }) {
  return (
    <button type="button" className="tile" disabled={disabled} onClick={onClick}>
      <Clapperboard />
      <span className="menu-text">
        <b>{t("Try the demo")}</b> <small>{t("An example board and a scripted model. No key needed.")}</small>
      </span>
      <ArrowRight className="tile-arrow" />
    </button>
  );
}
