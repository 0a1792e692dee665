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

// table turns the rows of one file or sheet into lines.
type table struct {
	doubts
	lines []Line
	// headerRow is 0 if there is no header.
	headerRow int
	columns   *columns
	// decimals is set if the quantities are all written like 2.000.
	decimals bool
	// totalled is set below a total.
	totalled bool
	// notFitted is set under a heading such as "Not fitted".
	notFitted bool
	refCount  int
	lineOf    map[string]int
	// named has the MPNs, or else the values, of the lines with designators.
	named map[string]bool
}

// bom checks the lines, unless the reading was unclear. The form says how the rows were read.
func (t *table) bom(form ...say.Text) (BOM, error) {
	findings, source := t.findings(), say.Join(append(form, lo.Ternary(t.headerRow == 0, say.F("no header"), say.F("header in row %d", t.headerRow))), ", ")
	if causes := lo.FilterMap(findings, func(f design.Finding, _ int) (say.Text, bool) { return f.Message, f.Rule == unclear }); len(causes) > 0 {
		causes = lo.Ternary(!slices.ContainsFunc(t.columns.Header, column.IsKnown), append([]say.Text{noHeader}, causes...), causes)
		return BOM{}, say.Errorf("%s (%s)", say.Join(lo.Slice(causes, 0, 3), ". "), source)
	}
	return newBOM(t.lines, source, findings), nil
}

func readTable(rows []row) (*table, error) {
	// A row of dashes only draws a line.
	if rows = lo.Filter(rows, func(r row, _ int) bool { return slices.ContainsFunc(r.cells, hasText) }); len(rows) == 0 {
		return nil, errEmpty
	}
	t := &table{lineOf: map[string]int{}, named: map[string]bool{}}
	// KiCad's scripts list every part twice, singly and then grouped.
	if i := slices.IndexFunc(rows, func(r row) bool { return strings.EqualFold(r.cell(0), "Collated Components:") }); i >= 0 && i+1 < len(rows) {
		t.note("row-skipped", rows[i].number, say.F("all above %s is left out, as the same parts follow", rows[i].quote()))
		rows = rows[i+1:]
	}
	start := findHeader(rows)
	if start < 0 {
		start, rows = 0, append([]row{{}}, rows...)
	}
	// A title block has few rows as full as a part's.
	full := lo.Filter(rows[:start], func(r row, _ int) bool { return len(r.filled()) > 2 && !isSummary(r) })
	if start > 40 || design.Count(full, func(r row) bool { return slices.ContainsFunc(r.cells, plain.AllDigits) }) > 2 || lo.SomeBy(full, func(r row) bool { return slices.ContainsFunc(r.cells, usualRef().MatchString) }) {
		t.refuse(0, say.F("there may be parts above the header in row %d; keep only one table, with all the parts under its header", rows[start].number))
	}
	t.skip(rows[:start]...)
	t.headerRow = rows[start].number
	if err := t.readSections(rows[start:]); err != nil {
		return nil, err
	} else if len(t.lines) == 0 {
		return nil, say.Errorf("there is a header in row %d but no parts under it: no row has a designator, a quantity or a part number in a cell of its own", t.headerRow)
	} else if 5*len(t.lineOf) >= 4*t.refCount {
		return t, nil
	} else if again, found := lo.Find(rows[start+1:], func(r row) bool { return headerScore(r) > 2 }); found {
		return nil, say.Errorf("rows %d and %d each start a BOM, and their designators repeat; save the one to be built as its own file", max(t.headerRow, 1), again.number)
	}
	return t, nil
}

func hasText(cell string) bool { return plain.Key(cell) != "" }

// isStruck reports whether all of a row's words are crossed out.
func (r row) isStruck() bool {
	crossed := func(cell string) bool {
		return strings.HasPrefix(cell, "~~") && strings.HasSuffix(cell, "~~") && strings.Count(cell, "~~") == 2
	}
	return slices.ContainsFunc(r.cells, crossed) && lo.EveryBy(r.cells, func(cell string) bool { return crossed(cell) || !letter().MatchString(cell) })
}

func (r row) hasDesignator() bool { return slices.ContainsFunc(r.cells, design.StartsWithDesignator) }

// headerScore counts a row's known headers. It is 0 for a row that cannot head a parts list.
func headerScore(r row) int {
	// A header may have a word like a designator, but few with digits.
	if r.hasDesignator() && 4*design.Count(r.cells, plain.HasDigit) > len(r.filled()) {
		return 0
	}
	known := len(lo.Uniq(lo.Filter(r.cells, func(cell string, _ int) bool { return column.IsKnown(cell) })))
	if known < 2 || known < 3 && slices.ContainsFunc(r.cells, plain.AllDigits) || !column.Named(r.cells).Has(column.Refs, column.Quantity, column.MPN) {
		return 0
	}
	return known
}

// findHeader returns the best header above the first part, since a title block can use the same words.
// One of unknown words is the row above that part, if it is as wide and has no numbers.
func findHeader(rows []row) int {
	found, best := -1, 0
	for i, r := range rows[:min(len(rows), headerSearchRows)] {
		if score := headerScore(r); score > best {
			found, best = i, score
		} else if best > 2 && r.hasDesignator() {
			break
		}
	}
	if i := slices.IndexFunc(rows, row.hasDesignator); found < 0 && i > 0 && len(rows[i-1].filled()) >= len(rows[i].filled()) && !slices.ContainsFunc(rows[i-1].cells, plain.HasDigit) {
		return i - 1
	}
	return found
}

// readSections reads rows that start with a header. Each later header starts a section with its own columns.
func (t *table) readSections(rows []row) error {
	for len(rows) > 0 {
		header, end := rows[0], 1
		for end < len(rows) && (slices.Equal(rows[end].cells, header.cells) || headerScore(rows[end]) <= 2) {
			end++
		}
		repeats, body := lo.FilterReject(rows[1:end], func(r row, _ int) bool { return slices.Equal(r.cells, header.cells) })
		t.skip(repeats...)
		if rows = rows[end:]; len(body) == 0 {
			continue
		} else if err := t.readBody(header, body); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) readBody(header row, body []row) (err error) {
	if t.columns, err = resolveColumns(header, body, &t.doubts); err != nil {
		return err
	}
	defer t.columns.explain()
	t.decimals, t.totalled = t.columns.share(t.columns.First(column.Quantity), threePlaces().MatchString) > 0.9, false
	for len(body) > 0 {
		r := body[0]
		if body = body[1:]; r.isStruck() {
			t.warn("struck-out", r.number, nil, say.F("struck out, and so left out; take the line off if it is wanted"))
			continue
		} else if !t.isPart(r, lo.FirstOrEmpty(body)) {
			t.skip(r)
			continue
		}
		cells, offers := []string{t.joined(r, column.Refs)}, t.offers(r, 0)
		for ; len(body) > 0 && !body[0].isStruck(); body = body[1:] {
			if next := body[0]; t.isSecondSource(r, next) {
				offers = append(offers, t.offers(next, len(offers))...)
			} else if t.continues(r, cells, next) {
				cells = append(cells, t.joined(next, column.Refs))
			} else {
				break
			}
		}
		if err := t.readLine(r, strings.Join(cells, ","), offers); err != nil {
			return say.Errorf("row %d: %w", r.number, err)
		}
	}
	return nil
}

// joined lists the cells of all the columns that have a role.
func (t *table) joined(r row, role column.Role) string {
	return strings.Join(lo.UniqMap(t.columns.Of[role], func(col column.Column, _ int) string { return r.cell(col.Index) }), ",")
}

// isSecondSource reports whether next names another part number for first: under merged cells, or with nothing else of its own.
func (t *table) isSecondSource(first, next row) bool {
	c := t.columns
	if slices.Contains(next.merged, c.First(lo.Ternary(c.Has(column.Refs), column.Refs, column.Quantity))) {
		return true
	}
	mpn := t.text(next, column.MPN)
	for _, role := range []column.Role{column.Refs, column.Quantity, column.Value, column.Footprint, column.Description} {
		// Without designators, a repeated quantity is the row's own.
		if text := t.text(next, role); text != "" && (text != t.text(first, role) || !design.StartsWithDesignator(t.text(next, column.Refs)) && role == column.Quantity) {
			return false
		}
	}
	if mpn == t.text(first, column.MPN) || !looksLikeMPN(mpn) {
		return false
	}
	t.warn("alternate-assumed", next.number, nil, say.F("read as a second source for the row above; if it is another part, give it a quantity or designators of its own"))
	return true
}

// continues reports whether next only carries on the designators of first, as OrCAD wraps them or under a merged quantity.
func (t *table) continues(first row, cells []string, next row) bool {
	c := t.columns
	switch refs := t.joined(next, column.Refs); {
	case slices.Contains(next.merged, c.First(column.Quantity)):
		return t.text(next, column.MPN) == t.text(first, column.MPN) && t.text(next, column.Value) == t.text(first, column.Value)
	case len(next.filled()) != 1 || !plain.HasDigit(refs):
		return false
	case strings.HasSuffix(cells[len(cells)-1], ","):
		return canStartRefs(refs)
	case len(cells) > 100 || !design.StartsWithDesignator(refs):
		return false
	}
	list, err := design.ParseRefs(strings.Join(cells, ","), 0)
	return err == nil && parseQuantity(first.cell(c.First(column.Quantity)), len(list.Refs), t.decimals).count > len(list.Refs)
}

var (
	// countFirst starts a part that someone has typed into one cell. A # before a digit may number a part.
	countFirst, comment, letter = plain.Pattern(`^[+*-]? ?\d{1,3} ?[x×]? [\pL\d]`), plain.Pattern(`^#(\D|$)`), plain.Pattern(`\pL`)
	findTotal, findFollowing    = column.Finder("total"), column.Finder("following")
)

// label is a row's first cell with a letter.
func (r row) label() string { return plain.Fold(lo.FindOrElse(r.cells, "", letter().MatchString)) }

// isSummary reports whether a row starts like "Total" or "Component Count:".
func isSummary(r row) bool {
	label := r.label()
	return (findTotal(label) != nil || strings.HasSuffix(label, ":")) && !design.StartsWithDesignator(label) && !strings.Contains(label, "_")
}

// isPart tells a part from a heading or a footer. A row that could be either refuses the table, whose totals would be a guess.
func (t *table) isPart(r, next row) bool {
	c, refs, filled := t.columns, t.joined(r, column.Refs), slices.Compact(r.filled())
	if design.StartsWithDesignator(refs) && (len(filled) > 1 || strings.Contains(refs, ",") || lo.EveryBy(strings.Fields(refs), design.StartsWithDesignator)) {
		return true
	}
	has := func(role column.Role) bool { return t.text(r, role) != "" }
	q, worded := parseQuantity(r.cell(c.First(column.Quantity)), 0, false), design.Count(filled, letter().MatchString)
	numbered := plain.HasDigit(t.text(r, column.MPN)) || design.IsLCSC(t.text(r, column.LCSC))
	described := numbered || lo.SomeBy([]column.Role{column.Value, column.Footprint, column.Description, column.MPN}, has) || plain.HasDigit(t.text(r, column.SupplierPart))
	last := next.cells == nil && described && len(r.cells) > 1 && !t.totalled && strings.Count(filled[0], " ") < 4
	switch {
	case len(filled) == 1 && !last && !countFirst().MatchString(filled[0]) && (!c.Used(len(r.cells)-1) || !isBareMPN(strings.Fields(filled[0])[0])),
		len(filled) == 2 && strings.HasSuffix(filled[1], ":") && !slices.ContainsFunc(filled, plain.HasDigit):
		t.readHeading(r.number, strings.Join(filled, " "))
		return false
	case comment().MatchString(filled[0]) && !isFailedCell(filled[0]), isSummary(r) && (!q.known || q.count == 0 || worded == 1 && (strings.Count(r.label(), " ") < 2 || strings.HasSuffix(r.label(), ":"))):
		t.totalled = t.totalled || len(t.lines) > 0 && findTotal(r.label()) != nil
		return false
	case !q.known && c.Has(column.Quantity) && hasText(refs) && described && (!canStartRefs(refs) || isBareMPN(refs)): // Its cells may have slipped.
	case numbered:
		return true
	case !described && len(filled) > 1 && !canStartRefs(refs) && (!q.known || !hasText(refs) && (q.count == 0 || worded == 0)):
		return false
	case (t.totalled || isSummary(r)) && !canStartRefs(refs), !described && !hasText(refs), plain.AllDigits(refs) && !q.known:
	case len(filled) == 2 && q.count > 1 && r.cell(0) == r.label() && !hasText(refs) && hasText(t.joined(next, column.Refs)): // It may be a heading with its parts' sum.
	case q.known, canStartRefs(refs), has(column.Footprint) && (refs != "" || has(column.Value)), refs != "" && !c.Has(column.Quantity) && (len(refs) < 9 || !strings.Contains(refs, " ")):
		return true
	}
	t.refuse(r.number, cmp.Or(t.overflow(r), say.F("this may be a part or a remark; give a part its designators, or a quantity and an MPN, and start a remark with # and a space")))
	return false
}

// readHeading reads a row of one cell. "Not fitted" and "Do not fit the following" head a section; "DNP = do not populate" and "R5 not fitted" do not.
func (t *table) readHeading(number int, text string) {
	marked, legend := design.HasMark(text), strings.Contains(text, "=")
	t.notFitted = marked && !legend && !plain.HasDigit(text) && !design.IsConditional(text) && (len(strings.Fields(text)) <= 4 || findFollowing(text) != nil)
	if marked && !legend && !t.notFitted {
		t.warn("dnp-unclear", number, nil, say.F("the note %s is on no part's row and was not applied; mark the parts DNP in their rows", plain.Quote(text)))
	}
}

func (t *table) skip(rows ...row) {
	for _, r := range rows {
		t.note("row-skipped", r.number, say.F("left out, as a title, a heading or a total: %s", r.quote()))
	}
}
