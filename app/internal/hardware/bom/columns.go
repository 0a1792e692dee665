package bom

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

const headerSearchRows = 200

var (
	errNetlist   = say.Errorf("this is a netlist, not a BOM; export the bill of materials from the schematic")
	errPlacement = say.Errorf("this is a pick-and-place file (it has X and Y positions), not a BOM; export the bill of materials instead")
)

// columns says where a table keeps what.
type columns struct {
	*column.Set
	marks design.Marks
	cart  bool
}

func namedColumns(header row) *columns { return &columns{Set: column.Named(header.cells)} }

// headerScore counts a row's known headers. It is 0 for a row that cannot head a parts list.
func headerScore(r row) int {
	if len(r.cells) < 2 || slices.ContainsFunc(r.cells, design.StartsWithDesignator) {
		return 0
	}
	known, numbers := map[string]bool{}, 0
	for _, cell := range r.cells {
		if plain.AllDigits(cell) {
			numbers++
		} else if column.Meanings(cell) != nil {
			known[cell] = true
		}
	}
	if len(known) < 2 || numbers > 0 && len(known) < 4 || !namedColumns(r).Has(column.Refs, column.Quantity, column.MPN) {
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
	case c.Has(column.X) && c.Has(column.Y) && !c.Has(column.Quantity) && !c.Has(column.MPN):
		return nil, errPlacement
	case c.Has(column.Net) && !c.Has(column.Quantity) && !c.Has(column.MPN):
		return nil, errNetlist
	case c.Has(column.Refs):
		if !c.Has(column.Quantity, column.Value, column.Footprint, column.MPN, column.LCSC, column.Description, column.SupplierPart) {
			return nil, say.Errorf("row %d has a designator column but nothing that says what the parts are; add a Value or MPN column", header.number)
		}
	case !c.Has(column.Quantity):
		return nil, say.Errorf("not a BOM: the header in row %d (%s) has no column of designators or quantities; add one named Designator or Quantity", header.number, plain.Quote(strings.Join(header.filled(), ", ")))
	case !c.Has(column.MPN, column.LCSC, column.SupplierPart) && (!c.Has(column.Value) || c.Of[column.Value][0].Rank != column.Sure && !c.Has(column.Footprint)):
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
func (c *columns) claim(index int, keep column.Role) {
	for r := range column.Roles {
		if r != keep {
			c.Of[r] = slices.DeleteFunc(c.Of[r], func(col column.Column) bool { return col.Index == index })
		}
	}
}

func (c *columns) chooseRefs(body []row) {
	var chosen []column.Column
	best := 0.0
	for _, col := range c.Of[column.Refs] {
		found := share(body, col.Index, design.StartsWithDesignator)
		fits := found >= 0.5
		switch col.Rank {
		case column.Sure:
			// Some assemblers' templates have a column for each side.
			fits = true
			if len(chosen) > 0 && strings.HasSuffix(plain.Key(column.Cell(c.Header, col.Index)), "designator") && plain.OneOf(plain.Key(column.Cell(c.Header, chosen[0].Index)), "topdesignator", "bottomdesignator") {
				chosen = append(chosen, col)
				continue
			}
		case column.Likely:
			// Any part number, and any payment, can be a "reference".
			fits = found > 0 || c.Has(column.Footprint) && share(body, col.Index, looksLikeMPN) < 0.5 || c.Has(column.MPN) && c.Of[column.MPN][0].Rank == column.Sure
		}
		if fits && (chosen == nil || found > best && (best == 0 || col.Rank == chosen[0].Rank)) {
			chosen, best = []column.Column{col}, found
		}
	}
	c.Of[column.Refs] = chosen
	for _, col := range chosen {
		c.claim(col.Index, column.Refs)
		c.cart = column.IsCart(column.Cell(c.Header, col.Index))
	}
}

func (c *columns) chooseMPN(body []row, d *doubts) {
	list := c.Of[column.MPN]
	if len(list) == 0 {
		return
	}
	if list[0].Rank == column.Sure {
		c.Of[column.MPN] = slices.DeleteFunc(list, func(col column.Column) bool { return col.Rank != column.Sure })
		return
	}
	// In French, a "référence" is a part number, but any other header for one comes first.
	isReference := func(col column.Column) bool { return plain.Key(column.Cell(c.Header, col.Index)) == "reference" }
	col := list[max(0, slices.IndexFunc(list, func(col column.Column) bool { return !isReference(col) }))]
	c.Of[column.MPN] = nil
	switch {
	case isReference(col) && (!c.Has(column.Refs, column.Manufacturer) || share(body, col.Index, looksLikeMPN) < 0.5):
	case share(body, col.Index, design.IsLCSC) > 0.8:
		c.Of[column.LCSC] = append(c.Of[column.LCSC], col)
	case c.Has(column.Supplier) && !c.Has(column.Manufacturer, column.SupplierPart):
		c.Of[column.SupplierPart] = []column.Column{col}
		d.warn("column-guessed", 0, nil, say.F("%s stands with a supplier and no manufacturer, so it was taken as the supplier's number; rename it MPN if it is the manufacturer's", c.Name(col.Index)))
	default:
		c.Of[column.MPN] = []column.Column{col}
		if !c.Has(column.Manufacturer) {
			d.warn("column-guessed", 0, nil, say.F("%s was taken as the manufacturer's part number; rename it MPN if that is right", c.Name(col.Index)))
		}
	}
}

func (c *columns) chooseQuantity(body []row, d *doubts) {
	list := c.Of[column.Quantity]
	if len(list) == 0 {
		return
	}
	// Of equally good headers, the one that agrees with the designators is for one board.
	chosen, best := list[0], -1
	for _, col := range list {
		if agreed := agreement(body, c.First(column.Refs), col.Index); agreed > best && (col.Rank == chosen.Rank || best == 0) {
			chosen, best = col, agreed
		}
	}
	c.Of[column.Quantity] = []column.Column{chosen}
	switch {
	case c.cart:
		d.warn("quantity-assumed", 0, nil, say.F("this looks like a distributor's cart: its quantities were taken to be for one board"))
	case chosen.Rank == column.Possible && c.Has(column.Refs) && best == 0:
		c.Of[column.Quantity] = nil
		d.warn("quantity-assumed", 0, nil, say.F("%s does not seem to be for one board, so the designators were counted instead", c.Name(chosen.Index)))
	case len(list) > 1 && list[1].Rank == list[0].Rank && best == 0:
		d.warn("quantity-assumed", 0, nil, say.F("there are several quantity columns; column %d was used", chosen.Index+1))
	}
}

// agreement counts the first rows whose quantity is the number of their designators.
func agreement(body []row, refs, quantity int) int {
	agreed := 0
	for _, r := range body[:min(len(body), 50)] {
		list, err := design.ParseRefs(r.cell(refs), 0)
		if n := len(list.Refs); err == nil && n > 0 && parseQuantity(r.cell(quantity), n, false).count == n {
			agreed++
		}
	}
	return agreed
}

// chooseMarks goes by the rows that can be parts.
func (c *columns) chooseMarks(body []row, d *doubts) {
	var rows [][]string
	for _, r := range body {
		if len(r.filled()) > 1 && !isSummary(r) {
			rows = append(rows, r.cells)
		}
	}
	c.marks = design.ChooseMarks(c.Set, rows)
	d.take(0, nil, c.marks.Doubts)
}
