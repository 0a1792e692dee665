package parts

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// jlcsearch is a keyless index of JLCPCB's stock.
type jlcsearch struct{ *link }

func (m *Market) jlcsearch() *vendor {
	v := m.connect(setup{name: "jlcsearch", baseVariable: "JLCSEARCH_BASE_URL", base: "https://jlcsearch.tscircuit.com", burst: 100, perMinute: 300})
	v.caveat = "JLCPCB's parts in stock, synced daily; no maker, MOQ or lifecycle; prices taken as USD"
	v.knowsLCSC, v.ask = true, jlcsearch{v.link}.ask
	return v
}

// ask uses the list of components, since /api/search gives one price and no breaks.
func (j jlcsearch) ask(ctx context.Context, queries []query) ([]answer, error) {
	q := queries[0]
	search := q.text
	if q.kind == byMPN && lcscNumber(search) != "" {
		// Digits alone are taken for an LCSC number. Two words are always searched as text.
		search += " " + search
	}
	r, err := j.send(ctx, request{path: "/components/list.json?search=" + url.QueryEscape(search)})
	if err != nil {
		return nil, err
	}
	var body struct {
		Components []struct{ LCSC, Mfr, Package, Description, Stock, Price loose }
	}
	if json.Unmarshal(r.body, &body) != nil || r.status != http.StatusOK || body.Components == nil {
		return nil, j.failed(r, "")
	}
	a := answer{More: len(body.Components) >= 100}
	for _, c := range body.Components {
		number := lcscNumber(string(c.LCSC))
		// Mfr is the MPN. There is no maker's name.
		l := Listing{
			SKU: number, LCSC: number, MPN: string(c.Mfr), Description: string(c.Description), Stock: c.Stock.count(),
			Breaks: jlcTiers(string(c.Price)), Currency: "USD", URL: "https://jlcpcb.com/partdetail/" + number,
		}
		if c.Package != "" {
			l.Parameters = []string{"Package: " + string(c.Package)}
		}
		if number != "" && (q.kind == byKeyword || q.finds(l)) {
			a.Listings = append(a.Listings, l)
		}
	}
	return []answer{a}, nil
}

// jlcTiers reads [{"qFrom":1,"qTo":9,"price":0.5}], "1-9:0.5,10-:0.4" or one number.
func jlcTiers(text string) []Break {
	type tier struct{ QFrom, QTo, Price loose }
	var tiers []tier
	if price := loose(text).price(); price != "" {
		return []Break{{1, price}}
	}
	if json.Unmarshal([]byte(text), &tiers) != nil {
		tiers = nil
		for item := range strings.SplitSeq(text, ",") {
			span, price, _ := strings.Cut(item, ":")
			from, to, _ := strings.Cut(span, "-")
			tiers = append(tiers, tier{loose(from), loose(to), loose(price)})
		}
	}
	var breaks []Break
	for _, t := range tiers {
		from := t.QFrom.count()
		if from == nil || t.Price == "" {
			return nil
		}
		breaks = append(breaks, Break{max(*from, 1), t.Price.price()})
	}
	// A tier's price does not hold past its end.
	for _, t := range tiers {
		end := t.QTo.countOrZero()
		if end > 0 && !slices.ContainsFunc(breaks, func(b Break) bool { return b.Quantity == end || b.Quantity == end+1 }) {
			breaks = append(breaks, Break{end + 1, ""})
		}
	}
	return breaks
}
