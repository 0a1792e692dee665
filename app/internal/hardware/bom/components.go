package bom

import (
	"maps"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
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
	slices.SortStableFunc(sorted, func(a, b design.Component) int { return compareRefs(a.Ref, b.Ref) })
	var d doubts
	var lines []Line
	index := map[groupKey]int{}
	columns, rows := fieldTable(sorted, &d)
	for n, c := range sorted {
		part := componentLine(c, columns, rows[n], &d)
		v := parseValue(part.Value)
		key := groupKey{
			value: v.main, rating: v.rest, kind: kindOf(c.Ref, v),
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
	findings := d.findings()
	for i, finding := range findings {
		// There is no row number to say which part is meant.
		if len(finding.Refs) > 0 {
			findings[i].Message = some(finding.Refs) + ": " + finding.Message
		}
	}
	return newBOM(lines, "the design's components", findings)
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
	field := func(text string) string {
		if text = tidy(text); text != "~" {
			return text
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
	f := fitting{line: &line, doubts: d, all: c.DNP || isMark(c.MPN)}
	f.readRow(columns, fields)
	if isMark(c.LCSC) {
		f.assume(c.LCSC)
	}
	f.apply()
	return withoutDistributorMPN(line, d)
}

// kindOf keeps a 10u capacitor from a 10u inductor, and a 10k resistor from a 10k thermistor,
// without parting C1 "100n" from CB1 "100nF".
func kindOf(ref string, v value) string {
	prefix := strings.ToUpper(refPrefix(ref))
	switch {
	case !v.numeric:
		return ""
	case oneOf(prefix, "RT", "RV", "RN", "TH", "NTC", "VR", "FB"):
		return prefix + v.unit
	case v.unit != "":
		return v.unit
	case strings.HasPrefix(prefix, "C"):
		return "F"
	case strings.HasPrefix(prefix, "L"):
		return "H"
	case strings.HasPrefix(prefix, "R"):
		return "Ω"
	}
	return ""
}
