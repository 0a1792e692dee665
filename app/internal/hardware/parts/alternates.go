package parts

import (
	"context"
	"slices"

	"fanout/helpers/say"
)

const maxSuggestions = 5

// atRisk reports whether the line is worth spending requests on alternates.
func (p *purchase) atRisk() bool {
	return len(p.offers) == 0 || slices.ContainsFunc(p.flags, func(f Flag) bool {
		return slices.Contains([]string{FlagLowStock, FlagSingleSource, FlagEndOfLife, FlagNotRecommended, FlagDiscontinued}, f.Kind)
	})
}

// proposed lists the alternates that are known without asking, none yet with an offer.
func (p *purchase) proposed() []Alternate {
	list := []Alternate{}
	add := func(mpn, source string, note say.Text) {
		if mpn != "" && fold(mpn) != fold(p.mpn) && !proposes(list, mpn) {
			list = append(list, Alternate{MPN: mpn, Source: source, Note: note})
		}
	}
	for _, mpn := range p.alternates {
		add(mpn, "BOM", say.Text{})
	}
	limit := len(list) + maxSuggestions
	if p.atRisk() {
		for _, c := range p.found {
			add(c.listing.Replacement, c.Distributor, say.F("suggested replacement"))
			for _, mpn := range c.listing.OtherPackagings {
				add(mpn, c.Distributor, say.F("other packaging"))
			}
		}
	}
	return list[:min(len(list), limit)]
}

func proposes(list []Alternate, mpn string) bool {
	return slices.ContainsFunc(list, func(a Alternate) bool { return fold(a.MPN) == fold(mpn) })
}

// substituteQueries asks by SKU, which unlike an MPN names one maker's part.
func (p *purchase) substituteQueries(v *vendor) []query {
	for _, c := range p.found {
		if v.substitutes && c.Distributor == v.Name && c.SKU != "" {
			return []query{{bySubstitute, c.SKU}}
		}
	}
	return nil
}

func (s *survey) gatherAlternates(ctx context.Context, all []*purchase) error {
	return s.gather(ctx, func(v *vendor) (queries []query) {
		for _, p := range all {
			if p.atRisk() {
				for _, a := range p.proposed() {
					queries = append(queries, query{byMPN, fold(a.MPN)})
				}
				queries = append(queries, p.substituteQueries(v)...)
			}
		}
		return queries
	})
}

func (s *survey) alternates(p *purchase, currencies []string) []Alternate {
	list := p.proposed()
	for i := range list {
		other := purchase{mpn: list[i].MPN, need: p.need}
		other.match(s)
		if rank(other.offers, currencies); len(other.offers) > 0 {
			list[i].Offer, list[i].Manufacturer = &other.offers[0].Offer, other.offers[0].Manufacturer
		}
	}
	limit := len(list) + maxSuggestions
	for _, v := range s.vendors {
		for _, q := range p.substituteQueries(v) {
			a := s.answers[asking{v, q}]
			var found []candidate
			for _, l := range a.Listings {
				found = append(found, price(v.Name, l, a.At, p.need))
			}
			slices.SortStableFunc(found, func(a, b candidate) int { return prefer(a.covered(), b.covered()) })
			for _, c := range found {
				if len(list) < limit && c.MPN != "" && !proposes(list, c.MPN) {
					// A substitute comes with one price and no minimum, so a total would be a guess.
					c.Total = ""
					list = append(list, Alternate{MPN: c.MPN, Manufacturer: c.Manufacturer, Source: v.Name, Note: say.Plain(c.listing.Description), Offer: &c.Offer})
				}
			}
		}
	}
	return list
}
