package bom

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// fitting gathers what the cells of one line say about which of its parts are left off the board.
type fitting struct {
	line   *Line
	doubts *doubts
	all    bool
	some   []string
	// unclear are texts with a mark in them that may mean something else.
	unclear []string
	// confirmed is set by a column that says the line is fitted.
	confirmed bool
}

func (f *fitting) warn(rule string, message say.Text) {
	f.doubts.warn(rule, f.line.Row, f.line.Refs, message)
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
			f.all = f.all || design.IsMark(cell) || role == roleQuantity && isShortMark(cell) && cell != "NA"
			if role == roleQuantity && design.HasMark(cell) {
				// "2 (DNP)" marks the line, and "2 (1 DNP)" does not say which part.
				f.readNote(strings.TrimLeft(cell, "0123456789"))
			}
		}
	}
	for _, col := range c.of[roleNotes] {
		// A column that gives the value is read as one.
		switch cell := r.cell(col.index); {
		case cell == f.line.Value || cell == "":
		case isAssembly(c.header.cell(col.index)) && !design.IsMark(cell) && !isShortMark(cell) && readFlag(cell, true) == flagNotFitted:
			f.all = true
			f.warn("dnp-assumed", say.F("counted as not fitted because %s says %s; that may only mean that the assembler leaves it to you", c.name(col.index), quote(cell)))
		default:
			f.readNote(cell)
		}
	}
	f.readPart()
	if f.all {
		return
	}
	for _, col := range slices.Concat(c.of[roleLCSC], c.of[roleSupplierPart], c.of[roleSupplier]) {
		if design.IsMark(r.cell(col.index)) {
			f.all = true
			f.warn("dnp-assumed", say.F("counted as not fitted because %s says so; that may only mean that the assembler leaves it to you", c.name(col.index)))
			return
		}
	}
	marked := slices.DeleteFunc(slices.Clone(c.other), func(i int) bool { return !design.IsMark(r.cell(i)) })
	switch {
	case len(marked) == 0:
	case len(marked) == len(c.other):
		f.all = true
		f.warn("dnp-assumed", say.F("counted as not fitted because %s says so; if that column is a variant, check that it is the one to be built", c.name(marked[0])))
	default:
		f.warn("dnp-unclear", say.F("marked not fitted in %s, which may be one variant of several; counted as fitted; rename the column DNP to apply it", c.name(marked[0])))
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
		case design.HasMark(cell):
			f.readNote(cell)
		case len(named) > 0 && yesIsFitted:
			fitted := refSet(named)
			f.some = append(f.some, slices.DeleteFunc(slices.Clone(f.line.Refs), func(ref string) bool { return fitted[strings.ToUpper(ref)] })...)
		case len(named) > 0:
			f.some = append(f.some, named...)
			if len(named) < len(list.refs) {
				f.warn("dnp-unclear", say.F("%s names parts that are not on its line: %s", c.name(index), quote(cell)))
			}
		default:
			f.warn("dnp-unclear", say.F("%s says %s, which is not yes, no or a designator of the line; counted as fitted", c.name(index), quote(cell)))
		}
	}
}

// readNote reads free text, whose mark may be for some of the parts only, or depend on something.
func (f *fitting) readNote(note string) {
	switch {
	case isShortMark(note):
		f.assume(note)
	case design.HasMark(note):
		f.applyRemark(note, readRemark(note, f.line))
	}
}

// applyRemark takes a mark at its word only if it comes with nothing but designators or a value.
func (f *fitting) applyRemark(text string, r remark) {
	switch {
	case len(r.words) > 0 || strings.Contains(fold(text), "?") || r.foreign > 0 && len(r.named) == 0:
		f.unclear = append(f.unclear, text)
	case len(r.named) == 0:
		f.all = true
	default:
		f.some = append(f.some, r.named...)
		if r.foreign > 0 {
			f.warn("dnp-assumed", say.F("the note %s also names parts that are not on its line, and was not applied to those", quote(text)))
		}
	}
}

// readPart reads the marks in the line's own value and description.
func (f *fitting) readPart() {
	if design.HasMark(f.line.Value) {
		r := readRemark(f.line.Value, f.line)
		if isMarkedValue(f.line.Value, r.words) {
			r.words = nil
		}
		f.applyRemark(f.line.Value, r)
	}
	if design.HasMark(f.line.Description) && f.line.Description != f.line.Value {
		f.readNote(f.line.Description)
	}
	if mark := shortMark(f.line.Value); mark != "" {
		f.assume(mark)
	} else if word, _, _ := strings.Cut(f.line.Value, "("); oneOf(word, "N/A", "NS") && !f.all && !f.confirmed && f.line.MPN == "" {
		f.warn("dnp-unclear", say.F("%s may mean not fitted; counted as fitted; write DNP if it does", quote(word)))
	}
}

// assume takes an abbreviation that has other meanings as a DNP mark, unless something speaks against it.
func (f *fitting) assume(mark string) {
	switch {
	case f.all || len(f.line.Refs) > 0 && len(f.some) >= len(f.line.Refs):
	case f.confirmed || meansOtherwise(mark, f.line):
		f.warn("dnp-unclear", say.F("%s may mean not fitted; counted as fitted; write DNP if it does", quote(mark)))
	default:
		f.all = true
		f.warn("dnp-assumed", say.F("%s was taken to mean not fitted; write DNP to confirm it, or remove it", quote(mark)))
	}
}

// meansOtherwise reports whether an abbreviation has a usual meaning for this kind of part.
func meansOtherwise(mark string, line *Line) bool {
	prefix := ""
	if len(line.Refs) > 0 {
		prefix = design.Family(line.Refs[0])
	}
	switch wordKey(mark) {
	case "nc":
		// Normally closed.
		return oneOf(prefix, "S", "SW", "K", "RL", "RY")
	case "np":
		// Non-polarised, or a hole that is not plated.
		return mark != line.Value && (!oneOf(prefix, "R", "L", "FB") || design.ParseValue(line.Value).Unit == "F")
	case "open":
		// A jumper's state, or a button's label.
		return !oneOf(prefix, "R", "C", "L", "FB")
	}
	return false
}

// isAssembly reports whether a column of notes is one in which No can mean not fitted.
func isAssembly(header string) bool {
	key := wordKey(header)
	return strings.HasPrefix(key, "assembly") && !strings.Contains(key, "note") || oneOf(key, "assy", "pcba")
}

// apply sets the line's NotFitted and Placed.
func (f *fitting) apply() {
	line := f.line
	if f.all {
		if f.confirmed {
			f.warn("dnp-unclear", say.F("marked both fitted and not fitted; counted as not fitted"))
		}
		if line.Listed == 0 {
			line.Listed = len(line.Refs)
		}
		line.NotFitted, line.Placed, line.uncounted = slices.Clone(line.Refs), 0, false
		return
	}
	for _, text := range slices.Compact(f.unclear) {
		f.warn("dnp-unclear", say.F("%s may or may not mean not fitted; counted as fitted; write DNP alone if it does", quote(text)))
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
