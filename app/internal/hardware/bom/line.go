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
	quantityCell := r.cell(t.columns.First(column.Quantity))
	list, err := t.readRefs(r, refsCell, parseQuantity(quantityCell, 1, true))
	if err != nil {
		return err
	} else if t.refCount += len(list.Refs); t.refCount > design.MaxRefs {
		return design.ErrTooManyRefs
	}
	if t.notFitted && len(r.filled()) == 1 {
		if list.Refs = t.leaveOff(r, list.Refs); len(list.Refs) == 0 {
			return nil
		}
	}
	line := Line{Row: r.number, Refs: list.Refs, Footprint: t.text(r, column.Footprint), LCSC: t.lcsc(r), Description: cmp.Or(t.text(r, column.Description), list.Text)}
	if list.Text != "" && (len(list.Refs) > 0 || list.Text != line.Description) {
		t.warn("designator-unclear", r.number, line.Refs, say.F("%s stands among the designators and was not counted", plain.Quote(list.Text)))
	}
	line.Value = t.value(r, line)
	if line.choose(offers, &t.doubts); line.Value+line.MPN+line.LCSC+line.Description == "" {
		line.Description = cmp.Or(t.text(r, column.Value), t.text(r, column.SupplierPart))
	}
	q, named := parseQuantity(quantityCell, len(line.Refs), t.decimals), max(len(line.Refs), lo.Ternary(refsCell != "" && !t.columns.Has(column.Quantity), 1, 0))
	f := design.Fitting{Refs: line.Refs, Value: line.Value, Description: line.Description, MPN: line.MPN, Some: list.Marked, All: q.known && q.count == 0 || design.IsMark(list.Text)}
	if f.Read(t.columns.marks, r.cells); t.notFitted && !f.All {
		f.All = true
		t.warn("dnp-assumed", r.number, line.Refs, say.F("counted as not fitted because of the heading above"))
	}
	line.NotFitted, line.Listed, line.Uncounted = f.NotFitted(), lo.Ternary(q.known, q.count, named), !q.known && named == 0 && !f.All
	t.take(r.number, line.Refs, f.Doubts)
	// Some tools count only what is fitted.
	if len(line.NotFitted) > 0 && line.Listed == len(line.Refs)-len(line.NotFitted) {
		line.Listed = len(line.Refs)
	}
	if !f.All && (len(line.Refs) == 0 || len(line.NotFitted) < len(line.Refs)) {
		line.Placed = max(0, line.Listed-len(line.NotFitted))
	}

	if len(line.Refs) > 1 && slices.Equal(list.Marked, line.Refs[len(line.Refs)-1:]) && !f.All {
		t.warn("dnp-unclear", r.number, line.Refs, say.F("the mark was applied to the last designator alone; give the parts that are not fitted a row of their own"))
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
	if name := cmp.Or(line.MPN, line.Value); len(line.Refs) > 0 {
		t.named[name] = name != ""
	} else if !t.columns.Has(column.Refs) && t.named[name] {
		t.refuse(r.number, say.F("a part of the table above is listed again, as in an order; keep only the board's own list"))
	}
	for _, ref := range line.Refs {
		t.lineOf[ref] = len(t.lines)
	}
	t.lines = append(t.lines, line)
	return nil
}

// readRefs lets the quantity settle a cell that is not plainly a list of designators: it holds names as they stand, or words about the part.
func (t *table) readRefs(r row, cell string, q quantity) (design.RefList, error) {
	list, err := design.ParseRefs(cell, q.count)
	names := lo.Compact(lo.Map(strings.Split(cell, ","), func(name string, _ int) string { return strings.TrimSpace(name) }))
	listed := list.Text == "" && list.Unclear == nil && lo.EveryBy(list.Refs, design.CanBeDesignator) && (len(names) > 1 || !strings.Contains(cell, "_"))
	switch {
	case len(names) == q.count && len(list.Refs) != q.count && (q.count > 1 || list.Refs == nil && strings.Count(cell, " ") == 1 && !strings.ContainsAny(cell, "(:") && (plain.HasDigit(cell) || !isWord(cell) && !design.HasMark(cell))), !t.columns.Has(column.Quantity) && len(list.Refs) == 0 && (len(cell) == 1 || len(cell) < 9 && !plain.HasDigit(cell) && !isPlaceholder(cell)):
		return design.RefList{Refs: names}, nil
	case !hasText(cell), column.Is("no-number", plain.Key(cell)):
		return design.RefList{}, nil
	case err != nil, listed, len(list.Refs) == q.count && q.known:
	case q.known && len(names) < 2 && !slices.ContainsFunc(strings.Fields(cell), canStartRefs):
		return design.RefList{Text: cell}, nil
	case q.count > 0, list.Unclear != nil, slices.ContainsFunc(strings.Fields(list.Text), design.StartsWithDesignator), strings.ContainsAny(strings.Join(list.Refs, ""), "[]"):
		t.refuse(r.number, say.F("it is not clear which designators %s lists; write them as R1, R2 or R1-R4, and move other words to another column", plain.Quote(cell)))
	}
	return list, err
}

// A bare number is a resistance only at the start of a description, or after one word.
var passiveValue = plain.Pattern(`(?:^|, |[\s:])((?:\d*[.,])?\d+(?i: ?[pnuµμm]?[FH]| ?[kM]? ?(?:Ω|ohms?)|[kRpnuµμ]\d{0,2}Ω?|(?-i:M)\d?))(?:$|[\s,;/_])|^(?:\pL+:? )?([1-9]\d{0,2}(?:\.\d+)?)(?:$| (?:\d{4}|[Rr]es))`)

// value takes the name in a lesser column, such as EAGLE's Device, where the value's own cell is empty.
// No name stands for a passive part's value, which its description may give.
func (t *table) value(r row, l Line) string {
	values, passive := t.columns.Of[column.Value], isPassive(l.Refs)
	value := firstText(r, lo.Filter(values, func(col column.Column, n int) bool {
		cell, remark := r.cell(col.Index), t.columns.Is(col.Index, column.Notes) && t.columns.Is(col.Index, column.Description)
		return n == 0 && (passive || !plain.OneOf(plain.Key(cell), "na", "nan", "null")) || isBareMPN(cell) || n > 0 && !remark && (!passive || values[0].Rank > column.Sure || isValue(cell, l.Refs))
	}))
	if m := passiveValue().FindStringSubmatch(l.Description); m != nil && passive && (value == "" || column.Is("kind", value) || values[0].Rank > column.Sure && value == t.text(r, column.MPN) && isBareMPN(value)) {
		// The first must be of the part's own kind, and not its ESR or its winding's resistance.
		if v := design.ValueOf(l.Refs[0], m[1]+m[2]); v.Numeric && (design.ParseValue(m[1]).Unit != "" || (v.Unit == "Ω") == (v.Amount >= 0.1)) {
			return m[1] + m[2]
		}
	}
	return cmp.Or(value, firstText(r, lo.Slice(values, 0, 1)))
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
	kept := append([]string{"", "~", line.Value, line.Footprint, line.Manufacturer, line.MPN, line.LCSC, line.Description}, line.Alternates...)
	for i, cell := range r.cells {
		if strings.Contains(cell, "~~") && hasText(cell) && c.Used(i) {
			t.refuse(r.number, say.F("only some of the row is struck out; delete what is not wanted, or strike out all of it"))
		}
		c.leftOut[i] = c.leftOut[i] || !slices.Contains(kept, cell) && !column.Is("lcsc-shop", cell) && (!c.Used(i) || !isPlaceholder(cell)) &&
			!lo.SomeBy([]column.Role{column.Refs, column.Quantity, column.DNP, column.Fitted}, func(role column.Role) bool { return c.Is(i, role) })
	}
	if r.unclosed {
		t.fail("row-broken", r.number, line.Refs, say.F("a quotation mark is never closed, so cells may be in the wrong columns or the file cut short; close it"))
	}
	own, next := t.joined(r, column.Refs), r.cell(c.First(column.Refs)+1)
	if wide := t.overflow(r); !wide.IsZero() {
		shifted := c.Has(column.Quantity) && !plain.HasDigit(r.cell(c.First(column.Quantity))) || hasText(own) && !canStartRefs(own) || design.StartsWithDesignator(next) && design.Family(next) == design.Family(own)
		t.add(design.Warning, lo.Ternary(shifted, unclear, "row-broken"), r.number, line.Refs, wide)
	}
	if r.hidden {
		t.warn("hidden-row", r.number, line.Refs, say.F("hidden in the workbook, but counted; delete what is not wanted"))
	}
	for _, col := range slices.Concat(c.Of[column.Refs], c.Of[column.Value], c.Of[column.MPN], c.Of[column.LCSC]) {
		if cell := r.cell(col.Index); isFailedCell(cell) {
			t.warn("cell-unreadable", r.number, line.Refs, say.F("%s holds %s instead of a value; fill it in, or recalculate and save the workbook", c.Name(col.Index), cell))
		}
	}
}

// overflow says so if a row is wider than its header, by more than a mark.
func (t *table) overflow(r row) say.Text {
	return design.If(r.width > 0 && t.columns.Header != nil && len(r.cells) > len(t.columns.Header) && !design.IsMark(r.cells[len(r.cells)-1]),
		say.F("there are more cells than headers; if a cell holds the separator, put it in quotation marks"))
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
	cells := lo.Map(slices.Concat(t.columns.Of[column.LCSC], t.columns.Of[column.SupplierPart]), func(col column.Column, _ int) string { return plain.Fold(r.cell(col.Index)) })
	return strings.ToUpper(lo.FindOrElse(cells, "", design.IsLCSC))
}

// uncalculated stands for a formula that was saved without its result.
const uncalculated = "#UNCALCULATED"

func isFailedCell(cell string) bool {
	return plain.OneOf(cell, uncalculated, "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NV", "#BEZUG!", "#WERT!") ||
		// KiCad's "mixed values", in any language.
		strings.HasPrefix(cell, "-- ") && strings.HasSuffix(cell, " --")
}

func isLink(cell string) bool { return strings.Contains(cell, "://") && !strings.Contains(cell, " ") }

func isPlaceholder(cell string) bool { return isFailedCell(cell) || design.IsPlaceholder(cell) }
