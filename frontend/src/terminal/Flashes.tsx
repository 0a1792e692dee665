import type { Flash } from "../api/types.gen";
import { select, useThread } from "../store/store";
import { titleOf } from "../store/threads";
import { t } from "../words/t";

/** The flash commands that run or wait, in the order in which they asked. */
export function Flashes({ flashes }: { flashes: Flash[] }) {
  return (
    <div aria-live="polite">
      {flashes.length > 0 && (
        <ol className="flashes" aria-label={t("Flash queue")}>
          {flashes.map((flash) => (
            <Entry key={`${flash.thread} ${flash.command}`} flash={flash} />
          ))}
        </ol>
      )}
    </div>
  );
}

function Entry({ flash }: { flash: Flash }) {
  const thread = useThread(flash.thread);
  return (
    <li>
      <span className={flash.running ? "chip amber" : "chip"}>{flash.running ? t("Flashing") : t("Queued")}</span>
      <button type="button" className="clip" onClick={() => select(flash.thread)}>
        {thread && titleOf(thread)}
      </button>
      <span className="clip flash-device">{flash.devices.includes("") ? t("Any port") : flash.devices.join(", ")}</span>
      <code className="clip" title={flash.command}>
        {flash.command}
      </code>
    </li>
  );
}
