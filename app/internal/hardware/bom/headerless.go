package bom

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

var (
	footprintText = plain.Pattern(`(?i)^[RCL]?_?(0201|0402|0603|0805|1206|1210|2512)$|\w:\w|^(SO[TDP]|SOIC|T?SSOP|[LT]?QF[NP]|DFN|DIP|BGA|TO)-?\d`)
	coordinate    = plain.Pattern(`^-?\d+[.,]\d+ ?(mm|mil)?$`)
)

func looksLikeMPN(cell string) bool {
	return len(cell) >= 5 && plain.HasDigit(cell) && !strings.Contains(cell, " ") && !design.ParseValue(cell).Numeric
}

// guessColumns tells the columns of a table without a header from their cells.
func guessColumns(rows []row, d *doubts) (*columns, error) {
	c := namedColumns(row{})
	sample := rows[:min(len(rows), headerSearchRows)]
	var free []int
	for _, r := range sample {
		for len(free) < len(r.cells) {
			free = append(free, len(free))
		}
	}
	matching := func(least float64, test func(string) bool) []int {
		return slices.DeleteFunc(slices.Clone(free), func(i int) bool { return share(sample, i, test) < least })
	}
	var guesses []say.Text
	take := func(r column.Role, name say.Text, found []int) {
		if len(found) > 0 {
			c.Of[r] = []column.Column{{Index: found[0], Rank: column.Possible}}
			guesses = append(guesses, say.F("column %d as %s", found[0]+1, name))
			free = slices.DeleteFunc(free, func(i int) bool { return i == found[0] })
		}
	}
	refs := matching(0.6, design.StartsWithDesignator)
	if lcsc := matching(0.9, design.IsLCSC); len(refs) > 1 {
		refs = slices.DeleteFunc(refs, func(i int) bool { return slices.Contains(lcsc, i) })
	}
	switch {
	case len(refs) == 0 || 2*count(sample, refs[0], design.StartsWithDesignator) < len(sample)-5:
		return nil, say.Errorf("not a BOM: no row has headers such as Designator, Quantity or MPN, and no column holds designators (it starts %s); if it is one, add such a header row", plain.Quote(strings.Join(rows[0].filled(), ", ")))
	case len(refs) > 1:
		return nil, say.Errorf("there is no header row, and columns %d and %d both look like designators; quote lists such as \"R1,R2\" and add a header row", refs[0]+1, refs[1]+1)
	case len(matching(0.6, coordinate().MatchString)) > 1:
		return nil, say.Errorf("this looks like a pick-and-place file (it has two columns of coordinates), not a BOM; if it is one, add a header row")
	}
	take(column.Refs, say.F("designators"), refs)
	take(column.Quantity, say.F("quantity"), slices.DeleteFunc(slices.Clone(free), func(i int) bool {
		return 2*agreement(sample, refs[0], i) <= count(sample[:min(len(sample), 50)], refs[0], design.StartsWithDesignator)
	}))
	take(column.LCSC, say.F("LCSC number"), matching(0.7, design.IsLCSC))
	take(column.Footprint, say.F("footprint"), matching(0.5, footprintText().MatchString))
	take(column.Value, say.F("value"), matching(0.3, func(cell string) bool {
		return !plain.AllDigits(cell) && !coordinate().MatchString(cell) && design.ParseValue(cell).Numeric
	}))
	take(column.MPN, say.F("MPN"), matching(0.6, looksLikeMPN))
	if !c.Has(column.Value, column.MPN, column.LCSC, column.Footprint) {
		return nil, say.Errorf("there is no header row, and no column looks like values or part numbers; add a header row such as Designator, Value, MPN")
	}
	c.chooseMarks(rows, d)
	d.warn("no-header", 0, nil, say.F("there is no known header row; read %s; add a header row if that is wrong", say.Join(guesses, ", ")))
	return c, nil
}

func count(body []row, index int, test func(string) bool) int {
	return design.Count(body, func(r row) bool { return test(r.cell(index)) })
}
