import { MessageSquare } from "lucide-react";
import { Popover } from "radix-ui";
import type { Thread } from "../api/types.gen";
import { useDescendants } from "../store/store";
import { badgeType, titleOf } from "../store/threads";
import { Badge } from "../ui/Badge";
import { PopoverBox } from "../ui/floating";
import { about, tokens, totalCost } from "../ui/format";
import { WorkingTime } from "./Spent";
import "./cost.css";
import { t } from "../words/t";

/** What a thread and its helpers have used. It opens into each one's share. */
export function Meter({ thread }: { thread: Thread }) {
  const all = [thread, ...useDescendants(thread.id)];
  const cost = totalCost(all.map((each) => each.usage));
  if (!cost) return null;
  const used = all.reduce((sum, { usage }) => sum + usage.inputTokens + usage.outputTokens, 0);
  const { context, window: limit, windowEstimated } = thread.usage;
  const percent = limit > 0 ? Math.min(100, Math.ceil((100 * context) / limit)) : null;
  return (
    <Popover.Root>
      <Popover.Trigger className="meter">
        <span className="unseen">{t("Usage")}: </span>
        <span>
          {/* A sum of several times runs faster than a clock, so it stands only where it is explained. */}
          {all.length === 1 ? <WorkingTime threads={all} /> : t("{amount} tokens", { amount: tokens(used) })} · {cost}
        </span>
        {percent !== null && (
          <span className={percent >= 80 ? "meter-context amber" : "meter-context"}>
            <svg viewBox="0 0 16 16" aria-hidden="true">
              <circle cx="8" cy="8" r="6" />
              <circle cx="8" cy="8" r="6" pathLength="100" strokeDasharray={`${percent} 100`} />
            </svg>
            <span>
              {percent}%<span className="meter-words"> {t("of context")}</span>
            </span>
          </span>
        )}
      </Popover.Trigger>

      <PopoverBox className="usage" aria-label={t("Usage")} align="end">
        <Breakdown threads={all} />
        <p>
          {limit > 0
            ? t("Context: {used} of {limit} tokens.", {
                used: tokens(context),
                limit: about(tokens(limit), windowEstimated),
              })
            : t("Context: {used} tokens; the limit is unknown.", { used: tokens(context) })}
        </p>
        {all.some(({ usage }) => usage.estimated || usage.windowEstimated) && (
          <p>{t("≈ marks an estimate: the model is newer than Fanout, which assumes the figures of its family.")}</p>
        )}
        {all.length > 1 && <p>{t("Time spent side by side counts once for each thread.")}</p>}
      </PopoverBox>
    </Popover.Root>
  );
}

function Breakdown({ threads }: { threads: Thread[] }) {
  return (
    <table>
      <thead>
        <tr>
          {[t("Thread"), t("Tokens in"), t("Out#tokens"), t("Time"), t("Cost")].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {threads.map((thread) => (
          <tr key={thread.id}>
            <th scope="row">
              <span className="usage-name">
                <span className="line-icon muted">
                  {badgeType(thread) ? <Badge type={badgeType(thread)} status={thread.status} /> : <MessageSquare />}
                </span>
                {thread.parent || thread.tier ? titleOf(thread) : t("Main agent")}
              </span>
            </th>
            <Figures threads={[thread]} />
          </tr>
        ))}
      </tbody>
      {threads.length > 1 && (
        <tfoot>
          <tr>
            <th scope="row">{t("Total")}</th>
            <Figures threads={threads} />
          </tr>
        </tfoot>
      )}
    </table>
  );
}

function Figures({ threads }: { threads: Thread[] }) {
  const usages = threads.map((thread) => thread.usage);
  const sum = (field: "inputTokens" | "outputTokens") => tokens(usages.reduce((n, usage) => n + usage[field], 0));
  return (
    <>
      <td>{sum("inputTokens")}</td>
      <td>{sum("outputTokens")}</td>
      <td>
        <WorkingTime threads={threads} />
      </td>
      <td>{totalCost(usages, t("unknown")) || "–"}</td>
    </>
  );
}
