import { useEffect, useState } from "react";
import { type ApiError, asApiError, call } from "../api/client";
import type { BOMRequest, PriceRound } from "../api/types.gen";
import { pause } from "../ui/pause";
import { useAction } from "../ui/useAction";

const pollMillis = 400;

/** Asks the distributors about a BOM, and follows the asking, also one that began before the tab was opened. */
export function useRound(request: BOMRequest, onAnswers: () => void) {
  const { path } = request;
  const [round, setRound] = useState<PriceRound>();
  const [asked, setAsked] = useState(0);
  const [lost, setLost] = useState<ApiError | null>(null);
  const starting = useAction();
  const cancelling = useAction();

  useEffect(() => {
    let live = true;
    async function follow() {
      let done = 0;
      for (let watched = asked > 0; live; watched = true) {
        const now = await call("priceRound", { path });
        // What went wrong in a round that had ended is old news.
        if (!live || !(watched || now.running)) return;
        setRound(now);
        const last = done;
        done = now.distributors.reduce((sum, each) => sum + each.done, 0);
        if (done !== last || !now.running) onAnswers();
        if (!now.running) return;
        await pause(pollMillis);
      }
    }
    follow().catch((error: unknown) => {
      if (!live) return;
      setRound(undefined);
      if (asked > 0) setLost(asApiError(error));
    });
    return () => {
      live = false;
    };
  }, [path, asked, onAnswers]);

  const busy = starting.busy || Boolean(round?.running);
  const start = async () => {
    setRound(undefined);
    setLost(null);
    await call("askPrices", request);
    setRound({ running: true, distributors: [], problems: [] });
    setAsked((count) => count + 1);
  };
  return {
    round,
    busy,
    error: starting.error ?? cancelling.error ?? lost,
    ask: () => busy || starting.run(start),
    cancel: () => cancelling.run(() => call("cancelPrices", { path })),
  };
}
