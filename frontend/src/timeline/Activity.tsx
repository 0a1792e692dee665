import { useEffect, useState } from "react";
import type { Retry, Thread } from "../api/types.gen";
import { duration } from "../ui/format";
import { said } from "../words/said";
import { t } from "../words/t";

/** What a thread that is not at rest is doing, in a few words. */
export function Activity({ thread }: { thread: Thread }) {
  if (thread.status === "waiting") return <span className="amber">{t("Waiting for you")}</span>;
  if (thread.status === "queued") return <span>{t("Queued")}</span>;
  if (thread.retry) return <Countdown key={thread.retry.at} retry={thread.retry} />;
  return <span className="glow clip">{said(thread.activity ?? "") || t("Working…")}</span>;
}

function Countdown({ retry }: { retry: Retry }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((retry.at - now) / 1000);
  return (
    <span className="amber clip">
      {seconds > 0 ? t("Trying again in {time}", { time: duration(seconds * 1000) }) : t("Trying again…")}
    </span>
  );
}
