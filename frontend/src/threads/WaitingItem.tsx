import { Inbox } from "lucide-react";
import { show } from "../store/store";
import { t } from "../words/t";
import { useWaiting } from "./useWaiting";

export function WaitingItem() {
  const { count } = useWaiting();
  return (
    <button type="button" className="side-item" onClick={() => show({ kind: "waiting" })}>
      <Inbox />
      <span className="clip">{t("Waiting for you")}</span> {count > 0 && <span className="chip amber">{count}</span>}
    </button>
  );
}
