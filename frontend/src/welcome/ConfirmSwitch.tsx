import type { OpenRequest } from "../api/types.gen";
import { openProject } from "../store/actions";
import { show } from "../store/store";
import { Dialog } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { baseName } from "../ui/format";
import { useAction } from "../ui/useAction";

export function ConfirmSwitch({ request }: { request: OpenRequest }) {
  const { run, busy, error } = useAction();
  const next = request.demo ? "the demo" : baseName(request.dir ?? "");
  const footer = (
    <>
      <Failure error={error} />
      <button type="button" className="button" data-autofocus onClick={() => show(null)}>
        Keep working
      </button>
      <button
        type="button"
        className="button primary"
        disabled={busy}
        onClick={() => run(() => openProject({ ...request, force: true }))}
      >
        Stop and open
      </button>
    </>
  );
  return (
    <Dialog
      title="Threads are still working"
      description={`Opening ${next} stops the work in this project.`}
      size="small"
      footer={footer}
    />
  );
}
