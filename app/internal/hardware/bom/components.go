package bom

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// groupKey is everything in which the parts of one line agree.
type groupKey struct {
	value, rating, kind                            string
	footprint, manufacturer, mpn, lcsc, alternates string
	fitted                                         bool
}

// FromComponents groups a design's components into lines, in natural order, and checks them.
// Parts that are not fitted get lines of their own.
func FromComponents(components []design.Component) BOM {
	sorted := slices.Clone(components)
	slices.SortStableFunc(sorted, func(a, b design.Component) int { return text.Natural(a.Ref, b.Ref) })
	var d doubts
	var lines []Line
	index := map[groupKey]int{}
	columns, rows := fieldTable(sorted, &d)
	for n, c := range sorted {
		part := componentLine(c, columns, rows[n], &d)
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

// fieldTable lays the fields out as an export would, so that a design and its CSV are read by the same rules.
func fieldTable(components []design.Component, d *doubts) (*columns, []row) {
	names := map[string]bool{}
	for _, c := range components {
		for name := range c.Fields {
			names[name] = true
		}
	}
	fields := slices.Sorted(maps.Keys(names))
	rows := make([]row, len(components))
	for i, c := range components {
		rows[i].cells = []string{tidy(c.Ref), tidy(c.Value)}
		for _, name := range fields {
			rows[i].cells = append(rows[i].cells, tidy(c.Fields[name]))
		}
	}
	c := namedColumns(row{cells: append([]string{"Designator", "Value"}, fields...)})
	c.chooseMarks(rows, d)
	return c, rows
}

func componentLine(c design.Component, columns *columns, fields row, d *doubts) Line {
	field := func(cell string) string {
		if cell = tidy(cell); cell != "~" {
			return cell
		}
		return ""
	}
	line := Line{Listed: 1, Value: field(c.Value), Footprint: field(c.Footprint), Manufacturer: field(c.Manufacturer), Description: field(c.Description)}
	if ref := tidy(c.Ref); ref != "" {
		line.Refs = []string{ref}
	}
	if !isPlaceholder(c.MPN) {
		line.MPN = fold(tidy(c.MPN))
	}
	if lcsc := tidy(c.LCSC); !isPlaceholder(lcsc) && (isLCSC(lcsc) || hasDigit(lcsc)) {
		line.LCSC = strings.ToUpper(lcsc)
	}
	line.Alternates = otherMPNs(line.MPN, c.Alternates)
	// Designs older than KiCad's DNP attribute keep the mark in a field.
	f := fitting{line: &line, doubts: d, all: c.DNP || design.IsMark(c.MPN)}
	f.readRow(columns, fields)
	if design.IsMark(c.LCSC) {
		f.assume(c.LCSC)
	}
	f.apply()
	return withoutDistributorMPN(line, d)
}

// kindOf keeps a 10u capacitor from a 10u inductor, and a 10k resistor from a 10k thermistor,
// without parting C1 "100n" from CB1 "100nF".
func kindOf(ref string, v design.Value) string {
	switch family := design.Family(ref); {
	case !v.Numeric || family == "":
		return v.Unit
	case oneOf(family, "RT", "RV", "RN", "TH", "NTC", "VR", "FB"):
		return family + v.Unit
	default:
		return cmp.Or(v.Unit, map[byte]string{'C': "F", 'L': "H", 'R': "Ω"}[family[0]])
	}
}
