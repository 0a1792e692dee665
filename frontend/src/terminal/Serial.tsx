import { Cable, Eraser } from "lucide-react";
import { useEffect } from "react";
import { call } from "../api/client";
import type { Link, SerialState } from "../api/types.gen";
import { Blank } from "../panel/pieces";
import { useKept } from "../panel/state";
import { report } from "../store/actions";
import { useAllTyped, useTyped } from "../store/typed";
import { Button, CodeField, Form } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { Picker } from "../ui/Picker";
import { ignoreSecondClick } from "../ui/secondClick";
import { IconButton } from "../ui/Tip";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";
import { clipboardKey } from "./keys";
import { PortForm } from "./PortForm";
import { useDisplay } from "./useDisplay";

const linkWords: Record<Link, string> = {
  closed: t("Not connected#port"),
  open: t("Listening. Agents can read this."),
  yielded: t("Paused while a flash command runs"),
  lost: t("Waiting for the port to come back"),
};

const endings = [
  { value: "lf", label: "LF", text: "\n" },
  { value: "crlf", label: "CR LF", text: "\r\n" },
  { value: "cr", label: "CR", text: "\r" },
  { value: "none", label: t("No ending"), text: "" },
] as const;

export function Serial({ project, state, shown }: { project: string; state: SerialState; shown: boolean }) {
  const { host, display, content } = useDisplay("serial", t("Serial output"), shown);

  useEffect(() => {
    // It takes no input, so all keys but those that scroll and copy stay the window's.
    display?.terminal.attachCustomKeyEventHandler(
      (event) => !clipboardKey(display.terminal, event) && event.shiftKey && event.key.startsWith("Page"),
    );
  }, [display]);

  return (
    <>
      <PortForm project={project} state={state} />
      <div className="screen">
        <div ref={host} />
        {content === "none" && (
          <Blank icon={<Cable />} title={state.link === "closed" ? t("Connect to a board") : t("Nothing received yet")}>
            <p>
              {state.link === "closed"
                ? t("Choose its port and baud rate. What it prints appears here, where agents can read it too.")
                : t("Reset the board to see its start-up messages.")}
            </p>
          </Blank>
        )}
      </div>
      {state.link !== "closed" && <SendLine project={project} open={state.link === "open"} />}
      <div className="terminal-foot">
        <span className="dot" data-link={state.link} />
        <p className="clip" role="status">
          {linkWords[state.link]}
        </p>
        {content === "some" && (
          <IconButton label={t("Clear the output")} onClick={() => report(call("clearSerial", {}))}>
            <Eraser />
          </IconButton>
        )}
      </div>
    </>
  );
}

function SendLine({ project, open }: { project: string; open: boolean }) {
  const [line = "", setLine, key] = useTyped(project, "serial line");
  const [kept, setEnding] = useKept(project, "serial.ending");
  const ending = endings.find(({ value }) => value === kept) ?? endings[0];
  const { run, error } = useAction();

  function submit() {
    void run(async () => {
      await call("sendSerial", { text: line + ending.text });
      const now = useAllTyped.getState()[key] ?? "";
      if (now.startsWith(line)) setLine(now.slice(line.length));
    });
  }

  return (
    <>
      <Failure error={error} />
      <Form className="send-line" onSubmit={submit} onClickCapture={ignoreSecondClick}>
        <CodeField aria-label={t("Line to send")} placeholder={t("Line to send")} value={line} onText={setLine} />
        <Picker name={t("Line ending")} options={[...endings]} value={ending.value} onChange={setEnding} />
        <Button type="submit" disabled={!open}>
          {t("Send")}
        </Button>
      </Form>
    </>
  );
}
