import { show } from "../store/store";
import { Dialog } from "../ui/Dialog";
import { t } from "../words/t";
import { act } from "./act";

export function ConfirmQuit() {
  const footer = (
    <>
      <button type="button" className="button" data-autofocus onClick={() => show(null)}>
        {t("Keep working")}
      </button>
      <button type="button" className="button primary" onClick={() => act("forceQuit")}>
        {t("Stop and quit")}
      </button>
    </>
  );
  return (
    <Dialog
      title={t("Threads are still working")}
      description={t("Quitting interrupts them. You can resume them when you open this project again.")}
      size="small"
      footer={footer}
    />
  );
}
