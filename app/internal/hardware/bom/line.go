package bom

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// readLine adds the line for a row. Its designators may have run on into later rows, which may also name alternates.
func (t *table) readLine(r row, refsCell string, alternates []string) error {
	c := t.columns
	quantityCell := r.cell(c.First(column.Quantity))
	list, err := design.ParseRefs(refsCell, parseQuantity(quantityCell, 1, true).count)
	if err != nil {
		return err
	}
	if t.refCount += len(list.Refs); t.refCount > design.MaxRefs {
		return design.ErrTooManyRefs
	}
	line := Line{
		Row: r.number, Refs: list.Refs,
		Value: t.text(r, column.Value), Footprint: t.text(r, column.Footprint), Manufacturer: t.text(r, column.Manufacturer),
		MPN: t.text(r, column.MPN), LCSC: t.lcsc(r), Description: t.text(r, column.Description),
	}
	if line.Description == "" {
		line.Description = list.Text
	}
	if list.Text != "" && len(list.Refs) > 0 {
		t.warn("designator-unclear", r.number, line.Refs, say.F("%s stands among the designators and was not counted", plain.Quote(list.Text)))
	}
	for _, ref := range list.Unclear {
		t.warn("designator-unclear", r.number, []string{ref}, say.F("%s is not a range that can be expanded, and was counted as one part; list its parts if it is more", plain.Quote(ref)))
	}
	for _, col := range c.Of[column.Alternates] {
		alternates = append(alternates, alternateGap().Split(r.cell(col.Index), -1)...)
	}
	line.Alternates = otherMPNs(line.MPN, alternates)

	q := parseQuantity(quantityCell, len(line.Refs), t.decimals)
	line.Listed = q.count
	if !q.known {
		line.Listed, line.uncounted = len(line.Refs), len(line.Refs) == 0
	}
	f := design.Fitting{Refs: line.Refs, Value: line.Value, Description: line.Description, MPN: line.MPN, Some: list.Marked, All: q.known && q.count == 0 || design.IsMark(list.Text)}
	if f.Read(c.marks, r.cells); t.notFitted && !f.All {
		f.All = true
		f.Doubts = append(f.Doubts, design.Finding{Severity: design.Warning, Rule: "dnp-assumed", Message: say.F("counted as not fitted because of the heading above")})
	}
	line.NotFitted = f.NotFitted()
	t.take(r.number, line.Refs, f.Doubts)
	// Some tools count only what is fitted.
	if len(line.NotFitted) > 0 && line.Listed == len(line.Refs)-len(line.NotFitted) {
		line.Listed = len(line.Refs)
	}
	if line.uncounted = line.uncounted && !f.All; !f.All && (len(line.Refs) == 0 || len(line.NotFitted) < len(line.Refs)) {
		line.Placed = max(0, line.Listed-len(line.NotFitted))
	}

	switch {
	case !q.doubt.IsZero():
		t.warn("quantity-assumed", r.number, line.Refs, q.doubt)
	case line.uncounted:
		t.fail("quantity-unknown", r.number, nil, say.F("there are no designators and the quantity %s is not a count, so the line is missing from the totals; give a whole number", plain.Quote(quantityCell)))
	case !q.known && !f.All && quantityCell != "":
		t.warn("quantity-assumed", r.number, line.Refs, say.F("the quantity %s is not a count, so the designators were counted", plain.Quote(quantityCell)))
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
	if width := len(c.Header); r.delimited && width > 0 && len(r.cells) > width && !design.IsMark(r.cells[len(r.cells)-1]) {
		if design.StartsWithDesignator(r.cell(c.First(column.Refs)+1)) && c.Has(column.Refs) {
			t.fail("row-broken", r.number, line.Refs, say.F("a list of designators has spilled into the next columns; put it in quotation marks"))
		} else {
			t.warn("row-broken", r.number, line.Refs, say.F("there are more cells than headers; if a cell holds the separator, put it in quotation marks"))
		}
	}
	if r.hidden {
		t.warn("hidden-row", r.number, line.Refs, say.F("hidden in the workbook, but counted; delete what is not wanted"))
	}
	for _, role := range []column.Role{column.Refs, column.Quantity, column.Value, column.MPN, column.LCSC} {
		for _, col := range c.Of[role] {
			cell := r.cell(col.Index)
			if slices.Contains(r.struck, col.Index) {
				t.warn("struck-out", r.number, line.Refs, say.F("struck out in the workbook, but counted; delete what is not wanted, or mark it DNP"))
				return
			}
			if role != column.Quantity && isFailedCell(cell) {
				t.warn("cell-unreadable", r.number, line.Refs, say.F("%s holds %s instead of a value; fill it in, or recalculate and save the workbook", c.Name(col.Index), cell))
			}
			if role == column.MPN && !isPlaceholder(cell) && !strings.EqualFold(plain.Fold(cell), line.MPN) {
				t.warn("mpn-conflict", r.number, line.Refs, say.F("two columns give different MPNs; %s was used, not %s", plain.Quote(line.MPN), plain.Quote(cell)))
			}
		}
	}
}

// text returns the first of a role's cells that says something.
func (t *table) text(r row, role column.Role) string {
	for _, col := range t.columns.Of[role] {
		switch cell := r.cell(col.Index); {
		case cell == "" || cell == "~" || isFailedCell(cell):
		case role != column.MPN && role != column.LCSC:
			return cell
		case !isPlaceholder(cell):
			return plain.Fold(cell)
		}
	}
	return ""
}

var (
	digiKeyNumber = plain.Pattern(`(?i).-ND$`)
	// A bare comma is part of many MPNs: PMEG3020EH,115.
	alternateGap = plain.Pattern(`[;|、]|, `)
)

func (t *table) lcsc(r row) string {
	if cell := t.text(r, column.LCSC); design.IsLCSC(cell) {
		return strings.ToUpper(cell)
	}
	fromLCSC := t.text(r, column.Supplier) == "" || slices.ContainsFunc(t.columns.Of[column.Supplier], func(col column.Column) bool {
		name := plain.Key(r.cell(col.Index))
		return strings.Contains(name, "lcsc") || strings.Contains(name, "jlc")
	})
	for _, col := range t.columns.Of[column.SupplierPart] {
		if cell := r.cell(col.Index); fromLCSC && design.IsLCSC(cell) {
			return strings.ToUpper(cell)
		}
	}
	return ""
}

// uncalculated stands for a formula that was saved without its result.
const uncalculated = "#UNCALCULATED"

func isFailedCell(cell string) bool {
	return plain.OneOf(cell, uncalculated, "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NV", "#BEZUG!", "#WERT!", "-- mixed values --")
}

func isPlaceholder(cell string) bool { return isFailedCell(cell) || design.IsPlaceholder(cell) }

func otherMPNs(mpn string, candidates []string) []string {
	var others []string
	seen := map[string]bool{mpn: true}
	for _, other := range candidates {
		if other = plain.Tidy(other); !seen[other] && !isPlaceholder(other) {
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
		d.warn("distributor-number", line.Row, line.Refs, say.F("%s is a Digi-Key number, not an MPN; give the manufacturer's", plain.Quote(line.MPN)))
		line.MPN = ""
	case line.MPN == line.LCSC:
		line.MPN = ""
	case design.IsLCSC(line.MPN) && line.Manufacturer == "" && line.LCSC == "":
		d.warn("distributor-number", line.Row, line.Refs, say.F("%s looks like an LCSC number; if it is, move it to a column named LCSC", plain.Quote(line.MPN)))
	}
	return line
}
