package tools

import (
	"cmp"
	"slices"
	"strconv"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/bom"
	"fanout/app/internal/hardware/design"
	"fanout/helpers/tool"
)

// partFacts are what a result states of a part. A value has a unit only where the text or the kind of part gives one.
func partFacts(d *design.Design, part *design.Part) []tool.Fact {
	fact := func(property, value, unit string) tool.Fact {
		return tool.Fact{Subject: part.Ref, Property: property, Value: value, Unit: unit, Source: cmp.Or(part.File, d.File)}
	}
	value := fact("value", part.Value, "")
	if part.Parsed.Unit != "" {
		value = fact("value", strconv.FormatFloat(part.Parsed.Amount, 'f', -1, 64), part.Parsed.Unit)
	}
	facts := []tool.Fact{value, fact("mpn", part.MPN, ""), fact("fitted", strconv.FormatBool(part.Fitted), "")}
	return slices.DeleteFunc(facts, func(f tool.Fact) bool { return f.Value == "" })
}

// pinFacts give each pin's net. A pin is named as in U3.4.
func pinFacts(d *design.Design, pins []design.Pin) (facts []tool.Fact) {
	for _, pin := range pins {
		facts = append(facts, tool.Fact{Subject: pin.Ref + "." + pin.Number, Property: "net", Value: pin.Net, Source: d.File})
	}
	return facts
}

// maxBOMFacts bounds what one result adds to the log, since a line can list thousands of parts.
const maxBOMFacts = 2000

// bomFacts are a BOM's totals, and what the lines that are shown state of their parts. A part's quantity is its line's.
func bomFacts(listing hardware.Listing, shown []bom.Line) []tool.Fact {
	count := func(subject, property string, n int) tool.Fact {
		return tool.Fact{Subject: subject, Property: property, Value: strconv.Itoa(n), Source: listing.Path}
	}
	facts := []tool.Fact{count("bom", "lines", len(listing.Lines)), count("bom", "listed", listing.Listed), count("bom", "placed", listing.Placed)}
	source := &design.Design{File: listing.Path}
	for _, line := range shown {
		subjects := line.Refs
		if len(subjects) == 0 && line.MPN != "" && !line.Uncounted() {
			subjects = []string{line.MPN}
		}
		for _, ref := range subjects {
			if len(facts) >= maxBOMFacts {
				return facts
			}
			part := &design.Part{Component: design.Component{Ref: ref, Value: line.Value, MPN: line.MPN}}
			part.Parsed, part.Fitted = design.ValueOf(ref, line.Value), line.Placed > 0 && !slices.Contains(line.NotFitted, ref)
			facts = append(append(facts, partFacts(source, part)...), count(ref, "quantity", line.Placed))
		}
	}
	return facts
}
