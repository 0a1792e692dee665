package bom

import (
	"fmt"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
)

func check(lines []Line) []design.Finding {
	var d doubts
	checkDesignators(lines, &d)
	checkQuantities(lines, &d)
	checkSameParts(lines, checkSharedNumbers(lines, &d), &d)
	checkMPNs(lines, &d)
	return d.findings()
}

// label names a line in a message.
func (l Line) label() string {
	for _, name := range []string{some(l.Refs), l.Value, l.MPN, l.Description} {
		if name != "" {
			return name
		}
	}
	return "the line"
}

func checkDesignators(lines []Line, d *doubts) {
	rows := map[string][]int{}
	var repeated, unnumbered []string
	for _, line := range lines {
		for _, ref := range line.Refs {
			key := strings.ToUpper(ref)
			switch {
			case strings.HasSuffix(ref, "?"):
				unnumbered = append(unnumbered, ref)
			case strings.HasSuffix(ref, "**"), !hasDigit(ref) && isNonPart(line):
				// KiCad gives every logo and loose hole one name.
			default:
				if rows[key] = append(rows[key], line.Row); len(rows[key]) == 2 {
					repeated = append(repeated, ref)
				}
			}
		}
	}
	for _, ref := range repeated {
		found := rows[strings.ToUpper(ref)]
		message := fmt.Sprintf("%s is listed %d times", ref, len(found))
		if found[0] > 0 {
			var places []string
			for _, row := range slices.Compact(found) {
				places = append(places, fmt.Sprint("row ", row))
			}
			message += " (" + some(places) + ")"
		}
		d.fail("duplicate-designator", 0, []string{ref}, "%s; each part needs a designator of its own", message)
	}
	if unnumbered != nil {
		d.warn("unannotated", 0, unnumbered, "some designators have no number (%s); annotate the schematic", some(unnumbered))
	}
}

func checkQuantities(lines []Line, d *doubts) {
	for _, line := range lines {
		if len(line.Refs) > 0 && line.Listed != len(line.Refs) {
			d.fail("quantity-mismatch", line.Row, line.Refs, "the quantity is %d but the designators (%s) count %d; the quantity was used", line.Listed, some(line.Refs), len(line.Refs))
		}
	}
}

// checkSharedNumbers finds one MPN, or one LCSC number, on fitted lines of different values, and returns those lines.
func checkSharedNumbers(lines []Line, d *doubts) map[int]bool {
	reported := map[int]bool{}
	for _, kind := range []string{"MPN", "LCSC"} {
		groups := map[string][]int{}
		var order []string
		for i, line := range lines {
			number := strings.ToUpper(line.MPN)
			if kind == "LCSC" {
				number = line.LCSC
			}
			// A value that repeats the MPN says nothing against it.
			if number == "" || line.Placed == 0 || line.Value == "" || strings.EqualFold(line.Value, line.MPN) || isMangled(number) {
				continue
			}
			if groups[number] = append(groups[number], i); len(groups[number]) == 2 {
				order = append(order, number)
			}
		}
		for _, number := range order {
			group := groups[number]
			if !slices.ContainsFunc(group, func(i int) bool { return !reported[i] }) {
				continue
			}
			var refs, uses []string
			first := parseValue(lines[group[0]].Value)
			differ, labels := false, true
			for _, i := range group {
				line, v := lines[i], parseValue(lines[i].Value)
				if differ = differ || first.differs(v); first.unit == "" {
					first.unit = v.unit
				}
				labels = labels && len(line.Refs) > 0 && oneOf(refPrefix(line.Refs[0]), "J", "P", "CN", "CON", "JP", "S", "SW", "TP")
				refs = append(refs, line.Refs...)
				uses = append(uses, fmt.Sprintf("%s (%s)", quote(line.Value), line.label()))
			}
			if !differ {
				continue
			}
			for _, i := range group {
				reported[i] = true
			}
			rule := "shared-" + strings.ToLower(kind)
			if labels {
				d.warn(rule, 0, refs, "%s %s is on different values: %s; that is fine if they are only labels", kind, number, some(uses))
			} else {
				d.fail(rule, 0, refs, "%s %s is on different values: %s; it can be right for one at most", kind, number, some(uses))
			}
		}
	}
	return reported
}

var (
	mangledNumber = pattern(`^\d([.,]\d+)?[Ee]\+\d+$|^\d{4}-\d\d-\d\d` + dateSuffix + `$`)
	mouserNumber  = pattern(`^\d{3}-[A-Z]{2}[A-Z\d-]{5}`)
	nonPartText   = pattern(`(?i)fiducial|mount(ing)?[ _-]?(hole|pad)|npth|(^|[^a-z])logo|test[ _-]?pad|test[ _-]?point_(pad|probe|tht?pad)|solder[ _-]?(jumper|bridge)|net[ _-]?tie|_sign\b|\bsign_|^symbol:|(^|[ :])sj_`)
)

// dateSuffix follows a date that a workbook holds as a number, since 5025-10-20 may also be a true MPN.
const dateSuffix = " 00:00"

func isMangled(mpn string) bool {
	return strings.ContainsAny(mpn, "+:") && mangledNumber().MatchString(mpn)
}

// isNonPart reports whether a line is copper, a hole or print, which nobody buys.
func isNonPart(line Line) bool {
	if len(line.Refs) > 0 && !slices.ContainsFunc(line.Refs, func(ref string) bool {
		return !oneOf(strings.ToUpper(refPrefix(ref)), "FID", "FD", "MH", "TP", "NT", "SJ", "LOGO", "G***")
	}) {
		// Loop and pin test points, and screws, are bought.
		text := strings.ToLower(line.Value + line.Footprint)
		return !strings.Contains(text, "keystone") && !strings.Contains(text, "loop") && !strings.Contains(text, "screw")
	}
	return nonPartText().MatchString(line.Value) || nonPartText().MatchString(line.Footprint)
}

func checkMPNs(lines []Line, d *doubts) {
	var missing []Line
	for _, line := range lines {
		switch {
		case line.Placed == 0 && !line.uncounted:
		case isMangled(line.MPN):
			d.fail("mangled-mpn", line.Row, line.Refs, "a spreadsheet has turned the MPN into %s; format the column as text and type it again", line.MPN)
		case mouserNumber().MatchString(line.MPN):
			d.warn("distributor-number", line.Row, line.Refs, "%s looks like a Mouser number; if it is, give the MPN without the prefix", quote(line.MPN))
		case line.MPN == "" && line.LCSC == "" && !isNonPart(line):
			missing = append(missing, line)
		}
	}
	if len(missing) > 1 && !slices.ContainsFunc(lines, func(l Line) bool { return l.MPN != "" || l.LCSC != "" }) {
		var refs []string
		for _, line := range missing {
			refs = append(refs, line.Refs...)
		}
		d.warn("missing-mpn", 0, refs, "no line has an MPN or an LCSC number; %d lines need one before they can be bought", len(missing))
		return
	}
	for _, line := range missing {
		d.warn("missing-mpn", line.Row, line.Refs, "no MPN or LCSC number for %s", line.label())
	}
}
