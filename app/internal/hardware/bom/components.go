package bom

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// FromDesign groups a design's parts into lines, in natural order, and checks them.
// Parts that are not fitted get lines of their own.
func FromDesign(from *design.Design) BOM {
	var d doubts
	d.take(0, nil, from.Doubts)
	included := lo.Reject(from.Parts, func(c *design.Part, _ int) bool { return c.Excluded })
	parts := lo.Map(included, func(c *design.Part, _ int) Line { return partLine(c, &d) })
	lines := lo.Map(lo.PartitionBy(parts, agreed), func(same []Line, _ int) Line {
		line := same[0]
		line.Refs = lo.FlatMap(same, func(l Line, _ int) []string { return l.Refs })
		line.NotFitted = lo.FlatMap(same, func(l Line, _ int) []string { return l.NotFitted })
		line.Listed, line.Placed = len(same), len(same)*line.Placed
		return line
	})
	// There is no row number to say which part is meant.
	return newBOM(lines, say.F("the design's components"), lo.Map(d.findings(), func(f design.Finding, _ int) design.Finding {
		f.Message = lo.Ternary(len(f.Refs) > 0, say.F("%s: %s", some(f.Refs), f.Message), f.Message)
		return f
	}))
}

// agreed is everything in which the parts of one line agree. The unit keeps a 10u capacitor from a 10u inductor, and the family a 10k resistor from a thermistor.
func agreed(l Line) [10]any {
	v, family := design.ValueOf(lo.FirstOrEmpty(l.Refs), l.Value), design.Family(lo.FirstOrEmpty(l.Refs))
	special := lo.Ternary(v.Numeric && plain.OneOf(family, "RT", "RV", "RN", "TH", "NTC", "VR", "FB"), family, "")
	return [...]any{identity(l.Value, v), v.Rest, v.Unit, special, l.Footprint, strings.ToLower(l.Manufacturer), l.MPN, l.LCSC, strings.Join(l.Alternates, "\n"), l.Placed}
}

func partLine(c *design.Part, d *doubts) Line {
	field := func(cell string) string { return lo.Ternary(plain.Tidy(cell) == "~", "", plain.Tidy(cell)) }
	line := Line{Refs: lo.Compact([]string{plain.Tidy(c.Ref)}), Listed: 1, Placed: 1, Value: field(c.Value), Footprint: field(c.Footprint), Description: field(c.Description)}
	if lcsc := plain.Tidy(c.LCSC); !isPlaceholder(lcsc) && plain.HasDigit(lcsc) && canBeMPN(lcsc) {
		line.LCSC = strings.ToUpper(lcsc)
	}
	line.choose([]offer{{field(c.Manufacturer), field(c.MPN), 1}, {text: strings.Join(c.Alternates, ";")}}, d)
	if d.take(0, line.Refs, c.Doubts); !c.Fitted {
		line.Placed, line.NotFitted = 0, slices.Clone(line.Refs)
	}
	return line
}
