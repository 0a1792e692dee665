package bom

import (
	"cmp"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

const headerSearchRows = 200

var (
	errNetlist   = say.Errorf("this is a netlist, not a BOM; export the bill of materials from the schematic")
	errPlacement = say.Errorf("this is a pick-and-place file (it has X and Y positions), not a BOM; export the bill of materials instead")
)

type column struct {
	index int
	rank  rank
}

// columns says where a table keeps what. Each role's columns are in order of preference.
type columns struct {
	header row
	of     [roleCount][]column
	// other are the columns with no role in which some cell is a DNP mark.
	other []int
	cart  bool
}

func (c *columns) has(roles ...role) bool {
	return slices.ContainsFunc(roles, func(r role) bool { return len(c.of[r]) > 0 })
}

// first returns the index of a role's best column, or -1.
func (c *columns) first(r role) int {
	if !c.has(r) {
		return -1
	}
	return c.of[r][0].index
}

func (c *columns) name(index int) say.Text {
	if header := c.header.cell(index); header != "" {
		return say.F("column %s", quote(header))
	}
	return say.F("column %d", index+1)
}

func namedColumns(header row) *columns {
	c := &columns{header: header}
	for i, cell := range header.cells {
		for _, m := range meanings(cell) {
			if !slices.ContainsFunc(c.of[m.role], func(col column) bool { return col.index == i }) {
				c.of[m.role] = append(c.of[m.role], column{i, m.rank})
			}
		}
	}
	for _, list := range c.of {
		slices.SortStableFunc(list, func(a, b column) int { return cmp.Compare(a.rank, b.rank) })
	}
	return c
}

// headerScore counts a row's known headers. It is 0 for a row that cannot head a parts list.
func headerScore(r row) int {
	if len(r.cells) < 2 || slices.ContainsFunc(r.cells, startsWithDesignator) {
		return 0
	}
	known, numbers := map[string]bool{}, 0
	for _, cell := range r.cells {
		if allDigits(cell) {
			numbers++
		} else if meanings(cell) != nil {
			known[cell] = true
		}
	}
	if len(known) < 2 || numbers > 0 && len(known) < 4 || !namedColumns(r).has(roleRefs, roleQuantity, roleMPN) {
		return 0
	}
	return len(known)
}

// resolveColumns settles by their cells what the headers leave open, and refuses a table that is no BOM.
func resolveColumns(header row, body []row, d *doubts) (*columns, error) {
	c := namedColumns(header)
	c.chooseRefs(body)
	c.chooseMPN(body, d)
	c.chooseQuantity(body, d)
	c.chooseMarks(body, d)
	switch {
	case c.has(roleX) && c.has(roleY) && !c.has(roleQuantity) && !c.has(roleMPN):
		return nil, errPlacement
	case c.has(roleNet) && !c.has(roleQuantity) && !c.has(roleMPN):
		return nil, errNetlist
	case c.has(roleRefs):
		if !c.has(roleQuantity, roleValue, roleFootprint, roleMPN, roleLCSC, roleDescription, roleSupplierPart) {
			return nil, say.Errorf("row %d has a designator column but nothing that says what the parts are; add a Value or MPN column", header.number)
		}
	case !c.has(roleQuantity):
		return nil, say.Errorf("not a BOM: the header in row %d (%s) has no column of designators or quantities; add one named Designator or Quantity", header.number, quote(strings.Join(header.filled(), ", ")))
	case !c.has(roleMPN, roleLCSC, roleSupplierPart) && (!c.has(roleValue) || c.of[roleValue][0].rank != sure && !c.has(roleFootprint)):
		return nil, say.Errorf("not a BOM: the table under row %d has quantities but no designators, part numbers or values; add a column named Designator, MPN or Value", header.number)
	default:
		d.warn("no-designators", 0, nil, say.F("there is no column of designators, so the quantities could not be checked; they are taken to be for one board"))
	}
	return c, nil
}

// share is the part of a column's filled cells that pass a test, judged on its first rows.
func share(body []row, index int, test func(string) bool) float64 {
	filled, passed := 0, 0
	for _, r := range body {
		if cell := r.cell(index); cell != "" && len(r.filled()) > 1 && !isSummary(r) {
			if test(cell) {
				passed++
			}
			if filled++; filled == 200 {
				break
			}
		}
	}
	return float64(passed) / float64(max(filled, 1))
}

// claim takes a column away from every role but one.
func (c *columns) claim(index int, keep role) {
	for r := range roleCount {
		if r != keep {
			c.of[r] = slices.DeleteFunc(c.of[r], func(col column) bool { return col.index == index })
		}
	}
}

func (c *columns) chooseRefs(body []row) {
	var chosen []column
	best := 0.0
	for _, col := range c.of[roleRefs] {
		found := share(body, col.index, startsWithDesignator)
		fits := found >= 0.5
		switch col.rank {
		case sure:
			// Some assemblers' templates have a column for each side.
			fits = true
			if len(chosen) > 0 && strings.HasSuffix(wordKey(c.header.cell(col.index)), "designator") && oneOf(wordKey(c.header.cell(chosen[0].index)), "topdesignator", "bottomdesignator") {
				chosen = append(chosen, col)
				continue
			}
		case likely:
			// Any part number, and any payment, can be a "reference".
			fits = found > 0 || c.has(roleFootprint) && share(body, col.index, looksLikeMPN) < 0.5 || c.has(roleMPN) && c.of[roleMPN][0].rank == sure
		}
		if fits && (chosen == nil || found > best && (best == 0 || col.rank == chosen[0].rank)) {
			chosen, best = []column{col}, found
		}
	}
	c.of[roleRefs] = chosen
	for _, col := range chosen {
		c.claim(col.index, roleRefs)
		key := headerKey(c.header.cell(col.index))
		c.cart = slices.ContainsFunc(strings.Split(cartHeaders, ","), func(h string) bool { return headerKey(h) == key })
	}
}

func (c *columns) chooseMPN(body []row, d *doubts) {
	list := c.of[roleMPN]
	if len(list) == 0 {
		return
	}
	if list[0].rank == sure {
		c.of[roleMPN] = slices.DeleteFunc(list, func(col column) bool { return col.rank != sure })
		return
	}
	// In French, a "référence" is a part number, but any other header for one comes first.
	isReference := func(col column) bool { return wordKey(c.header.cell(col.index)) == "reference" }
	col := list[max(0, slices.IndexFunc(list, func(col column) bool { return !isReference(col) }))]
	c.of[roleMPN] = nil
	switch {
	case isReference(col) && (!c.has(roleRefs, roleManufacturer) || share(body, col.index, looksLikeMPN) < 0.5):
	case share(body, col.index, isLCSC) > 0.8:
		c.of[roleLCSC] = append(c.of[roleLCSC], col)
	case c.has(roleSupplier) && !c.has(roleManufacturer, roleSupplierPart):
		c.of[roleSupplierPart] = []column{col}
		d.warn("column-guessed", 0, nil, say.F("%s stands with a supplier and no manufacturer, so it was taken as the supplier's number; rename it MPN if it is the manufacturer's", c.name(col.index)))
	default:
		c.of[roleMPN] = []column{col}
		if !c.has(roleManufacturer) {
			d.warn("column-guessed", 0, nil, say.F("%s was taken as the manufacturer's part number; rename it MPN if that is right", c.name(col.index)))
		}
	}
}

func (c *columns) chooseQuantity(body []row, d *doubts) {
	list := c.of[roleQuantity]
	if len(list) == 0 {
		return
	}
	// Of equally good headers, the one that agrees with the designators is for one board.
	chosen, best := list[0], -1
	for _, col := range list {
		if agreed := agreement(body, c.first(roleRefs), col.index); agreed > best && (col.rank == chosen.rank || best == 0) {
			chosen, best = col, agreed
		}
	}
	c.of[roleQuantity] = []column{chosen}
	switch {
	case c.cart:
		d.warn("quantity-assumed", 0, nil, say.F("this looks like a distributor's cart: its quantities were taken to be for one board"))
	case chosen.rank == possible && c.has(roleRefs) && best == 0:
		c.of[roleQuantity] = nil
		d.warn("quantity-assumed", 0, nil, say.F("%s does not seem to be for one board, so the designators were counted instead", c.name(chosen.index)))
	case len(list) > 1 && list[1].rank == list[0].rank && best == 0:
		d.warn("quantity-assumed", 0, nil, say.F("there are several quantity columns; column %d was used", chosen.index+1))
	}
}

// agreement counts the first rows whose quantity is the number of their designators.
func agreement(body []row, refs, quantity int) int {
	agreed := 0
	for _, r := range body[:min(len(body), 50)] {
		list, err := parseRefs(r.cell(refs), 0)
		if n := len(list.refs); err == nil && n > 0 && parseQuantity(r.cell(quantity), n, false).count == n {
			agreed++
		}
	}
	return agreed
}

func (c *columns) chooseMarks(body []row, d *doubts) {
	isFlag := func(cell string) bool { return readFlag(cell, true) != flagUnknown }
	// "Mount" and "Load" more often hold SMD or 12pF than yes or no.
	c.of[roleFitted] = slices.DeleteFunc(c.of[roleFitted], func(col column) bool {
		return col.rank == possible && share(body, col.index, isFlag) < 0.8
	})
	// Statistics programs write NA into every empty cell.
	c.of[roleNotes] = slices.DeleteFunc(c.of[roleNotes], func(col column) bool {
		return len(body) > 2 && 2*count(body, col.index, func(cell string) bool { return cell == "NA" }) > len(body)
	})
	used := map[int]bool{}
	var variants []say.Text
	for r, list := range c.of {
		for _, col := range list {
			used[col.index] = true
			if col.rank == possible && (role(r) == roleDNP || role(r) == roleFitted) {
				variants = append(variants, c.name(col.index))
			}
		}
	}
	if len(variants) > 1 {
		d.fail("variants", 0, nil, say.F("%s say what is fitted in different variants, and none was applied; keep only the one to be built", some(variants)))
		for _, r := range []role{roleDNP, roleFitted} {
			c.of[r] = slices.DeleteFunc(c.of[r], func(col column) bool { return col.rank == possible })
		}
	}
	for _, col := range c.of[roleFitted] {
		says := func(want flag) int {
			return count(body, col.index, func(cell string) bool { return readFlag(cell, true) == want })
		}
		if says(flagFitted) > 0 && says(flagBlank) > 0 && says(flagNotFitted) == 0 {
			d.warn("dnp-unclear", 0, nil, say.F("%s is empty in some rows, which were counted as fitted; write No in those that are not", c.name(col.index)))
		}
	}
	for _, r := range body {
		for i, cell := range r.cells {
			if !used[i] && design.IsMark(cell) && len(r.filled()) > 1 {
				used[i] = true
				c.other = append(c.other, i)
			}
		}
	}
}

func count(body []row, index int, test func(string) bool) int {
	n := 0
	for _, r := range body {
		if test(r.cell(index)) {
			n++
		}
	}
	return n
}
