import { X } from "lucide-react";
import { useStore } from "../store/store";
import { Failure } from "../ui/Failure";
import { t } from "../words/t";

const dismiss = () => useStore.setState({ toast: null });

/** A bar that takes room of its own at the top of the window or of the open dialog, so it covers nothing. */
export function Toast() {
  const message = useStore((state) => state.toast);
  if (!message) return null;
  return (
    <div className="toast">
      <Failure error={{ message }}>
        <button type="button" className="icon-button" aria-label={t("Dismiss")} onClick={dismiss}>
          <X />
        </button>
      </Failure>
    </div>
  );
}

/** A failure belongs to the place where it happened. */
export function dismissToastOnLeaving() {
  useStore.subscribe((now, before) => {
    const left = now.overlay !== before.overlay || (before.selected !== undefined && now.selected !== before.selected);
    if (left && now.toast && now.toast === before.toast) dismiss();
  });
}
