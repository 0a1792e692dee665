import type { OpenRequest } from "../api/types.gen";
import { act } from "../native/act";
import { openProject } from "../store/actions";
import { show } from "../store/store";
import { Question } from "../ui/Dialog";
import { baseName } from "../ui/format";
import { t } from "../words/t";

export function ConfirmQuit() {
  return (
    <Question
      title={t("Threads are still working")}
      description={t("Quitting interrupts them. You can resume them when you open this project again.")}
      no={t("Keep working")}
      yes={t("Stop and quit")}
      onYes={async () => act("forceQuit")}
    />
  );
}

export function ConfirmSwitch({ request }: { request: OpenRequest }) {
  const description = request.demo
    ? t("Opening the demo stops the work in this project.")
    : t("Opening {name} stops the work in this project.", { name: baseName(request.dir ?? "") });
  return (
    <Question
      title={t("Threads are still working")}
      description={description}
      no={t("Keep working")}
      yes={t("Stop and open")}
      onYes={() => openProject({ ...request, force: true })}
    />
  );
}

export function ConfirmStop({ force }: { force: () => Promise<unknown> }) {
  return (
    <Question
      title={t("A board is being flashed")}
      description={t("Stopping now can leave the board unable to start.")}
      no={t("Let it finish")}
      yes={t("Stop anyway")}
      tone="unwise"
      onYes={() => force().then(() => show(null))}
    />
  );
}
