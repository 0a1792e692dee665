package bom

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

func check(lines []Line) []design.Finding {
	var d doubts
	checkDesignators(lines, &d)
	checkSharedNumbers(lines, &d)
	checkMPNs(lines, &d)
	for _, line := range lines {
		if len(line.Refs) > 0 && line.Listed != len(line.Refs) {
			d.fail("quantity-mismatch", line.Row, line.Refs, say.F("the quantity is %d but the designators (%s) count %d; the quantity was used", line.Listed, some(line.Refs), len(line.Refs)))
		}
		if name := variable().FindString(strings.Join([]string{line.Value, line.Manufacturer, line.Footprint}, " ")); name != "" {
			d.undefined(line, name)
		}
	}
	return d.findings()
}

// label names a line in a message.
func (l Line) label() say.Text {
	return cmp.Or(some(l.Refs), say.Plain(cmp.Or(l.Value, l.MPN, l.Description)), say.F("the line"))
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
			case strings.HasSuffix(ref, "**"), !hasText(ref), !plain.HasDigit(ref) && isNonPart(line):
				// KiCad gives every logo and loose hole one name.
			case strings.ContainsAny(key, "АВЕКМНОРСТХ"):
				d.warn("designator-unclear", line.Row, []string{ref}, say.F("a designator has a Cyrillic letter that looks like a Latin one, so it may not match the board's; type it again"))
				fallthrough
			default:
				if rows[key] = append(rows[key], line.Row); len(rows[key]) == 2 {
					repeated = append(repeated, ref)
				}
			}
		}
	}
	for _, ref := range repeated {
		found := rows[strings.ToUpper(ref)]
		for n, row := range found {
			d.fail("duplicate-designator", row, lo.Ternary(n == 0, []string{ref}, nil), say.F("%s is listed %d times; each part needs a designator of its own", ref, len(found)))
		}
	}
	if unnumbered != nil {
		d.warn("unannotated", 0, unnumbered, say.F("some designators have no number (%s); annotate the schematic", some(unnumbered)))
	}
}

var (
	mangledNumber = plain.Pattern(`^\d([.,]\d+)?[Ee]\+\d+$|^\d{4}-\d\d-\d\d` + dateSuffix + `$`)
	variable      = plain.Pattern(`\$\{[^}]*\}`)
	mouserNumber  = plain.Pattern(`^[1-9]\d\d?-[A-Z]{2}[A-Z\d-]{4}`)
	nonPartText   = plain.Pattern(`(?i)fiducial|mount(ing)?[ _-]?(hole|pad)|npth|(^|[^a-z])logo|test[ _-]?pad|test[ _-]?point_(pad|probe|tht?pad)|solder[ _-]?(jumper|bridge)|net[ _-]?tie|_sign\b|\bsign_|^symbol:|(^|[ :])sj_`)
)

// dateSuffix follows a date that a workbook holds as a number, since 5025-10-20 may also be a true MPN.
const dateSuffix = " 00:00"

func isMangled(mpn string) bool {
	return strings.ContainsAny(mpn, "+:") && mangledNumber().MatchString(mpn)
}

// isNonPart reports whether a line is copper, a hole or print, which nobody buys.
func isNonPart(line Line) bool {
	if len(line.Refs) > 0 && lo.Every([]string{"FID", "FD", "MH", "TP", "NT", "SJ", "LOGO", "G***"}, lo.Map(line.Refs, func(ref string, _ int) string { return design.Family(ref) })) {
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
		case line.Placed == 0 && !line.Uncounted:
		case isMangled(line.MPN):
			d.fail("mangled-mpn", line.Row, line.Refs, say.F("a spreadsheet has turned the MPN into %s; format the column as text and type it again", line.MPN))
		case mouserNumber().MatchString(line.MPN), design.IsLCSC(line.MPN) && line.Manufacturer == "" && line.LCSC == "":
			d.warn("distributor-number", line.Row, line.Refs, say.F("%s looks like a Mouser or LCSC number; if it is, move it to a column of that name", plain.Quote(line.MPN)))
		case line.MPN == "" && line.LCSC == "" && !isNonPart(line):
			missing = append(missing, line)
		}
	}
	if len(missing) > 1 && !slices.ContainsFunc(lines, func(l Line) bool { return l.MPN != "" || l.LCSC != "" }) {
		refs := lo.FlatMap(missing, func(l Line, _ int) []string { return l.Refs })
		d.warn("missing-mpn", 0, refs, say.F("no line has an MPN or an LCSC number; %d lines need one before they can be bought", len(missing)))
		return
	}
	for _, line := range missing {
		d.warn("missing-mpn", line.Row, line.Refs, say.F("no MPN or LCSC number for %s", line.label()))
	}
}
