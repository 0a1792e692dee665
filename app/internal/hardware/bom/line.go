package bom

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// readLine adds the line for a row. Its designators may have run on into later rows, which may also name second sources.
func (t *table) readLine(r row, refsCell string, offers []offer) error {
	c := t.columns
	quantityCell := r.cell(c.First(column.Quantity))
	list, err := design.ParseRefs(refsCell, parseQuantity(quantityCell, 1, true).count)
	if err != nil {
		return err
	} else if t.refCount += len(list.Refs); t.refCount > design.MaxRefs {
		return design.ErrTooManyRefs
	}
	if t.signed && signs().MatchString(refsCell) {
		list = design.RefList{Refs: strings.Split(refsCell, ",")}
	} else if column.Is("no-number", plain.Key(refsCell)) {
		list = design.RefList{}
	}
	if t.notFitted && len(r.filled()) == 1 {
		if list.Refs = t.leaveOff(r, list.Refs); len(list.Refs) == 0 {
			return nil
		}
	}
	line := Line{
		Row: r.number, Refs: list.Refs,
		Value: t.value(r, list.Refs), Footprint: t.text(r, column.Footprint), LCSC: t.lcsc(r), Description: cmp.Or(t.text(r, column.Description), lo.Ternary(hasText(list.Text), list.Text, "")),
	}
	if list.Text != "" && (len(list.Refs) > 0 || list.Text != line.Description && !isPlaceholder(list.Text)) {
		t.warn("designator-unclear", r.number, line.Refs, say.F("%s stands among the designators and was not counted", plain.Quote(list.Text)))
	}
	for _, ref := range list.Unclear {
		t.warn("designator-unclear", r.number, []string{ref}, say.F("%s is not a range that can be expanded, and was counted as one part; list its parts if it is more", plain.Quote(ref)))
	}
	line.choose(offers, &t.doubts)
	t.findValue(r, &line)

	q := parseQuantity(quantityCell, len(line.Refs), t.decimals)
	line.Listed = q.count
	if !q.known {
		// Without a column of quantities, a row with a dash for its designator is one part.
		line.Listed = max(len(line.Refs), lo.Ternary(refsCell != "" && isPlaceholder(refsCell) && !c.Has(column.Quantity), 1, 0))
		line.Uncounted = line.Listed == 0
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
	if line.Uncounted = line.Uncounted && !f.All; !f.All && (len(line.Refs) == 0 || len(line.NotFitted) < len(line.Refs)) {
		line.Placed = max(0, line.Listed-len(line.NotFitted))
	}

	switch {
	case !q.doubt.IsZero():
		t.warn("quantity-assumed", r.number, line.Refs, q.doubt)
	case line.Uncounted:
		t.fail("quantity-unknown", r.number, nil, say.F("there are no designators and the quantity %s is not a count, so the line is missing from the totals; give a whole number", plain.Quote(quantityCell)))
	case !q.known && !f.All && quantityCell != "":
		t.warn("quantity-assumed", r.number, line.Refs, say.F("the quantity %s is not a count, so the designators were counted", plain.Quote(quantityCell)))
	}
	t.doubtRow(r, line)
	for _, ref := range line.Refs {
		t.lineOf[ref] = len(t.lines)
	}
	t.lines = append(t.lines, line)
	return nil
}

var (
	sizeText = plain.Pattern(`^(0402|0603|0805|1206)( or \d+)?$`)
	signs    = plain.Pattern(`^[+-]+(,[+-]+)*$`)
	// A bare number is a resistance only at the start of a description, or after one word.
	passiveValue = plain.Pattern(`(?:^|, |[\s:])((?:\d*[.,])?\d+(?i: ?[pnuµμm]?[FH]| ?[kM]? ?(?:Ω|ohms?)|[kRpnuµμ]\d{0,2}Ω?|(?-i:M)\d?))(?:$|[\s,;/_])|^(?:\pL+:? )?([1-9]\d{0,2}(?:\.\d+)?)(?:$| (?:\d{4}|[Rr]es))`)
)

// value takes the name in a lesser column, such as EAGLE's Device, where the value's own cell is empty. No name stands for a passive part's value.
func (t *table) value(r row, refs []string) string {
	values := t.columns.Of[column.Value]
	own := firstText(r, lo.Slice(values, 0, 1))
	if own != "" && (plain.Key(own) != "na" || isPassive(refs)) {
		return own
	}
	return cmp.Or(firstText(r, lo.Filter(lo.Drop(values, 1), func(col column.Column, _ int) bool {
		cell := r.cell(col.Index)
		if own != "" || t.columns.Is(col.Index, column.Notes) && t.columns.Is(col.Index, column.Description) {
			return looksLikeMPN(cell)
		}
		return isBareMPN(cell) || !sizeText().MatchString(cell) && (!isPassive(refs) || values[0].Rank > column.Sure || isValue(cell, refs) || design.HasMark(cell))
	})), own)
}

// findValue looks further where a line does not say what its part is: into a passive part's description, or else at a shop's number.
func (t *table) findValue(r row, l *Line) {
	if m := passiveValue().FindStringSubmatch(l.Description); m != nil && (l.Value == "" || column.Is("kind", l.Value)) && isPassive(l.Refs) {
		// The first must be of the part's own kind, and not its ESR or its winding's resistance.
		if kind, v := kindOf(l.Refs[0], design.Value{Numeric: true}), design.ParseValue(m[1]+m[2]); v.Unit == kind || v.Unit == "" && (kind == "Ω") == (v.Amount >= 0.1) {
			l.Value = m[1] + m[2]
		}
	}
	if l.Value+l.MPN+l.LCSC+l.Description == "" {
		l.Description = cmp.Or(t.text(r, column.Value), t.text(r, column.SupplierPart))
	}
}

// leaveOff marks the parts above that a list under a heading such as "Not fitted" names again. It returns the others.
func (t *table) leaveOff(r row, refs []string) []string {
	for _, ref := range refs {
		if i, listed := t.lineOf[ref]; listed && !slices.Contains(t.lines[i].NotFitted, ref) {
			t.lines[i].NotFitted, t.lines[i].Placed = append(t.lines[i].NotFitted, ref), max(0, t.lines[i].Placed-1)
			t.warn("dnp-assumed", r.number, []string{ref}, say.F("counted as not fitted because of the heading above"))
		}
	}
	return slices.DeleteFunc(refs, func(ref string) bool { _, listed := t.lineOf[ref]; return listed })
}

// doubtRow reports what is odd about a row as the file has it.
func (t *table) doubtRow(r row, line Line) {
	c := t.columns
	if r.unclosed {
		t.fail("row-broken", r.number, line.Refs, say.F("a quotation mark is never closed, so cells may be in the wrong columns or the file cut short; close it"))
	}
	if width := len(c.Header); r.delimited && width > 0 && len(r.cells) > width && !design.IsMark(r.cells[len(r.cells)-1]) {
		if next := r.cell(c.First(column.Refs) + 1); design.StartsWithDesignator(next) && len(line.Refs) > 0 && design.Family(next) == design.Family(line.Refs[0]) {
			t.fail("row-broken", r.number, line.Refs, say.F("a list of designators has spilled into the next columns; put it in quotation marks"))
		} else if !c.headerShort {
			t.warn("row-broken", r.number, line.Refs, say.F("there are more cells than headers; if a cell holds the separator, put it in quotation marks"))
		}
	}
	if r.hidden {
		t.warn("hidden-row", r.number, line.Refs, say.F("hidden in the workbook, but counted; delete what is not wanted"))
	}
	for _, col := range slices.Concat(c.Of[column.Refs], c.Of[column.Quantity], c.Of[column.Value], c.Of[column.MPN], c.Of[column.LCSC]) {
		if slices.Contains(r.struck, col.Index) {
			t.warn("struck-out", r.number, line.Refs, say.F("struck out in the workbook, but counted; delete what is not wanted, or mark it DNP"))
			return
		} else if cell := r.cell(col.Index); col.Role != column.Quantity && isFailedCell(cell) {
			t.warn("cell-unreadable", r.number, line.Refs, say.F("%s holds %s instead of a value; fill it in, or recalculate and save the workbook", c.Name(col.Index), cell))
		}
	}
}

func (t *table) text(r row, role column.Role) string { return firstText(r, t.columns.Of[role]) }

// firstText returns the first of some cells that says something.
func firstText(r row, columns []column.Column) string {
	for _, col := range columns {
		if cell := r.cell(col.Index); hasText(cell) && !isFailedCell(cell) && !isLink(cell) && (!slices.Contains([]column.Role{column.MPN, column.Manufacturer, column.Footprint}, col.Role) || !isPlaceholder(cell)) {
			return cell
		}
	}
	return ""
}

func (t *table) lcsc(r row) string {
	c, sellers := t.columns, t.joined(r, column.Supplier)
	for _, col := range slices.Concat(c.Of[column.LCSC], c.Of[column.SupplierPart]) {
		if cell := plain.Fold(r.cell(col.Index)); design.IsLCSC(cell) && (col.Role != column.SupplierPart || !hasText(sellers) || findLCSC(sellers) != nil) {
			return strings.ToUpper(cell)
		}
	}
	return ""
}

var findLCSC = column.Finder("lcsc-shop")

// uncalculated stands for a formula that was saved without its result.
const uncalculated = "#UNCALCULATED"

func isFailedCell(cell string) bool {
	return plain.OneOf(cell, uncalculated, "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NV", "#BEZUG!", "#WERT!") ||
		// KiCad's "mixed values", in any language.
		strings.HasPrefix(cell, "-- ") && strings.HasSuffix(cell, " --")
}

func isLink(cell string) bool { return strings.Contains(cell, "://") && !strings.Contains(cell, " ") }

func isPlaceholder(cell string) bool { return isFailedCell(cell) || design.IsPlaceholder(cell) }
