package design

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// Marks are the columns of a table, or the fields of a design's parts, as they tell what is fitted.
type Marks struct {
	*column.Set
	// other are the columns with no role in which some cell is a DNP mark.
	other []int
	// Doubts are about whole columns.
	Doubts []Finding
}

// ChooseMarks settles by their cells which columns tell what is fitted, and takes the others' roles away.
func ChooseMarks(c *column.Set, rows [][]string) Marks {
	m := Marks{Set: c}
	says := func(col column.Column, want flag) int {
		return Count(rows, func(r []string) bool { return readFlag(column.Cell(r, col.Index), true) == want })
	}
	// "Mount" and "Load" more often hold SMD or 12pF than yes or no. A column that says no to every part is a list to tick off.
	c.Of[column.Fitted] = slices.DeleteFunc(c.Of[column.Fitted], func(col column.Column) bool {
		checklist := len(rows) > 2 && says(col, flagNotFitted) == len(rows)
		if checklist {
			m.Doubts = append(m.Doubts, Finding{Severity: Warning, Rule: "dnp-unclear", Message: say.F("%s says no to every part, and was not applied; name it DNP and write yes if none is fitted", c.Name(col.Index))})
		}
		return checklist || col.Rank == column.Possible && says(col, flagFitted)+says(col, flagNotFitted) < max(1, 4*says(col, flagUnknown))
	})
	// Statistics programs write NA into every empty cell.
	c.Of[column.Notes] = slices.DeleteFunc(c.Of[column.Notes], func(col column.Column) bool {
		return len(rows) > 2 && 2*Count(rows, func(r []string) bool { return column.Cell(r, col.Index) == "NA" }) > len(rows)
	})
	// No variant is the board as such, so none is applied.
	var variants []string
	seen := map[int]bool{}
	for _, r := range []column.Role{column.DNP, column.Fitted} {
		c.Of[r] = slices.DeleteFunc(c.Of[r], func(col column.Column) bool {
			if col.Variant != "" && says(col, flagBlank) < len(rows) {
				variants, seen[col.Index] = append(variants, plain.Quote(col.Variant)), true
			}
			return col.Variant != ""
		})
	}
	if len(variants) == 1 {
		m.Doubts = append(m.Doubts, Finding{Severity: Warning, Rule: "variants", Message: say.F("the variant %s was not applied; to build it, name its column DNP or Fitted alone", variants[0])})
	} else if variants != nil {
		m.Doubts = append(m.Doubts, Finding{Severity: Error, Rule: "variants", Message: say.F("%s say what is fitted in different variants, and none was applied; keep only the one to be built, and name it DNP or Fitted alone", Some(variants, 8))})
	}
	for _, col := range c.Of[column.Fitted] {
		if says(col, flagFitted) > 0 && says(col, flagBlank) > 0 && says(col, flagNotFitted) == 0 {
			m.Doubts = append(m.Doubts, Finding{Severity: Warning, Rule: "dnp-unclear", Message: say.F("%s is empty in some rows, which were counted as fitted; write No in those that are not", c.Name(col.Index))})
		}
	}
	for _, r := range rows {
		for i, cell := range r {
			if !seen[i] && IsMark(cell) && !c.Used(i) {
				seen[i], m.other = true, append(m.other, i)
			}
		}
	}
	return m
}

// setFitted lays the parts' fields out as an export would, so that a design and its CSV are read by the
// same rules. Designs older than KiCad's DNP switch keep the mark in a field. It returns the doubts about whole fields.
func setFitted(parts []*Part) []Finding {
	fields := map[string]string{}
	for _, part := range parts {
		maps.Copy(fields, part.Fields)
	}
	names, rows := slices.Sorted(maps.Keys(fields)), make([][]string, len(parts))
	for i, part := range parts {
		rows[i] = []string{plain.Tidy(part.Ref), plain.Tidy(part.Value)}
		for _, name := range names {
			rows[i] = append(rows[i], plain.Tidy(part.Fields[name]))
		}
	}
	marks := ChooseMarks(column.Named(append([]string{"Designator", "Value"}, names...)), rows)
	for i, part := range parts {
		f := Fitting{Refs: rows[i][:1], Value: rows[i][1], Description: plain.Tidy(part.Description), All: part.DNP || IsMark(part.MPN)}
		if !IsPlaceholder(part.MPN) {
			f.MPN = plain.Fold(plain.Tidy(part.MPN))
		}
		if f.Read(marks, rows[i]); IsMark(part.LCSC) {
			f.assume(part.LCSC)
		}
		part.Fitted = len(f.NotFitted()) == 0
		part.Doubts = f.Doubts
	}
	return marks.Doubts
}

// Fitting gathers what is written of a part, or of a BOM's line of parts, about which are left off the board.
type Fitting struct {
	Refs                    []string
	Value, Description, MPN string
	// All and Some are what is known so far not to be fitted.
	All    bool
	Some   []string
	Doubts []Finding
	// unclear are texts with a mark in them that may mean something else.
	unclear []string
	// confirmed is set by a column that says the line is fitted.
	confirmed bool
}

func (f *Fitting) warn(rule string, message say.Text) {
	f.Doubts = append(f.Doubts, Finding{Severity: Warning, Rule: rule, Message: message})
}

// Read reads a row's cells, and the value and the description.
func (f *Fitting) Read(c Marks, r []string) {
	// What is unclear does not matter once something else has said that it is not fitted.
	defer func() {
		f.Doubts = slices.DeleteFunc(f.Doubts, func(doubt Finding) bool { return f.All && doubt.Rule == "dnp-unclear" })
	}()
	for _, role := range []column.Role{column.DNP, column.Fitted} {
		for _, col := range c.Of[role] {
			f.readFlagCell(column.Cell(r, col.Index), role == column.Fitted, c, col.Index)
		}
	}
	for _, role := range []column.Role{column.Quantity, column.MPN, column.Footprint, column.Manufacturer, column.Value} {
		for _, col := range c.Of[role] {
			cell := column.Cell(r, col.Index)
			f.All = f.All || IsMark(cell) || role == column.Quantity && isShortMark(cell) && cell != "NA"
			if role == column.Quantity && HasMark(cell) {
				// "2 (DNP)" marks the line, and "2 (1 DNP)" does not say which part.
				f.readNote(strings.TrimLeft(cell, "0123456789"))
			}
		}
	}
	for _, col := range c.Of[column.Notes] {
		// A column that gives the value is read as one.
		switch cell := column.Cell(r, col.Index); {
		case cell == f.Value || cell == "":
		case variantSwitch().MatchString(cell) && plain.OneOf(plain.Key(column.Cell(c.Header, col.Index)), "config", "variant"):
			f.warn("variants", say.F("%s says %s, which is for a variant and was not applied", c.Name(col.Index), plain.Quote(cell)))
		case isAssembly(column.Cell(c.Header, col.Index)) && !IsMark(cell) && !isShortMark(cell) && readFlag(cell, true) == flagNotFitted:
			f.All = true
			f.warn("dnp-assumed", say.F("counted as not fitted because %s says %s; that may only mean that the assembler leaves it to you", c.Name(col.Index), plain.Quote(cell)))
		default:
			f.readNote(cell)
		}
	}
	f.readPart()
	if f.All {
		return
	}
	for _, col := range slices.Concat(c.Of[column.LCSC], c.Of[column.SupplierPart], c.Of[column.Supplier]) {
		if IsMark(column.Cell(r, col.Index)) {
			f.All = true
			f.warn("dnp-assumed", say.F("counted as not fitted because %s says so; that may only mean that the assembler leaves it to you", c.Name(col.Index)))
			return
		}
	}
	marked := slices.DeleteFunc(slices.Clone(c.other), func(i int) bool { return !IsMark(column.Cell(r, i)) })
	switch {
	case len(marked) == 0:
	case len(marked) == len(c.other):
		f.All = true
		f.warn("dnp-assumed", say.F("counted as not fitted because %s says so; if that column is a variant, check that it is the one to be built", c.Name(marked[0])))
	default:
		f.warn("dnp-unclear", say.F("marked not fitted in %s, which may be one variant of several; counted as fitted; rename the column DNP to apply it", c.Name(marked[0])))
	}
}

func (f *Fitting) readFlagCell(cell string, yesIsFitted bool, c Marks, index int) {
	switch readFlag(cell, yesIsFitted) {
	case flagBlank:
	case flagFitted:
		f.confirmed = true
	case flagNotFitted:
		f.All = true
	case flagUnknown:
		list, _ := ParseRefs(cell, 0)
		named := Among(f.Refs, append(list.Refs, strings.Split(cell, ", ")...))
		switch {
		case HasMark(cell):
			f.readNote(cell)
		case len(named) > 0 && yesIsFitted:
			fitted := RefSet(named)
			f.Some = append(f.Some, slices.DeleteFunc(slices.Clone(f.Refs), func(ref string) bool { return fitted[strings.ToUpper(ref)] })...)
		case len(named) > 0:
			f.Some = append(f.Some, named...)
			if len(named) < len(list.Refs) {
				f.warn("dnp-unclear", say.F("%s names parts that are not on its line: %s", c.Name(index), plain.Quote(cell)))
			}
		default:
			f.warn("dnp-unclear", say.F("%s says %s, which is not yes, no or a designator of the line; counted as fitted", c.Name(index), plain.Quote(cell)))
		}
	}
}

// readNote reads free text, whose mark may be for some of the parts only, or depend on something.
func (f *Fitting) readNote(note string) {
	switch {
	case isShortMark(note):
		f.assume(note)
	case HasMark(note):
		f.applyRemark(note, readRemark(note, f))
	}
}

// applyRemark takes a mark at its word only if it comes with nothing but designators or a value.
func (f *Fitting) applyRemark(text string, r remark) {
	switch {
	case len(r.words) > 0 || strings.Contains(plain.Fold(text), "?") || r.foreign > 0 && len(r.named) == 0:
		f.unclear = append(f.unclear, text)
	case len(r.named) == 0:
		f.All = true
	default:
		f.Some = append(f.Some, r.named...)
		if r.foreign > 0 {
			f.warn("dnp-assumed", say.F("the note %s also names parts that are not on its line, and was not applied to those", plain.Quote(text)))
		}
	}
}

// readPart reads the marks in the line's own value and description.
func (f *Fitting) readPart() {
	if HasMark(f.Value) {
		r := readRemark(f.Value, f)
		if isMarkedValue(f.Value, r.words) {
			r.words = nil
		}
		f.applyRemark(f.Value, r)
	}
	if HasMark(f.Description) && f.Description != f.Value {
		f.readNote(f.Description)
	}
	// A description that stands in for the value may have N.C. among its words.
	dotted := func(word string) bool { return f.Value == "" && strings.Contains(word, ".") && isShortMark(word) }
	if mark := cmp.Or(ShortMark(f.Value), lo.FindOrElse(strings.Fields(f.Description), "", dotted)); mark != "" {
		f.assume(mark)
	} else if word, aside, _ := strings.Cut(f.Value, "("); plain.OneOf(word, "N/A", "n/a", "N/a", "NS") && !f.All && !f.confirmed && f.MPN == "" {
		f.warn("dnp-unclear", say.F("%s may mean not fitted; counted as fitted; write DNP if it does", plain.Quote(word)))
	} else if isShortMark(aside) && !f.confirmed && !meansOtherwise(aside, f) {
		f.unclear = append(f.unclear, f.Value)
	}
}

// assume takes an abbreviation that has other meanings as a DNP mark, unless something speaks against it.
func (f *Fitting) assume(mark string) {
	switch {
	case f.All || len(f.Refs) > 0 && len(f.Some) >= len(f.Refs):
	case f.confirmed || meansOtherwise(mark, f):
		f.warn("dnp-unclear", say.F("%s may mean not fitted; counted as fitted; write DNP if it does", plain.Quote(mark)))
	default:
		f.All = true
		f.warn("dnp-assumed", say.F("%s was taken to mean not fitted; write DNP to confirm it, or remove it", plain.Quote(mark)))
	}
}

// meansOtherwise reports whether an abbreviation has a usual meaning for this kind of part.
func meansOtherwise(mark string, line *Fitting) bool {
	prefix := ""
	if len(line.Refs) > 0 {
		prefix = Family(line.Refs[0])
	}
	switch plain.Key(mark) {
	case "nc":
		// Normally closed.
		return plain.OneOf(prefix, "S", "SW", "K", "RL", "RY")
	case "np":
		// Non-polarised, or a hole that is not plated.
		return mark != line.Value && (!plain.OneOf(prefix, "R", "L", "FB") || ParseValue(line.Value).Unit == "F")
	case "na":
		// Not applicable: only passive parts must have a value.
		return mark == line.Value && !plain.OneOf(prefix, "R", "C", "L", "FB")
	case "open":
		// A jumper's state, or a button's label.
		return !plain.OneOf(prefix, "R", "C", "L", "FB")
	}
	return false
}

// variantSwitch is how KiBot keeps a part from a variant, or for one alone.
var variantSwitch = plain.Pattern(`^[+-]\pL`)

// isAssembly reports whether a column of notes is one in which No can mean not fitted.
func isAssembly(header string) bool {
	key := plain.Key(header)
	return strings.HasPrefix(key, "assembly") && !strings.Contains(key, "note") || plain.OneOf(key, "assy", "pcba")
}

// NotFitted ends the reading, and returns the verdict.
func (f *Fitting) NotFitted() []string {
	if f.All {
		if f.confirmed {
			f.warn("dnp-unclear", say.F("marked both fitted and not fitted; counted as not fitted"))
		}
		return slices.Clone(f.Refs)
	}
	for _, text := range slices.Compact(f.unclear) {
		f.warn("dnp-unclear", say.F("%s may or may not mean not fitted; counted as fitted; write DNP alone if it does", plain.Quote(text)))
	}
	return Among(f.Refs, f.Some)
}
