import type { OpenRequest } from "../api/types.gen";
import { openProject } from "../store/actions";
import { show } from "../store/store";
import { Dialog } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { baseName } from "../ui/format";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";

export function ConfirmSwitch({ request }: { request: OpenRequest }) {
  const { run, busy, error } = useAction();
  const description = request.demo
    ? t("Opening the demo stops the work in this project.")
    : t("Opening {name} stops the work in this project.", { name: baseName(request.dir ?? "") });
  const footer = (
    <>
      <Failure error={error} />
      <button type="button" className="button" data-autofocus onClick={() => show(null)}>
        {t("Keep working")}
      </button>
      <button
        type="button"
        className="button primary"
        disabled={busy}
        onClick={() => run(() => openProject({ ...request, force: true }))}
      >
        {t("Stop and open")}
      </button>
    </>
  );
  return <Dialog title={t("Threads are still working")} description={description} size="small" footer={footer} />;
}
