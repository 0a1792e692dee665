package bom

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// readLine adds the line for a row. Its designators may have run on into later rows, which may also name alternates.
func (t *table) readLine(r row, refsCell string, alternates []string) error {
	c := t.columns
	quantityCell := r.cell(c.first(roleQuantity))
	list, err := parseRefs(refsCell, parseQuantity(quantityCell, 1, true).count)
	if err != nil {
		return err
	}
	if t.refCount += len(list.refs); t.refCount > maxRefs {
		return errTooManyRefs
	}
	line := Line{
		Row: r.number, Refs: list.refs,
		Value: t.text(r, roleValue), Footprint: t.text(r, roleFootprint), Manufacturer: t.text(r, roleManufacturer),
		MPN: t.text(r, roleMPN), LCSC: t.lcsc(r), Description: t.text(r, roleDescription),
	}
	if line.Description == "" {
		line.Description = list.text
	}
	if list.text != "" && len(list.refs) > 0 {
		t.warn("designator-unclear", r.number, line.Refs, say.F("%s stands among the designators and was not counted", quote(list.text)))
	}
	for _, ref := range list.unclear {
		t.warn("designator-unclear", r.number, []string{ref}, say.F("%s is not a range that can be expanded, and was counted as one part; list its parts if it is more", quote(ref)))
	}
	for _, col := range c.of[roleAlternates] {
		alternates = append(alternates, alternateGap().Split(r.cell(col.index), -1)...)
	}
	line.Alternates = otherMPNs(line.MPN, alternates)

	q := parseQuantity(quantityCell, len(line.Refs), t.decimals)
	line.Listed = q.count
	if !q.known {
		line.Listed, line.uncounted = len(line.Refs), len(line.Refs) == 0
	}
	f := fitting{line: &line, doubts: &t.doubts, some: list.marked, all: q.known && q.count == 0 || design.IsMark(list.text)}
	f.readRow(c, r)
	if t.notFitted && !f.all {
		f.all = true
		f.warn("dnp-assumed", say.F("counted as not fitted because of the heading above"))
	}
	f.apply()

	switch {
	case !q.doubt.IsZero():
		t.warn("quantity-assumed", r.number, line.Refs, q.doubt)
	case line.uncounted:
		t.fail("quantity-unknown", r.number, nil, say.F("there are no designators and the quantity %s is not a count, so the line is missing from the totals; give a whole number", quote(quantityCell)))
	case !q.known && !f.all && quantityCell != "":
		t.warn("quantity-assumed", r.number, line.Refs, say.F("the quantity %s is not a count, so the designators were counted", quote(quantityCell)))
	}
	t.doubtRow(r, line)
	t.lines = append(t.lines, withoutDistributorMPN(line, &t.doubts))
	return nil
}

// doubtRow reports what is odd about a row as the file has it.
func (t *table) doubtRow(r row, line Line) {
	c := t.columns
	if r.unclosed {
		t.fail("row-broken", r.number, line.Refs, say.F("a quotation mark is never closed, so cells may be in the wrong columns or the file cut short; close it"))
	}
	if width := len(c.header.cells); r.delimited && width > 0 && len(r.cells) > width && !design.IsMark(r.cells[len(r.cells)-1]) {
		if startsWithDesignator(r.cell(c.first(roleRefs)+1)) && c.has(roleRefs) {
			t.fail("row-broken", r.number, line.Refs, say.F("a list of designators has spilled into the next columns; put it in quotation marks"))
		} else {
			t.warn("row-broken", r.number, line.Refs, say.F("there are more cells than headers; if a cell holds the separator, put it in quotation marks"))
		}
	}
	if r.hidden {
		t.warn("hidden-row", r.number, line.Refs, say.F("hidden in the workbook, but counted; delete what is not wanted"))
	}
	for _, role := range []role{roleRefs, roleQuantity, roleValue, roleMPN, roleLCSC} {
		for _, col := range c.of[role] {
			cell := r.cell(col.index)
			if slices.Contains(r.struck, col.index) {
				t.warn("struck-out", r.number, line.Refs, say.F("struck out in the workbook, but counted; delete what is not wanted, or mark it DNP"))
				return
			}
			if role != roleQuantity && isFailedCell(cell) {
				t.warn("cell-unreadable", r.number, line.Refs, say.F("%s holds %s instead of a value; fill it in, or recalculate and save the workbook", c.name(col.index), cell))
			}
			if role == roleMPN && !isPlaceholder(cell) && !strings.EqualFold(fold(cell), line.MPN) {
				t.warn("mpn-conflict", r.number, line.Refs, say.F("two columns give different MPNs; %s was used, not %s", quote(line.MPN), quote(cell)))
			}
		}
	}
}

// text returns the first of a role's cells that says something.
func (t *table) text(r row, role role) string {
	for _, col := range t.columns.of[role] {
		switch cell := r.cell(col.index); {
		case cell == "" || cell == "~" || isFailedCell(cell):
		case role != roleMPN && role != roleLCSC:
			return cell
		case !isPlaceholder(cell):
			return fold(cell)
		}
	}
	return ""
}

var (
	lcscNumber    = pattern(`^[Cc][1-9]\d{2,9}$`)
	digiKeyNumber = pattern(`(?i).-ND$`)
	// A bare comma is part of many MPNs: PMEG3020EH,115.
	alternateGap = pattern(`[;|、]|, `)
)

func isLCSC(cell string) bool { return lcscNumber().MatchString(cell) }

func (t *table) lcsc(r row) string {
	if cell := t.text(r, roleLCSC); isLCSC(cell) {
		return strings.ToUpper(cell)
	}
	fromLCSC := t.text(r, roleSupplier) == "" || slices.ContainsFunc(t.columns.of[roleSupplier], func(col column) bool {
		name := wordKey(r.cell(col.index))
		return strings.Contains(name, "lcsc") || strings.Contains(name, "jlc")
	})
	for _, col := range t.columns.of[roleSupplierPart] {
		if cell := r.cell(col.index); fromLCSC && isLCSC(cell) {
			return strings.ToUpper(cell)
		}
	}
	return ""
}

// uncalculated stands for a formula that was saved without its result.
const uncalculated = "#UNCALCULATED"

func isFailedCell(cell string) bool {
	return oneOf(cell, uncalculated, "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NV", "#BEZUG!", "#WERT!", "-- mixed values --")
}

// isPlaceholder reports whether a cell only says that there is no part number.
func isPlaceholder(cell string) bool {
	return oneOf(wordKey(cell), "", "0", "na", "nan", "null", "none", "tbd", "tba", "tbc", "todo", "unknown", "generic", "any", "なし", "未定") ||
		isFailedCell(cell) || design.IsMark(cell) || isShortMark(cell)
}

func otherMPNs(mpn string, candidates []string) []string {
	var others []string
	seen := map[string]bool{mpn: true}
	for _, other := range candidates {
		if other = tidy(other); !seen[other] && !isPlaceholder(other) {
			seen[other] = true
			others = append(others, other)
		}
	}
	return others
}

// withoutDistributorMPN drops an MPN that can only be a distributor's own number.
func withoutDistributorMPN(line Line, d *doubts) Line {
	switch {
	case digiKeyNumber().MatchString(line.MPN):
		d.warn("distributor-number", line.Row, line.Refs, say.F("%s is a Digi-Key number, not an MPN; give the manufacturer's", quote(line.MPN)))
		line.MPN = ""
	case line.MPN == line.LCSC:
		line.MPN = ""
	case isLCSC(line.MPN) && line.Manufacturer == "" && line.LCSC == "":
		d.warn("distributor-number", line.Row, line.Refs, say.F("%s looks like an LCSC number; if it is, move it to a column named LCSC", quote(line.MPN)))
	}
	return line
}
