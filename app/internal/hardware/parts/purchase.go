package parts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/shopspring/decimal"

	"fanout/helpers/say"
)

// purchase is the lines of a BOM that name one part.
type purchase struct {
	mpn, maker string
	lcsc       []string
	alternates []string
	lines      []int
	need       int

	// found holds the listings of this very part, and offers those that can be ordered.
	found, offers []candidate
	// answered and silent name the distributors that were asked.
	answered, silent []string
	// makers are the makers of this MPN, wanted or not; numbers are the SKUs that name no maker.
	makers, numbers []string
	lifecycle       string
	flags           []Flag
}

func (t Terms) need(perBoard int) int {
	exact := decimal.NewFromInt(int64(min(max(perBoard, 0), 1e9)) * int64(t.Boards))
	return int(exact.Add(exact.Mul(decimal.NewFromFloat(t.SparesPercent)).Shift(-2)).Ceil().IntPart())
}

// purchases groups the lines to buy. Lines with an MPN go first, so that a line with only an LCSC number can join one.
func purchases(wants []Want, terms Terms) []*purchase {
	var all []*purchase
	withMPN, withLCSC := map[string][]*purchase{}, map[string]*purchase{}
	for _, hasMPN := range []bool{true, false} {
		for i, w := range wants {
			mpn, maker, lcsc := named(w.MPN), named(w.Manufacturer), lcscNumber(w.LCSC)
			if w.PerBoard <= 0 || hasMPN != (mpn != "") {
				continue
			}
			var p *purchase
			if !hasMPN {
				p = withLCSC[lcsc]
			} else if j := slices.IndexFunc(withMPN[fold(mpn)], func(p *purchase) bool { return p.accepts(maker) }); j >= 0 {
				p = withMPN[fold(mpn)][j]
			}
			if p == nil {
				p = &purchase{mpn: mpn}
				all, withMPN[fold(mpn)] = append(all, p), append(withMPN[fold(mpn)], p)
			}
			if lcsc != "" && !slices.Contains(p.lcsc, lcsc) {
				p.lcsc, withLCSC[lcsc] = append(p.lcsc, lcsc), cmp.Or(withLCSC[lcsc], p)
			}
			for _, other := range w.Alternates {
				p.alternates = append(p.alternates, named(other))
			}
			p.maker, p.lines, p.need = cmp.Or(p.maker, maker), append(p.lines, i), p.need+terms.need(w.PerBoard)
		}
	}
	return all
}

func (p *purchase) accepts(maker string) bool {
	return p.maker == "" || maker == "" || sameMaker(p.maker, maker)
}

func (p *purchase) queries(v *vendor) (list []query) {
	if v.knowsLCSC {
		for _, number := range p.lcsc {
			list = append(list, query{byLCSC, number})
		}
	}
	// An LCSC number picks one maker's part from a real index. The demo's listings may have none.
	if p.mpn != "" && (len(list) == 0 || v.gate == nil) {
		list = append(list, query{byMPN, fold(p.mpn)})
	}
	return list
}

// match picks this part's listings out of the answers, and prices them.
func (p *purchase) match(s *survey) {
	for _, v := range s.vendors {
		queries := p.queries(v)
		if !v.Ready || len(queries) == 0 {
			continue
		}
		complete := true
		for _, q := range queries {
			a, ok := s.answers[asking{v, q}]
			complete = complete && ok
			for _, l := range q.among(a.Listings) {
				p.consider(v, l, a.At)
			}
		}
		if complete {
			p.answered = append(p.answered, v.Name)
		} else {
			p.silent = append(p.silent, v.Name)
		}
	}
	foreign := slices.ContainsFunc(p.makers, func(maker string) bool { return !p.accepts(maker) })
	contested := foreign || len(p.makers) > 1 || len(p.numbers) > 1
	for _, c := range p.found {
		pinned := len(p.lcsc) == 1 && c.listing.LCSC == p.lcsc[0]
		c.doubtful = contested && !pinned && (c.Manufacturer == "" || p.maker == "" && len(p.makers) > 1)
		if c.SKU != "" {
			p.offers = append(p.offers, c)
		}
	}
}

func (p *purchase) consider(v *vendor, l Listing, at int64) {
	if p.mpn != "" && fold(l.MPN) != fold(p.mpn) {
		p.flag(FlagMismatch, say.F("%s is %s at %s, not %s; correct one of them", l.LCSC, l.MPN, v.Name, p.mpn))
		return
	}
	if slices.ContainsFunc(p.found, func(c candidate) bool { return l.SKU != "" && c.SKU == l.SKU && c.Distributor == v.Name }) {
		return
	}
	if l.Manufacturer == "" {
		p.numbers = append(p.numbers, l.SKU)
	} else if !slices.ContainsFunc(p.makers, func(maker string) bool { return sameMaker(maker, l.Manufacturer) }) {
		p.makers = append(p.makers, l.Manufacturer)
	}
	if p.accepts(l.Manufacturer) {
		p.found = append(p.found, price(v.Name, l, at, p.need))
	}
}

func (p *purchase) flag(kind string, message say.Text) {
	p.flags = append(p.flags, Flag{kind, message})
}

// judge ranks the offers and raises the flags.
func (p *purchase) judge(terms Terms, currencies []string) {
	rank(p.offers, currencies)
	p.judgeLifecycle()
	if len(p.offers) == 0 {
		p.flag(FlagUnknown, p.whyUnknown())
		return
	}
	best := p.offers[0]
	p.judgeStock(best, terms.LowStock)
	if best.Total == "" {
		p.flag(FlagUnknown, say.F("%s gave no usable price for %d", best.Distributor, best.Order))
	}
	if best.least >= 5*p.need && best.least-p.need > 100 {
		p.flag(FlagMinimum, say.F("the least that %s sells is %d, for a need of %d", best.Distributor, best.least, p.need))
	}
	switch {
	case !best.doubtful:
	case best.Manufacturer != "":
		p.flag(FlagAmbiguous, say.F("%s all make a %s, and the offer is from %s; name the manufacturer", strings.Join(p.makers, ", "), p.mpn, best.Manufacturer))
	default:
		p.flag(FlagAmbiguous, say.F("%s names no maker for %s, and %s is also listed as or by %s; check it and give the LCSC number",
			best.Distributor, best.SKU, p.mpn, strings.Join(lo.Without(slices.Concat(p.numbers, p.makers), best.SKU), ", ")))
	}
	p.judgeSources()
}

func (p *purchase) whyUnknown() say.Text {
	var reason say.Text
	switch {
	case p.mpn == "" && len(p.lcsc) == 0:
		return say.F("no MPN or LCSC number")
	case len(p.found) > 0:
		reason = say.F("%s lists it but does not sell it", p.found[0].Distributor)
	case len(p.makers) > 0:
		reason = say.F("listed only from %s, not from %s", strings.Join(p.makers, ", "), p.maker)
	case len(p.answered) > 0:
		reason = say.F("no exact match at %s", strings.Join(p.answered, ", "))
	case len(p.silent) > 0:
	case p.mpn == "":
		return say.F("only jlcsearch knows LCSC numbers, and it is not set up; add the MPN")
	default:
		return say.F("no distributor is set up")
	}
	return p.withSilent(reason)
}

// withSilent adds who did not answer, since they may have what is lacking.
func (p *purchase) withSilent(said ...say.Text) say.Text {
	if len(p.silent) > 0 {
		said = append(said, say.F("no answer from %s", strings.Join(p.silent, ", ")))
	}
	return say.Join(said, "; ")
}

// judgeLifecycle takes the worst that any distributor says of the part.
func (p *purchase) judgeLifecycle() {
	order := []string{"", Active, NotRecommended, EndOfLife, Obsolete}
	var worst candidate
	var dropped []string
	for _, c := range p.found {
		// One maker's end of life says nothing of another's part.
		if p.maker == "" && len(p.makers) > 1 && len(p.offers) > 0 && !sameMaker(c.Manufacturer, p.offers[0].Manufacturer) {
			continue
		}
		if slices.Index(order, c.listing.Lifecycle) > slices.Index(order, worst.listing.Lifecycle) {
			worst = c
		}
		if c.listing.Discontinued {
			dropped = append(dropped, c.Distributor)
		}
	}
	p.lifecycle = worst.listing.Lifecycle
	status := lifecycles[p.lifecycle]
	if worst.listing.Status != "" && !strings.EqualFold(worst.listing.Status, p.lifecycle) {
		status = say.F("%s (status: %s)", status, worst.listing.Status)
	}
	switch {
	case p.lifecycle == EndOfLife || p.lifecycle == Obsolete:
		p.flag(FlagEndOfLife, say.F("%s lists it as %s", worst.Distributor, status))
	case p.lifecycle == NotRecommended:
		p.flag(FlagNotRecommended, say.F("%s lists it as not recommended for new designs", worst.Distributor))
	case len(dropped) > 0:
		p.flag(FlagDiscontinued, say.F("discontinued at %s; the maker may still make it", strings.Join(lo.Uniq(dropped), ", ")))
	}
}

func (p *purchase) judgeStock(best candidate, threshold int) {
	var elsewhere say.Text
	if most := slices.MaxFunc(p.offers, func(a, b candidate) int { return cmp.Compare(a.units(), b.units()) }); most.units() > best.units() {
		elsewhere = say.F("%s has %d as %s", most.Distributor, most.units(), most.SKU)
	}
	switch {
	case best.Stock == nil:
		p.flag(FlagUnknown, p.withSilent(say.F("%s gave no stock figure", best.Distributor), elsewhere))
	case !best.covered():
		p.flag(FlagLowStock, p.withSilent(say.F("%s has %d, and the order is %d", best.Distributor, *best.Stock, best.Order), elsewhere))
	case *best.Stock < threshold:
		p.flag(FlagLowStock, p.withSilent(say.F("%s has %d, under %d", best.Distributor, *best.Stock, threshold), elsewhere))
	}
}

// judgeSources needs two answers: one distributor alone would make every part single source.
func (p *purchase) judgeSources() {
	stocked, found := lo.Find(p.offers, func(c candidate) bool { return c.units() > 0 })
	rival := func(c candidate) bool {
		return c.Distributor != stocked.Distributor && (c.units() > 0 || c.Stock == nil)
	}
	if len(p.answered) > 1 && found && !slices.ContainsFunc(p.offers, rival) {
		p.flag(FlagSingleSource, say.F("only %s shows stock, of the distributors that answered (%s)", stocked.Distributor, strings.Join(p.answered, ", ")))
	}
}
