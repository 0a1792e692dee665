package tools

import (
	"cmp"
	"slices"
	"strconv"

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
