package bom

import (
	"slices"
	"strings"
	"unicode"
)

// fitting gathers what the cells of one line say about which of its parts are left off the board.
type fitting struct {
	line   *Line
	doubts *doubts
	all    bool
	some   []string
	// confirmed is set by a column that says the line is fitted.
	confirmed bool
}

func (f *fitting) warn(rule, format string, args ...any) {
	f.doubts.warn(rule, f.line.Row, f.line.Refs, format, args...)
}

func (f *fitting) readRow(c *columns, r row) {
	for _, role := range []role{roleDNP, roleFitted} {
		for _, col := range c.of[role] {
			f.readFlagCell(r.cell(col.index), role == roleFitted, c, col.index)
		}
	}
	for _, role := range []role{roleQuantity, roleMPN, roleFootprint, roleManufacturer} {
		for _, col := range c.of[role] {
			cell := r.cell(col.index)
			f.all = f.all || isMark(cell) || role == roleQuantity && (hasMark(cell) || isShortMark(cell) && cell != "NA")
		}
	}
	for _, col := range c.of[roleNotes] {
		// A column that gives the value is read as one.
		if cell := r.cell(col.index); cell != f.line.Value {
			f.readNote(cell)
		}
	}
	f.readPart()
	if f.all {
		return
	}
	for _, col := range slices.Concat(c.of[roleLCSC], c.of[roleSupplierPart], c.of[roleSupplier]) {
		if isMark(r.cell(col.index)) {
			f.all = true
			f.warn("dnp-assumed", "counted as not fitted because %s says so; that may only mean that the assembler leaves it to you", c.name(col.index))
			return
		}
	}
	marked := slices.DeleteFunc(slices.Clone(c.other), func(i int) bool { return !isMark(r.cell(i)) })
	switch {
	case len(marked) == 0:
	case len(marked) == len(c.other):
		f.all = true
		f.warn("dnp-assumed", "counted as not fitted because %s says so; if that column is a variant, check that it is the one to be built", c.name(marked[0]))
	default:
		f.warn("dnp-unclear", "marked not fitted in %s, which may be one variant of several; counted as fitted; rename the column DNP to apply it", c.name(marked[0]))
	}
}

func (f *fitting) readFlagCell(cell string, yesIsFitted bool, c *columns, index int) {
	switch readFlag(cell, yesIsFitted) {
	case flagBlank:
	case flagFitted:
		f.confirmed = true
	case flagNotFitted:
		f.all = true
	case flagUnknown:
		list, _ := parseRefs(cell, 0)
		named := among(f.line.Refs, append(list.refs, strings.Split(cell, ", ")...))
		switch {
		case hasMark(cell):
			f.readNote(cell)
		case len(named) > 0 && yesIsFitted:
			fitted := refSet(named)
			f.some = append(f.some, slices.DeleteFunc(slices.Clone(f.line.Refs), func(ref string) bool { return fitted[strings.ToUpper(ref)] })...)
		case len(named) > 0:
			f.some = append(f.some, named...)
			if len(named) < len(list.refs) {
				f.warn("dnp-unclear", "%s names parts that are not on its line: %s", c.name(index), quote(cell))
			}
		default:
			f.warn("dnp-unclear", "%s says %s, which is not yes, no or a designator of the line; counted as fitted", c.name(index), quote(cell))
		}
	}
}

// readNote reads free text, whose mark may be for some of the parts only, or depend on something.
func (f *fitting) readNote(note string) {
	switch {
	case isShortMark(note):
		f.assume(note)
	case !hasMark(note):
	case condition().MatchString(note):
		f.warn("dnp-unclear", "the note %s makes fitting depend on something; counted as fitted", quote(note))
	default:
		var mentioned []string
		for _, word := range strings.FieldsFunc(strings.Map(evenPunctuation, fold(note)), func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune(" ,:.()/=", r) }) {
			if startsWithDesignator(word) && len(mentioned) < maxRange {
				refs, _, _ := expandRange(word, true)
				mentioned = append(mentioned, refs...)
			}
		}
		named := among(f.line.Refs, mentioned)
		f.some = append(f.some, named...)
		f.all = f.all || len(named) == 0
		if len(mentioned) > len(named) || len(named) > 1 && len(named) == len(f.line.Refs) {
			f.warn("dnp-assumed", "counted as not fitted because of the note %s; check which parts it means", quote(note))
		}
	}
}

// readPart reads the marks in the line's own value and description.
func (f *fitting) readPart() {
	f.all = f.all || hasMark(f.line.Value)
	if hasMark(f.line.Description) {
		f.readNote(f.line.Description)
	}
	if mark := shortMark(f.line.Value); mark != "" {
		f.assume(mark)
	} else if word, _, _ := strings.Cut(f.line.Value, "("); oneOf(word, "N/A", "NS") && !f.all && !f.confirmed && f.line.MPN == "" {
		f.warn("dnp-unclear", "%s may mean not fitted; counted as fitted; write DNP if it does", quote(word))
	}
}

// assume takes an abbreviation that has other meanings as a DNP mark, unless something speaks against it.
func (f *fitting) assume(mark string) {
	contact := wordKey(mark) == "nc" && len(f.line.Refs) > 0 && oneOf(refPrefix(f.line.Refs[0]), "S", "SW", "K", "RL", "RY")
	switch {
	case f.all || len(f.line.Refs) > 0 && len(f.some) >= len(f.line.Refs):
	case contact || f.confirmed:
		f.warn("dnp-unclear", "%s may mean not fitted; counted as fitted; write DNP if it does", quote(mark))
	default:
		f.all = true
		f.warn("dnp-assumed", "%s was taken to mean not fitted; write DNP to confirm it, or remove it", quote(mark))
	}
}

// apply sets the line's NotFitted and Placed.
func (f *fitting) apply() {
	line := f.line
	if f.all {
		if f.confirmed {
			f.warn("dnp-unclear", "marked both fitted and not fitted; counted as not fitted")
		}
		if line.Listed == 0 {
			line.Listed = len(line.Refs)
		}
		line.NotFitted, line.Placed, line.uncounted = slices.Clone(line.Refs), 0, false
		return
	}
	line.NotFitted = among(line.Refs, f.some)
	// Some tools count only what is fitted.
	if len(line.NotFitted) > 0 && line.Listed == len(line.Refs)-len(line.NotFitted) {
		line.Listed = len(line.Refs)
	}
	line.Placed = max(0, line.Listed-len(line.NotFitted))
	if len(line.Refs) > 0 && len(line.NotFitted) == len(line.Refs) {
		line.Placed = 0
	}
}
