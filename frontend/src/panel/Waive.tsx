import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button, Form } from "../ui/controls";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";
import { Words } from "./pieces";

/** Asks why a finding is acceptable. */
export function Waive({ onWaive }: { onWaive: (reason: string) => Promise<unknown> }) {
  const [reason, setReason] = useState<string>();
  const { run, busy, error } = useAction();
  const [saved, setSaved] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  function cancel() {
    flushSync(() => setReason(undefined));
    opener.current?.focus();
  }
  if (saved) {
    return (
      <p className="note waive" role="status">
        {t("Saved. Checking again…")}
      </p>
    );
  }
  if (reason === undefined) {
    return (
      <button ref={opener} type="button" className="link waive" onClick={() => setReason("")}>
        {t("Waive…")}
      </button>
    );
  }
  return (
    <Form
      className="waive"
      onSubmit={() => run(() => onWaive(reason).then(() => setSaved(true)))}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        // The panel would close, too.
        event.preventDefault();
        cancel();
      }}
    >
      <input
        className="field"
        aria-label={t("Why this is acceptable")}
        placeholder={t("Why this is acceptable")}
        // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that had the focus
        autoFocus
        value={reason}
        onChange={({ target }) => setReason(target.value)}
      />
      <Button type="submit" look="compact" disabled={busy || reason.trim() === ""}>
        {t("Waive")}
      </Button>
      <Button look="compact quiet" onClick={cancel}>
        {t("Cancel")}
      </Button>
      <p className={error ? "note red" : "note"} role={error ? "alert" : undefined}>
        {error ? <Words text={error.message} /> : t("It holds until this circuit changes.")}
      </p>
    </Form>
  );
}
