import { ArrowUpRight } from "lucide-react";
import { Fragment } from "react";
import type { Offer } from "../api/types.gen";
import { Notes } from "../panel/pieces";
import { openLink } from "../store/actions";
import { clock, sentence, whole } from "../ui/format";
import type { Item } from "./items";
import { money } from "./money";

export function Details({ item: { line, quote, marks, boughtWith }, span }: { item: Item; span: number }) {
  const facts = Object.entries({
    Designators: line.refs.join(", "),
    "Not fitted": line.notFitted.join(", "),
    "Per board": line.listed === 0 ? "unknown" : whole(line.placed),
    Value: line.value,
    MPN: line.mpn,
    Manufacturer: line.manufacturer,
    LCSC: line.lcsc,
    Footprint: line.footprint,
    Description: line.description,
    Lifecycle: quote.offers.length > 0 && sentence(`${quote.lifecycle || "unknown"} `),
    "Row in the file": line.row,
  }).filter(([, text]) => text);
  const { best } = quote;
  return (
    <tr className="part-details">
      <td colSpan={span}>
        <div className="details">
          <div>
            {marks.map(({ message, tone }) => (
              <Notes key={message} notes={[message]} className={tone} />
            ))}
            <dl>
              {facts.map(([name, text]) => (
                <Fragment key={name}>
                  <dt>{name}</dt>
                  <dd>{text}</dd>
                </Fragment>
              ))}
            </dl>
          </div>
          <div>
            {quote.offers.length > 0 && <h2>Offers{boughtWith && `, bought together with ${boughtWith}`}</h2>}
            {quote.offers.map((offer) => (
              <OfferCard
                key={offer.distributor + offer.sku}
                offer={offer}
                chosen={offer.distributor === best?.distributor && offer.sku === best.sku}
              />
            ))}
            {quote.alternates.length > 0 && <h2>Alternates, not checked for fit</h2>}
            {quote.alternates.map(({ mpn, manufacturer, source, note, offer }) => (
              <Fragment key={source + mpn}>
                <p className="note">
                  <code>{mpn}</code> {[manufacturer, note, `from ${source}`].filter(Boolean).join(" · ")}
                </p>
                {offer && <OfferCard offer={offer} chosen={false} />}
              </Fragment>
            ))}
          </div>
        </div>
      </td>
    </tr>
  );
}

function OfferCard({ offer, chosen }: { offer: Offer; chosen: boolean }) {
  const { distributor, sku, url, order, unitPrice, total, currency, stock, at } = offer;
  return (
    <div className="offer">
      <p className="offer-name">
        <b>{distributor}</b>{" "}
        {/^https?:\/\//.test(url) ? (
          <button type="button" className="link" title={url} onClick={() => openLink(url)}>
            <code>{sku}</code>
            <ArrowUpRight />
          </button>
        ) : (
          <code>{sku}</code>
        )}{" "}
        {chosen && <span className="chip green">Chosen</span>}
      </p>
      <b>{total ? money(total, currency) : "Price unknown"}</b>
      <p className="muted">
        {stock === null ? "Stock unknown" : `${whole(stock)} in stock`} · {clock(at)}
      </p>
      <p className="muted">{unitPrice && `Order ${whole(order)} × ${money(unitPrice, currency)}`}</p>
      <p className="muted">{[offer.mpn, offer.manufacturer].filter(Boolean).join(" · ")}</p>
    </div>
  );
}
