package parts

import (
	"cmp"
	"slices"

	"github.com/samber/lo"
	"github.com/shopspring/decimal"
)

// candidate is a listing, priced for a quantity.
type candidate struct {
	Offer
	listing Listing
	total   decimal.Decimal
	// least is the smallest order that covers the need.
	least int
	// doubtful is set if it may be another maker's part of the same name.
	doubtful bool
}

// price finds the cheapest order that covers the need. It goes up to a higher
// break only if that costs less in all and is not known to exceed the stock.
func price(distributor string, l Listing, at int64, need int) candidate {
	breaks := sortedBreaks(l)
	orderable := func(n int) int {
		step := max(l.Multiple, 1)
		return (max(n, l.MOQ) + step - 1) / step * step
	}
	if len(breaks) > 0 {
		// Nothing is sold below the first break.
		need = max(need, breaks[0].Quantity)
	}
	c := candidate{listing: l, least: orderable(need)}
	c.Offer = Offer{Distributor: distributor, SKU: l.SKU, MPN: l.MPN, Manufacturer: l.Manufacturer, Library: l.Library, Stock: l.Stock, Order: c.least, Currency: l.Currency, URL: l.URL, At: at}
	fee, _ := amount(l.Fee)
	try := func(order int) {
		unit, ok := amount(priceAt(breaks, order))
		if !ok || l.Currency == "" {
			return
		}
		if total := unit.Mul(decimal.NewFromInt(int64(order))).Add(fee); c.Total == "" || total.LessThan(c.total) {
			c.total, c.Order, c.UnitPrice, c.Total = total, order, money(unit, l.Currency), money(total, l.Currency)
		}
	}
	try(c.least)
	for _, b := range breaks {
		if order := orderable(b.Quantity); c.Total != "" && order > c.least && (l.Stock == nil || order <= *l.Stock) {
			try(order)
		}
	}
	return c
}

func sortedBreaks(l Listing) []Break {
	breaks := slices.DeleteFunc(slices.Clone(l.Breaks), func(b Break) bool { return b.Quantity < 1 })
	slices.SortStableFunc(breaks, func(a, b Break) int { return cmp.Compare(a.Quantity, b.Quantity) })
	return breaks
}

func priceAt(breaks []Break, order int) (price string) {
	for _, b := range breaks {
		if b.Quantity <= order {
			price = b.Price
		}
	}
	return price
}

func (o Offer) covered() bool { return o.Stock != nil && *o.Stock >= o.Order }

// units is the stock, for ordering offers; unknown counts as none.
func (o Offer) units() int { return lo.FromPtr(o.Stock) }

// rank puts the best first. Amounts are compared only within a currency; between
// currencies, the earlier in the list wins.
func rank(candidates []candidate, currencies []string) {
	place := func(c candidate) int { return slices.Index(append(slices.Clip(currencies), c.Currency), c.Currency) }
	// Of offers that fall short, the one with more comes first.
	scant := func(c candidate) int { return lo.Ternary(c.covered(), 0, c.units()) }
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(
			prefer(a.covered(), b.covered()),
			prefer(!a.doubtful, !b.doubtful),
			prefer(a.Total != "", b.Total != ""),
			cmp.Compare(scant(b), scant(a)),
			cmp.Compare(place(a), place(b)),
			cmp.Compare(a.Currency, b.Currency),
			a.total.Cmp(b.total),
			cmp.Compare(b.units(), a.units()),
		)
	})
}

func prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
