package bom

import (
	"cmp"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// groupKey is everything in which the parts of one line agree.
type groupKey struct {
	value, rating, kind                            string
	footprint, manufacturer, mpn, lcsc, alternates string
	fitted                                         bool
}

// FromDesign groups a design's parts into lines, in natural order, and checks them.
// Parts that are not fitted get lines of their own.
func FromDesign(from *design.Design) BOM {
	var d doubts
	var lines []Line
	index := map[groupKey]int{}
	d.take(0, nil, from.Doubts)
	for _, c := range from.Parts {
		if c.Excluded {
			continue
		}
		part := partLine(c, &d)
		v := design.ParseValue(part.Value)
		key := groupKey{
			value: identity(part.Value, v), rating: v.Rest, kind: kindOf(c.Ref, v),
			footprint: part.Footprint, manufacturer: strings.ToLower(part.Manufacturer), mpn: part.MPN, lcsc: part.LCSC,
			alternates: strings.Join(part.Alternates, "\n"), fitted: part.Placed > 0,
		}
		i, ok := index[key]
		if !ok {
			index[key] = len(lines)
			lines = append(lines, part)
			continue
		}
		line := &lines[i]
		line.Refs = append(line.Refs, part.Refs...)
		line.NotFitted = append(line.NotFitted, part.NotFitted...)
		line.Listed++
		line.Placed += part.Placed
	}
	for _, each := range d.list {
		// There is no row number to say which part is meant.
		if len(each.Refs) > 0 {
			each.Message = say.F("%s: %s", some(each.Refs), each.Message)
		}
	}
	return newBOM(lines, say.F("the design's components"), d.findings())
}

func partLine(c *design.Part, d *doubts) Line {
	field := func(cell string) string {
		if cell = plain.Tidy(cell); cell != "~" {
			return cell
		}
		return ""
	}
	line := Line{Listed: 1, Value: field(c.Value), Footprint: field(c.Footprint), Manufacturer: field(c.Manufacturer), Description: field(c.Description)}
	if ref := plain.Tidy(c.Ref); ref != "" {
		line.Refs = []string{ref}
	}
	if !isPlaceholder(c.MPN) {
		line.MPN = plain.Fold(plain.Tidy(c.MPN))
	}
	if lcsc := plain.Tidy(c.LCSC); !isPlaceholder(lcsc) && (design.IsLCSC(lcsc) || plain.HasDigit(lcsc)) {
		line.LCSC = strings.ToUpper(lcsc)
	}
	line.Alternates = otherMPNs(line.MPN, c.Alternates)
	if d.take(0, line.Refs, c.Doubts); c.Fitted {
		line.Placed = 1
	} else {
		line.NotFitted = slices.Clone(line.Refs)
	}
	return withoutDistributorMPN(line, d)
}

// kindOf keeps a 10u capacitor from a 10u inductor, and a 10k resistor from a 10k thermistor,
// without parting C1 "100n" from CB1 "100nF".
func kindOf(ref string, v design.Value) string {
	switch family := design.Family(ref); {
	case !v.Numeric || family == "":
		return v.Unit
	case plain.OneOf(family, "RT", "RV", "RN", "TH", "NTC", "VR", "FB"):
		return family + v.Unit
	default:
		return cmp.Or(v.Unit, map[byte]string{'C': "F", 'L': "H", 'R': "Ω"}[family[0]])
	}
}
