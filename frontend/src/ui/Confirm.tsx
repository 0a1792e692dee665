import { useEffect, useRef, useState } from "react";
import { t } from "../words/t";
import { Button } from "./controls";
import "./confirm.css";

interface Props {
  question: string;
  /** What the button that goes ahead says. */
  verb: string;
  onConfirm: () => void;
  onKeep: () => void;
}

/** Asks, in place, before something is deleted. The focus goes to the answer that keeps it, and from there back. */
export function Confirm({ question, verb, onConfirm, onKeep }: Props) {
  const [opener] = useState(document.activeElement);
  const safe = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    safe.current?.focus({ preventScroll: true });
    safe.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const answer = (act: () => void) => () => {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    act();
  };
  return (
    <div className="confirm">
      <p role="alert">{question}</p>
      <Button ref={safe} look="compact" onClick={answer(onKeep)}>
        {t("Keep it")}
      </Button>
      <Button look="compact red" onClick={answer(onConfirm)}>
        {verb}
      </Button>
    </div>
  );
}
