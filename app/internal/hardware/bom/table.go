package bom

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// table turns the rows of one file or sheet into lines.
type table struct {
	doubts
	lines []Line
	// headerRow is 0 if there is no header.
	headerRow int
	columns   *columns
	// decimals is set if the quantities are all written like 2.000.
	decimals bool
	// notFitted is set under a heading such as "Not fitted".
	notFitted bool
	refCount  int
}

// bom checks the lines. The form says how the rows were read.
func (t *table) bom(form ...say.Text) BOM {
	header := say.F("header in row %d", t.headerRow)
	if t.headerRow == 0 {
		header = say.F("no header")
	}
	return newBOM(t.lines, say.Join(append(form, header), ", "), t.findings())
}

func readTable(rows []row) (*table, error) {
	if len(rows) == 0 {
		return nil, errEmpty
	}
	// KiCad's scripts list every part twice, singly and then grouped.
	if i := slices.IndexFunc(rows, func(r row) bool { return strings.EqualFold(r.cell(0), "Collated Components:") }); i >= 0 && i+1 < len(rows) {
		rows = rows[i+1:]
	}
	t := &table{}
	start := findHeader(rows)
	if start < 0 {
		var err error
		if t.columns, err = guessColumns(rows, &t.doubts); err != nil {
			return nil, err
		}
		first := slices.IndexFunc(rows, func(r row) bool { return design.StartsWithDesignator(r.cell(t.columns.First(column.Refs))) })
		for _, r := range rows[:first] {
			t.skip(r)
		}
		return t, t.readBody(rows[first:])
	}
	for _, r := range rows[:start] {
		if !isSummary(r) && len(r.filled()) > 2 && slices.ContainsFunc(r.cells, design.StartsWithDesignator) {
			t.warn("row-skipped", r.number, nil, say.F("left out because it is above the header, though it looks like a part"))
		}
	}
	t.headerRow = rows[start].number
	if err := t.readSections(rows[start:]); err != nil {
		return nil, err
	}
	if len(t.lines) == 0 {
		return nil, say.Errorf("there is a header in row %d but no parts under it; export the BOM again", t.headerRow)
	}
	return t, nil
}

// findHeader returns the best header above the first part, since a title block can use the same words.
func findHeader(rows []row) int {
	found, best := -1, 0
	for i, r := range rows[:min(len(rows), headerSearchRows)] {
		if score := headerScore(r); score > best {
			found, best = i, score
		} else if best > 2 && slices.ContainsFunc(r.cells, design.StartsWithDesignator) {
			break
		}
	}
	return found
}

// readSections reads rows that start with a header. Each later header starts a section with its own columns.
func (t *table) readSections(rows []row) error {
	for len(rows) > 0 {
		header := rows[0]
		var body []row
		for rows = rows[1:]; len(rows) > 0; rows = rows[1:] {
			if slices.Equal(rows[0].cells, header.cells) {
				continue
			}
			if headerScore(rows[0]) > 2 {
				break
			}
			body = append(body, rows[0])
		}
		if len(body) == 0 {
			continue
		}
		c, err := resolveColumns(header, body, &t.doubts)
		if err != nil && len(t.lines) == 0 {
			return err
		}
		if err != nil {
			t.warn("row-skipped", header.number, nil, say.F("the table that starts here was left out: %v", err))
			continue
		}
		t.columns = c
		if err := t.readBody(body); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) readBody(body []row) error {
	t.decimals = share(body, t.columns.First(column.Quantity), threePlaces().MatchString) > 0.9
	for len(body) > 0 {
		r := body[0]
		body = body[1:]
		if !t.isPart(r) {
			continue
		}
		cells := []string{t.refsCell(r)}
		var alternates []string
		for ; len(body) > 0; body = body[1:] {
			next := body[0]
			if t.isAlternate(next) {
				alternates = append(alternates, t.text(next, column.MPN))
			} else if t.continues(r, cells, next) {
				cells = append(cells, t.refsCell(next))
			} else {
				break
			}
		}
		if err := t.readLine(r, strings.Join(cells, ","), alternates); err != nil {
			return say.Errorf("row %d: %w", r.number, err)
		}
	}
	return nil
}

func (t *table) refsCell(r row) string {
	cell := ""
	for _, col := range t.columns.Of[column.Refs] {
		cell += "," + r.cell(col.Index)
	}
	return strings.TrimPrefix(cell, ",")
}

// isAlternate reports whether a row shares merged designators with the one above, to name another source.
func (t *table) isAlternate(r row) bool {
	c := t.columns
	if c.Has(column.Refs) {
		return slices.Contains(r.merged, c.First(column.Refs))
	}
	return slices.Contains(r.merged, c.First(column.Quantity))
}

// continues reports whether next only carries on the designators of first, as OrCAD wraps them or under a merged quantity.
func (t *table) continues(first row, cells []string, next row) bool {
	c := t.columns
	if slices.Contains(next.merged, c.First(column.Quantity)) {
		return t.text(next, column.MPN) == t.text(first, column.MPN) && t.text(next, column.Value) == t.text(first, column.Value)
	}
	if len(next.filled()) != 1 || !plain.HasDigit(t.refsCell(next)) {
		return false
	}
	if strings.HasSuffix(cells[len(cells)-1], ",") {
		return design.CanBeDesignator(strings.TrimSpace(strings.Split(t.refsCell(next), ",")[0])) || design.StartsWithDesignator(t.refsCell(next))
	}
	if len(cells) > 100 || !design.StartsWithDesignator(t.refsCell(next)) {
		return false
	}
	list, err := design.ParseRefs(strings.Join(cells, ","), 0)
	return err == nil && parseQuantity(first.cell(c.First(column.Quantity)), len(list.Refs), t.decimals).count > len(list.Refs)
}

var summaryLabel = plain.Pattern(`(?i)^(?:(?:grand |sub-? ?|sous-)?totals?|sum|summe|gesamt\pL*|zwischensumme|totaux)(?: [\pL ]+)?(?: ?[:(=].*)?$|^(?:合計|小計|総計|総数|計$)|^[\pL .]+ ?:$`)

// isSummary reports whether a row starts like "Total" or "Component Count:".
func isSummary(r row) bool {
	for _, cell := range r.cells {
		if cell != "" && !plain.AllDigits(cell) {
			return !design.StartsWithDesignator(cell) && summaryLabel().MatchString(plain.Fold(cell))
		}
	}
	return false
}

// isPart tells a part from a heading, a rule or a footer, and says so where it leaves out more than that.
func (t *table) isPart(r row) bool {
	c := t.columns
	refs, filled := t.refsCell(r), slices.Compact(r.filled())
	if design.StartsWithDesignator(refs) && (len(filled) > 1 || !strings.Contains(refs, " ") || strings.Contains(refs, ",")) {
		return true
	}
	counted := parseQuantity(r.cell(c.First(column.Quantity)), 0, false).known
	numbered := plain.HasDigit(t.text(r, column.MPN)) || design.IsLCSC(t.text(r, column.LCSC))
	switch {
	case plain.Key(strings.Join(filled, "")) == "", strings.HasPrefix(filled[0], "#") && !counted && !numbered:
		return false
	case len(filled) == 1 && (!looksLikeMPN(t.text(r, column.MPN)) || len(r.filled()) > 1):
		t.readHeading(r.number, filled[0])
		return false
	case isSummary(r) && (!numbered || !counted):
		return false
	case numbered:
		return true
	case counted:
		if refs != "" || slices.ContainsFunc([]column.Role{column.Value, column.Footprint, column.Description, column.MPN, column.SupplierPart}, func(role column.Role) bool { return t.text(r, role) != "" }) {
			return true
		}
	case refs != "" && (design.CanBeDesignator(strings.Split(refs, ",")[0]) || t.text(r, column.Footprint) != "" || !c.Has(column.Quantity) && !strings.Contains(refs, " ")):
		return true
	}
	t.skip(r)
	return false
}

// readHeading reads a row of one cell. "Not fitted" heads a section; "DNP = do not populate" and "R5 not fitted" do not.
func (t *table) readHeading(number int, text string) {
	marked := design.HasMark(text)
	t.notFitted = marked && len(strings.Fields(text)) <= 4 && !strings.Contains(text, "=") && !plain.HasDigit(text) && !design.IsConditional(text)
	if marked && plain.HasDigit(text) {
		t.warn("dnp-unclear", number, nil, say.F("the note %s is on no part's row and was not applied; mark the parts DNP in their rows", plain.Quote(text)))
	}
}

func (t *table) skip(r row) {
	if len(r.filled()) > 1 && !isSummary(r) {
		t.warn("row-skipped", r.number, nil, say.F("left out, as it does not look like a part: %s", plain.Quote(strings.Join(r.filled(), ", "))))
	}
}
