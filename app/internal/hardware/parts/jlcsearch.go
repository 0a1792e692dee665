package parts

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/helpers/say"
)

// jlcsearch is a keyless index of JLCPCB's stock.
type jlcsearch struct{ *vendor }

func (m *Market) jlcsearch() *vendor {
	v := m.connect(&vendor{
		Distributor: Distributor{Name: "jlcsearch"}, knowsLCSC: true,
		caveat:       say.F("JLCPCB's parts in stock; stock synced daily; prices of unknown age, taken as USD; no maker, MOQ or lifecycle"),
		baseVariable: "JLCSEARCH_BASE_URL", base: "https://jlcsearch.tscircuit.com", burst: 100, perMinute: 300,
	})
	v.ask = jlcsearch{v}.ask
	return v
}

// ask uses the list of components, since /api/search gives one price and no breaks.
func (j jlcsearch) ask(ctx context.Context, queries []query) ([]answer, error) {
	q := queries[0]
	search := q.text
	var words []keyword
	if q.kind == byKeyword {
		// It cuts words at a point and matches the pieces anywhere, so 0.1uF would find 1uF and not 100nF.
		words = keywords(search)
		spelled := lo.Map(words, func(word keyword, _ int) string { return word.spelled() })
		search = cmp.Or(strings.Join(spelled, " "), search)
	}
	if number := lcscNumber(search); number != "" && (q.kind == byMPN || number != fold(search)) {
		// Digits alone are taken for an LCSC number. Two words are always searched as text.
		search += " " + search
	}
	r, err := j.send(ctx, request{path: "/components/list.json?search=" + url.QueryEscape(search)})
	if err != nil {
		return nil, err
	}
	var body struct {
		Components []struct {
			LCSC, Mfr, Package, Description, Stock, Price loose
			Basic                                         *bool `json:"is_basic"`
			Preferred                                     bool  `json:"is_preferred"`
		}
	}
	if !r.decode(&body) || body.Components == nil {
		return nil, j.failed(r, "")
	}
	a := answer{More: len(body.Components) >= 100}
	others := 0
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
		switch {
		case c.Basic == nil:
		case *c.Basic:
			l.Library = "basic"
		case c.Preferred:
			l.Library = "preferred"
		default:
			l.Library = "extended"
		}
		if slices.ContainsFunc(words, func(word keyword) bool { return word.missingFrom(l) }) {
			others++
		} else if number != "" {
			a.Listings = append(a.Listings, l)
		}
	}
	if others > 0 {
		a.Note = say.Count(others, "left out %d part whose MPN, package and description lack a figure of the query", "left out %d parts whose MPN, package and description lack a figure of the query")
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
