import { ChevronDown } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import { useState } from "react";
import { call } from "../api/client";
import type { SerialState } from "../api/types.gen";
import { useKept } from "../panel/state";
import { useTyped } from "../store/typed";
import { Form } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { MenuBox } from "../ui/floating";
import { ignoreSecondClick } from "../ui/secondClick";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";

const bauds = ["9600", "19200", "38400", "57600", "74880", "115200", "230400", "460800", "921600", "2000000"];

export function PortForm({ project, state }: { project: string; state: SerialState }) {
  const [keptPort, setPort] = useKept(project, "serial.port");
  const [keptBaud, keepBaud] = useKept(project, "serial.baud");
  const [typedBaud = keptBaud || "115200", setBaud] = useTyped(project, "baud");
  const [ports, setPorts] = useState<string[]>();
  const { run, error } = useAction();
  const connected = state.link !== "closed";
  const port = connected ? state.port : keptPort;
  const baud = connected ? String(state.baud) : typedBaud;

  function submit() {
    keepBaud(baud);
    void run(() =>
      connected ? call("closeSerial", {}) : call("openSerial", { port: port.trim(), baud: Number(baud) }),
    );
  }

  return (
    <>
      <Form className="port-form" onSubmit={submit} onClickCapture={ignoreSecondClick}>
        <Combo
          name={t("Port")}
          listName={t("Serial ports")}
          value={port}
          onChange={setPort}
          fixed={connected}
          options={ports}
          onOpen={() => run(async () => setPorts(await call("serialPorts", {})))}
        />
        <Combo
          name={t("Baud rate")}
          listName={t("Usual baud rates")}
          value={baud}
          onChange={(next) => setBaud(next.replace(/\D/g, "").slice(0, 8))}
          fixed={connected}
          options={bauds}
        />
        <button type="submit" className={connected ? "button" : "button primary"} disabled={!port.trim() || !baud}>
          {connected ? t("Disconnect#port") : t("Connect#port")}
        </button>
      </Form>
      <Failure error={error} />
    </>
  );
}

interface ComboProps {
  name: string;
  listName: string;
  value: string;
  onChange: (value: string) => void;
  fixed: boolean;
  options: string[] | undefined;
  onOpen?: () => void;
}

/** A field with suggestions: a link under /dev/serial/by-id, or an odd rate, is in no list. */
function Combo({ name, listName, value, onChange, fixed, options, onOpen }: ComboProps) {
  return (
    <div className="field combo">
      <input
        aria-label={name}
        placeholder={name}
        title={value}
        spellCheck={false}
        autoComplete="off"
        value={value}
        disabled={fixed}
        onChange={(event) => onChange(event.target.value)}
      />
      {!fixed && (
        <Menu.Root modal={false} onOpenChange={(open) => open && onOpen?.()}>
          <Menu.Trigger className="icon-button" aria-label={listName}>
            <ChevronDown />
          </Menu.Trigger>

          <MenuBox className="combo-menu" align="end">
            {options?.map((option) => (
              <Menu.Item key={option} className="menu-item" onSelect={() => onChange(option)}>
                {option}
              </Menu.Item>
            ))}
            {!options?.length && (
              <Menu.Item className="menu-item" disabled>
                {options ? t("No serial port was found.") : t("Looking for ports…")}
              </Menu.Item>
            )}
          </MenuBox>
        </Menu.Root>
      )}
    </div>
  );
}
