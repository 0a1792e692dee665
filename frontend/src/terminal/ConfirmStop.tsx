import { show } from "../store/store";
import { Dialog } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";

export function ConfirmStop({ force }: { force: () => Promise<unknown> }) {
  const { run, busy, error } = useAction();
  const footer = (
    <>
      <Failure error={error} />
      <button type="button" className="button primary" data-autofocus onClick={() => show(null)}>
        {t("Let it finish")}
      </button>
      <button
        type="button"
        className="button"
        disabled={busy}
        onClick={() => run(() => force().then(() => show(null)))}
      >
        {t("Stop anyway")}
      </button>
    </>
  );
  return (
    <Dialog
      title={t("A board is being flashed")}
      description={t("Stopping now can leave the board unable to start.")}
      size="small"
      footer={footer}
    />
  );
}
