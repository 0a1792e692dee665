import { useEffect, useState } from "react";
import type { Retry, Thread } from "../api/types.gen";
import { duration } from "../ui/format";

/** What a thread that is not at rest is doing, in a few words. */
export function Activity({ thread }: { thread: Thread }) {
  if (thread.status === "waiting") return <span className="amber">Waiting for you</span>;
  if (thread.status === "queued") return <span>Queued</span>;
  if (thread.retry) return <Countdown key={thread.retry.at} retry={thread.retry} />;
  return <span className="glow clip">{thread.activity || "Working…"}</span>;
}

function Countdown({ retry }: { retry: Retry }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((retry.at - now) / 1000);
  return <span className="amber clip">Trying again{seconds > 0 ? ` in ${duration(seconds * 1000)}` : "…"}</span>;
}
