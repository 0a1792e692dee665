import { ArrowUpRight } from "lucide-react";
import { Fragment } from "react";
import type { Offer } from "../api/types.gen";
import { Notes } from "../panel/pieces";
import { openLink } from "../store/actions";
import { clock, sentence, whole } from "../ui/format";
import { said } from "../words/said";
import { t } from "../words/t";
import { type Item, libraryLabel, stockLabel } from "./items";
import { money } from "./money";

export function Details({ item: { line, quote, marks, boughtWith } }: { item: Item }) {
  const facts = Object.entries({
    [t("Designators")]: line.refs.join(", "),
    [t("Not fitted")]: line.notFitted.join(", "),
    [t("Per board")]: line.listed === 0 ? t("unknown") : whole(line.placed),
    [t("Value")]: line.value,
    MPN: line.mpn,
    [t("Manufacturer")]: line.manufacturer,
    LCSC: line.lcsc,
    [t("Footprint")]: line.footprint,
    [t("Description")]: line.description,
    [t("Lifecycle")]: quote.offers.length > 0 && sentence(`${said(quote.lifecycle) || t("unknown")} `),
    [t("Row in the file")]: line.row,
  }).filter(([, text]) => text);
  const { best } = quote;
  return (
    <td className="details">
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
        {quote.offers.length > 0 && (
          <h2>{boughtWith ? t("Offers, bought together with {line}", { line: boughtWith }) : t("Offers")}</h2>
        )}
        {quote.offers.map((offer) => (
          <OfferCard
            key={offer.distributor + offer.sku}
            offer={offer}
            chosen={offer.distributor === best?.distributor && offer.sku === best.sku}
          />
        ))}
        {quote.alternates.length > 0 && <h2>{t("Alternates, not checked for fit")}</h2>}
        {quote.alternates.map(({ mpn, manufacturer, source, note, offer }) => (
          <Fragment key={source + mpn}>
            <p className="note">
              <code>{mpn}</code>{" "}
              {[manufacturer, said(note), t("from {source}", { source })].filter(Boolean).join(" · ")}
            </p>
            {offer && <OfferCard offer={offer} chosen={false} />}
          </Fragment>
        ))}
      </div>
    </td>
  );
}

function OfferCard({ offer, chosen }: { offer: Offer; chosen: boolean }) {
  const { distributor, sku, url, order, unitPrice, total, currency, at } = offer;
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
        {chosen && <span className="chip green">{t("Chosen")}</span>}
      </p>
      <b>{total ? money(total, currency) : t("Price unknown")}</b>
      <p className="muted">
        {stockLabel(offer)} · {clock(at)}
      </p>
      <p className="muted">
        {unitPrice && t("Order {count} × {price}", { count: order, price: money(unitPrice, currency) })}
      </p>
      <p className="muted">{[offer.mpn, offer.manufacturer, libraryLabel(offer)].filter(Boolean).join(" · ")}</p>
    </div>
  );
}
