import type { BOMListing, Quote } from "../api/types.gen";
import { clock, plural, whole } from "../ui/format";
import { isPriced } from "./items";
import { money } from "./money";

function priceTimes({ sources }: Quote): string {
  const times = sources.flatMap(({ oldest, newest }) => [oldest, newest]).filter(Boolean);
  if (times.length === 0) return "Time of prices unknown";
  return `Prices from ${[...new Set([clock(Math.min(...times)), clock(Math.max(...times))])].join(" to ")}`;
}

/** Fractions of a cent are set small, so that 183.665 is not read as thousands. */
function Amount({ text }: { text: string }) {
  const [, cents = text, fraction, currency] = /^(.*\.\d\d)(\d+)(.*)$/.exec(text) ?? [];
  return (
    <>
      {cents}
      {fraction && <small>{fraction}</small>}
      {currency}
    </>
  );
}

/** The terms shown are the quote's own, so a total never stands beside a count that it is not for. */
export function Totals({ bom, quote }: { bom: BOMListing; quote: Quote }) {
  const { terms, totals, unknown } = quote;
  const priced = isPriced(quote);
  const spares = terms.sparesPercent > 0 && `${terms.sparesPercent}% spares`;
  return (
    <section className="totals" aria-label="Totals">
      <p className="note">
        {[plural(terms.boards, "board"), spares, plural(bom.lines.length, "line")].filter(Boolean).join(" · ")}
      </p>
      {!priced && (
        <p className="total">
          <b>{plural(bom.placed, "part")}</b> per board
        </p>
      )}
      {priced && totals.length === 0 && (
        <p className="total">
          <b>Total unknown</b>
        </p>
      )}
      {totals.map(({ amount, perBoard, currency }, index) => (
        <p key={currency} className="total">
          <b>
            {index > 0 && "+ "}
            <Amount text={money(amount, currency)} />
          </b>{" "}
          {money(perBoard, currency)} per board
        </p>
      ))}
      <p className="note">
        {priced ? priceTimes(quote) : "No prices yet"}
        {!priced && bom.listed > bom.placed && ` · ${whole(bom.listed - bom.placed)} not fitted`}
        {priced && unknown > 0 && (
          <>
            {" · "}
            <span className="amber">{plural(unknown, "line")} unknown, not in the total</span>
          </>
        )}
      </p>
      {bom.partial && <p className="note amber">Read without pcb, so parts may be missing and counts too low.</p>}
    </section>
  );
}
