import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { report } from "../store/actions";
import { t } from "../words/t";

/** Plain HTTP off loopback has no navigator.clipboard, and a web view may refuse it. */
async function copy(text: string) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const fill = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (!copied) throw new Error(t("The text could not be copied. Select it, and copy it with the keyboard."));
  }
}

export function CopyButton({ text, small }: { text: string; small?: boolean }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <button
      type="button"
      className={small ? "icon-button copy-button" : "button quiet compact"}
      onClick={() => report(copy(text).then(() => setCopied(true)))}
    >
      {copied ? <Check /> : <Copy />}
      <span className={small ? "unseen" : undefined} aria-live="polite">
        {copied ? t("Copied") : t("Copy")}
      </span>
    </button>
  );
}
