package bom

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// Options say how to export a BOM.
type Options struct {
	// Format is csv or xlsx.
	Format string
	// Layout is empty for every field, or jlcpcb for the fitted parts as JLCPCB's assembly service takes them.
	Layout string
	// Extra columns follow those of the empty layout.
	Extra []Column
}

// Column is a further column of an export, such as the quantity to order.
type Column struct {
	Header string
	// Cells has one cell for each of the BOM's lines.
	Cells []string
	// Numeric writes plain decimals such as 0.419 as numbers. Any other cell stays text.
	Numeric bool
}

var plainDecimal = plain.Pattern(`^-?\d+(\.\d+)?$`)

func (c Column) isNumber(cell string) bool { return c.Numeric && plainDecimal().MatchString(cell) }

// Export writes a BOM as a file's content. No cell becomes a formula.
func Export(b BOM, options Options) ([]byte, error) {
	if c, uneven := lo.Find(options.Extra, func(c Column) bool { return len(c.Cells) != len(b.Lines) }); uneven {
		return nil, say.Errorf("column %q has %d cells for %d lines", c.Header, len(c.Cells), len(b.Lines))
	}
	write := lo.Ternary(options.Format == "xlsx", writeWorkbook, CSV)
	switch options.Layout {
	case "":
		return write(append(plainLayout(b.Lines), options.Extra...))
	case "jlcpcb":
		return write(jlcpcbLayout(b.Lines))
	}
	return nil, say.Errorf("unknown layout %q; use jlcpcb, or none", options.Layout)
}

// ExportNotes says what an export in a layout changes or leaves out, besides parts that are not fitted.
func ExportNotes(b BOM, layout string) []say.Text {
	if layout != "jlcpcb" {
		return nil
	}
	var omitted []say.Text
	var byMPN, unnumbered, sourced, extended, unclassed []string
	for _, l := range b.Lines {
		switch {
		case l.Placed == 0 && !l.Uncounted:
		case len(l.Refs) == 0:
			omitted = append(omitted, l.label())
		case l.LCSC == "" && l.MPN != "":
			byMPN = append(byMPN, l.Refs...)
		case l.LCSC == "" && !isNonPart(l):
			unnumbered = append(unnumbered, l.Refs...)
		case l.Library == "extended":
			extended = append(extended, l.LCSC)
		case l.LCSC != "" && l.Library == "":
			unclassed = append(unclassed, l.Refs...)
		}
		if l.Sourced {
			sourced = append(sourced, l.fitted()...)
		}
	}
	return lo.Compact([]say.Text{
		design.If(omitted != nil, say.F("Left out, as JLCPCB places only parts with designators; buy these yourself: %s.", some(omitted))),
		design.If(byMPN != nil, say.F("No LCSC number, so Comment holds the MPN; check what JLCPCB matches it to: %s.", some(byMPN))),
		design.If(unnumbered != nil, say.F("No LCSC number or MPN, so JLCPCB can only guess from the value: %s.", some(unnumbered))),
		design.If(sourced != nil, say.F("The LCSC numbers of %s were found by their exact MPN, with no check of the maker; store them in the design to keep them.", some(sourced))),
		design.If(extended != nil, say.F("Extended parts, for each of which JLCPCB charges a loading fee: %s.", some(slices.Compact(slices.Sorted(slices.Values(extended)))))),
		design.If(unclassed != nil, say.F("Not known to be basic or extended; source the BOM and export again: %s.", some(unclassed))),
	})
}

func columnOf(header string, lines []Line, cell func(Line) string) Column {
	return Column{Header: header, Cells: lo.Map(lines, func(l Line, _ int) string { return cell(l) })}
}

func plainLayout(lines []Line) []Column {
	quantity := columnOf("Quantity", lines, func(l Line) string { return lo.Ternary(l.Uncounted, "", strconv.Itoa(l.Listed)) })
	quantity.Numeric = true
	return []Column{
		columnOf("Designator", lines, func(l Line) string { return strings.Join(l.Refs, ", ") }),
		quantity,
		columnOf("Value", lines, func(l Line) string { return l.Value }),
		columnOf("Footprint", lines, func(l Line) string { return l.Footprint }),
		columnOf("Manufacturer", lines, func(l Line) string { return l.Manufacturer }),
		columnOf("MPN", lines, func(l Line) string { return l.MPN }),
		columnOf("LCSC", lines, func(l Line) string { return l.LCSC }),
		columnOf("Description", lines, func(l Line) string { return l.Description }),
		columnOf("Alternates", lines, func(l Line) string { return strings.Join(l.Alternates, "; ") }),
		columnOf("DNP", lines, func(l Line) string {
			switch {
			case l.Placed == 0 && l.Listed > 0 && len(l.NotFitted) == len(l.Refs):
				return "DNP"
			case l.Placed > 0 && len(l.NotFitted) == 0 && design.ShortMark(l.Value) != "":
				// Without this, the value would read back as a mark.
				return "no"
			}
			return strings.Join(l.NotFitted, ", ")
		}),
	}
}

// jlcpcbRow is the most designators that JLCPCB takes in one row.
const jlcpcbRow = 200

func (l Line) fitted() []string {
	return lo.Ternary(l.Placed == 0, nil, lo.Without(l.Refs, l.NotFitted...))
}

// Bought reports whether a part is more than copper, a hole or print.
func Bought(part *design.Part) bool {
	l := partLine(part, new(doubts))
	return l.MPN != "" || l.LCSC != "" || !isNonPart(l)
}

func jlcpcbLayout(all []Line) []Column {
	lines := lo.FlatMap(all, func(l Line, _ int) []Line {
		return lo.Map(lo.Chunk(l.fitted(), jlcpcbRow), func(refs []string, _ int) Line { l.Refs = refs; return l })
	})
	table := []Column{
		// The layout has no other place for the part that was chosen.
		columnOf("Comment", lines, func(l Line) string { return cmp.Or(lo.Ternary(l.LCSC == "", l.MPN, ""), l.Value, l.MPN, l.Description) }),
		columnOf("Designator", lines, func(l Line) string { return strings.Join(l.Refs, ",") }),
		columnOf("Footprint", lines, func(l Line) string { return l.Footprint }),
		columnOf("LCSC Part #", lines, func(l Line) string { return l.LCSC }),
	}
	if slices.ContainsFunc(all, func(l Line) bool { return l.Library != "" }) {
		table = append(table, columnOf("JLCPCB library", lines, func(l Line) string { return l.Library }))
	}
	return table
}

// CSV writes columns of one length. No cell becomes a formula.
func CSV(table []Column) ([]byte, error) {
	// Without the byte-order mark, Excel reads the file in the system's code page.
	out := bytes.NewBufferString("\ufeff")
	records := make([][]string, 1+len(table[0].Cells))
	for _, c := range table {
		for i, cell := range append([]string{c.Header}, c.Cells...) {
			records[i] = append(records[i], lo.Ternary(startsFormula(cell) && !c.isNumber(cell), "'"+cell, cell))
		}
	}
	w := csv.NewWriter(out)
	w.UseCRLF = true
	err := w.WriteAll(records)
	return out.Bytes(), err
}
