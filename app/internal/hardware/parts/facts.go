package parts

import (
	"slices"
	"strconv"

	"fanout/helpers/tool"
)

// factsFor is how many parts of a quote have facts. No result has room to show more.
const factsFor = 250

// Facts gives the totals, and the best offer for each part in the order of Text, flagged ones first.
func (q Quote) Facts(source string) []tool.Fact {
	facts := []tool.Fact{
		{Subject: "quote", Property: "boards", Value: strconv.Itoa(q.Terms.Boards), Source: source},
		{Subject: "quote", Property: "lines without a price", Value: strconv.Itoa(q.Unknown), Source: source},
	}
	for _, total := range q.Totals {
		facts = append(facts,
			tool.Fact{Subject: "quote", Property: "total", Value: total.Amount, Unit: total.Currency, Source: source},
			tool.Fact{Subject: "quote", Property: "total per board", Value: total.PerBoard, Unit: total.Currency, Source: source})
	}
	bought := slices.DeleteFunc(slices.Clone(q.Lines), func(l Line) bool { return l.Best == nil || l.SharedWith != nil })
	slices.SortStableFunc(bought, func(a, b Line) int { return prefer(len(a.Flags) > 0, len(b.Flags) > 0) })
	for _, line := range bought[:min(len(bought), factsFor)] {
		facts = append(facts, line.Best.facts(line.Lifecycle.String())...)
	}
	return facts
}

// facts leaves out what is unknown.
func (o Offer) facts(lifecycle string) (facts []tool.Fact) {
	for _, f := range [][3]string{
		{"stock", stockText(o.Stock)}, {"order", strconv.Itoa(o.Order)}, {"lifecycle", lifecycle},
		{"unit price", o.UnitPrice, o.Currency}, {"total", o.Total, o.Currency},
	} {
		if f[1] != "" && f[1] != "unknown" {
			facts = append(facts, tool.Fact{Subject: o.MPN, Property: f[0], Value: f[1], Unit: f[2], Source: o.Distributor})
		}
	}
	return facts
}
