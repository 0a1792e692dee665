package bom

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

var (
	errNetlist   = say.Errorf("this is a netlist, not a BOM; export the bill of materials from the schematic")
	errPlacement = say.Errorf("this is a pick-and-place file (it has X and Y positions), not a BOM; export the bill of materials instead")

	footprintText = plain.Pattern(`(?i)^([RCL]|CAP|RES|IND|SMD)?[_-]?(0?(201|402|603|805)|1005|1206|1210|1608|2012|2512|3216)($|[_ ])|\w:\w|_.*\d(mm|Metric)|^(SO[TDP]|SOIC|T?SSOP|[LT]?QF[NP]|DFN|DIP|BGA|TO)-?\d`)
	serialNumber  = plain.Pattern(`^[A-Z]{2,5}-[\da-f-]{5,}$`)
	longNumber    = plain.Pattern(`\d{3}`)
	coordinate    = plain.Pattern(`^-?\d+[.,]\d+ ?(mm|mil)?$`)
)

// columns says where a table keeps what. A header proposes a role, and the cells under it decide.
type columns struct {
	*column.Set
	*doubts
	marks design.Marks
	// parts are the rows that can be parts, and sample is the first of them.
	parts, sample [][]string
	// headerShort says that most rows fill a column after the last header.
	headerShort bool
	// guesses name the columns that were known by their cells alone.
	guesses []say.Text
}

// resolveColumns also mends the body's rows, and refuses a table that is no BOM. The header may be empty.
func resolveColumns(header row, body []row, d *doubts) (*columns, error) {
	c := &columns{Set: column.Named(header.cells), doubts: d}
	copy(body, lo.Map(body, c.rejoined))
	c.parts = lo.FilterMap(body, func(r row, _ int) ([]string, bool) { return r.cells, len(r.filled()) > 1 && !isSummary(r) })
	c.sample = c.parts[:min(len(c.parts), headerSearchRows)]
	c.headerShort = 2*len(c.filled(len(c.Header))) > max(len(c.sample), 4)
	if err := c.chooseRefs(); err != nil {
		return nil, err
	}
	c.chooseMakers()
	c.chooseMPN()
	counts := c.Of[column.Quantity]
	c.chooseQuantity()
	placed := c.Has(column.X) && c.Has(column.Y) || header.number == 0 && c.Has(column.Refs) && len(c.free(0.6, coordinate().MatchString)) > 1
	c.guessTheRest(header.number > 0)
	sure := func(r column.Role) bool { return c.Has(r) && c.Of[r][0].Rank < column.Possible }
	switch {
	case placed && !sure(column.Quantity) && !sure(column.MPN):
		return nil, errPlacement
	case c.Has(column.Net) && !sure(column.Quantity) && !sure(column.MPN):
		return nil, errNetlist
	case c.Has(column.Refs) && !c.Has(column.Quantity, column.Value, column.Footprint, column.MPN, column.LCSC, column.Description, column.SupplierPart):
		return nil, say.Errorf("there is a column of designators but none that says what the parts are; add one named Value or MPN")
	case c.Has(column.Refs):
	case header.number == 0:
		return nil, say.Errorf("not a BOM: no row has two headers such as Designator, Quantity or MPN, and no column holds designators (it starts %s); if it is one, add such a header row", body[0].quote())
	case len(counts) > 1 && header.cell(counts[0].Index) == header.cell(counts[1].Index) && counts[1].Index > counts[0].Index+1:
		return nil, say.Errorf("row %d has the header %s twice, as if two tables stood side by side; put one under the other, or rename a column", header.number, plain.Quote(header.cell(counts[0].Index)))
	case !c.Has(column.Quantity):
		return nil, say.Errorf("not a BOM: the header in row %d (%s) has no column of designators or quantities; add one named Designator or Quantity", header.number, header.quote())
	case !sure(column.MPN) && !c.Has(column.LCSC, column.SupplierPart, column.Footprint) && (!sure(column.Quantity) || !c.Has(column.MPN) && !sure(column.Value) && c.share(c.First(column.Value), looksLikeMPN) < 0.25):
		return nil, say.Errorf("not a BOM: the table under row %d has quantities but no designators, part numbers or values; add a column named Designator, MPN or Value", header.number)
	default:
		c.warn("no-designators", 0, nil, say.F("there is no column of designators, so the quantities could not be checked; they are taken to be for one board"))
	}
	c.marks = design.ChooseMarks(c.Set, c.parts)
	if !sure(column.Value) {
		c.Take(c.First(column.Value), column.Description)
	}
	if !sure(column.Value) || 3*len(c.filled(c.First(column.Value))) < 2*len(c.sample) {
		c.guess(column.Description, say.F("description"), c.varied(c.free(0.5, isProse)))
	}
	if !c.Has(column.Refs, column.Value) {
		c.guess(column.Description, say.F("description"), c.free(0.6, func(cell string) bool { return slices.ContainsFunc(strings.Fields(cell), isWord) }))
	}
	c.take(0, nil, c.marks.Doubts)
	c.explain(header)
	return c, nil
}

func isProse(cell string) bool {
	words := strings.Fields(cell)
	return len(words) > 1 && (slices.ContainsFunc(words, isWord) || design.Count(words, plain.HasDigit) < len(words)-1)
}

// rejoined mends a row whose description has the separator in it and no quotes, if that puts a count back under the quantity.
func (c *columns) rejoined(r row, _ int) row {
	text, count, extra := c.First(column.Description), c.First(column.Quantity), len(r.cells)-len(c.Header)
	if r.delimited && extra > 0 && 0 <= text && text < count && hasText(r.cell(count)) && !plain.AllDigits(r.cell(count)) && plain.AllDigits(r.cell(count+extra)) {
		r.cells = slices.Concat(r.cells[:text], []string{strings.Join(r.cells[text:text+extra+1], ", ")}, r.cells[text+extra+1:])
		c.warn("row-broken", r.number, nil, say.F("there are more cells than headers; if a cell holds the separator, put it in quotation marks"))
	}
	return r
}

// explain names the columns that were guessed, and those that are left out. Of suppliers' columns, a line keeps only an LCSC number.
func (c *columns) explain(header row) {
	if guesses := say.Join(c.guesses, ", "); header.number == 0 {
		c.warn("no-header", 0, nil, say.F("there is no known header row; read %s; add a header row if that is wrong", guesses))
	} else if c.guesses != nil {
		c.warn("column-guessed", 0, nil, say.F("by their cells, read %s; rename any that is wrong", guesses))
	}
	ofLCSC := func(cell string) bool { return design.IsLCSC(cell) || findLCSC(cell) != nil }
	c.name(func(i int) bool {
		return !c.Used(i) || (c.Is(i, column.Supplier) || c.Is(i, column.SupplierPart) || c.Is(i, column.LCSC)) && c.share(i, ofLCSC) == 0
	}, say.F("left out of the lines"))
	c.name(func(i int) bool {
		return c.isPassedOver(i) || c.Is(i, column.Manufacturer) && i != c.First(column.Manufacturer)
	}, say.F("used only where a better column is empty"))
	c.name(func(i int) bool {
		return c.Is(i, column.Notes) && !c.Is(i, column.Value) && !c.Is(i, column.Description)
	}, say.F("read only for what is not fitted"))
}

// name lists in a note the columns that pass a test, unless they are empty.
func (c *columns) name(test func(int) bool, what say.Text) {
	names := lo.FilterMap(c.all(), func(i, _ int) (say.Text, bool) {
		return c.Name(i), test(i) && slices.ContainsFunc(c.parts, func(r []string) bool { return !plain.OneOf(column.Cell(r, i), "", "~") })
	})
	if len(names) > 0 {
		c.note("column-skipped", 0, say.F("%s: %s", what, say.Join(names, ", ")))
	}
}

// isPassedOver reports whether a column has a cell in whose place a line gets that of a better column, as Value is better than Device.
func (c *columns) isPassedOver(i int) bool {
	texts := []column.Role{column.Value, column.Footprint, column.Description}
	return !c.Is(i, column.MPN) && lo.SomeBy(texts, func(role column.Role) bool { return c.Is(i, role) && c.First(role) != i }) && slices.ContainsFunc(c.sample, func(r []string) bool {
		return !isPlaceholder(column.Cell(r, i)) && !lo.SomeBy(texts, func(role column.Role) bool { return firstText(row{cells: r}, c.Of[role]) == r[i] })
	})
}

// filled returns what a column has in the sample.
func (c *columns) filled(index int) []string {
	return slices.DeleteFunc(lo.Map(c.sample, func(r []string, _ int) string { return column.Cell(r, index) }), isPlaceholder)
}

// share is the part of a column's filled cells that pass a test.
func (c *columns) share(index int, test func(string) bool) float64 {
	cells := c.filled(index)
	return float64(design.Count(cells, test)) / float64(max(len(cells), 1))
}

func (c *columns) all() []int {
	return lo.Range(len(lo.MaxBy(c.parts, func(a, b []string) bool { return len(a) > len(b) })))
}

// free returns the columns without a role of whose cells at least a share pass a test.
func (c *columns) free(least float64, test func(string) bool) []int {
	return lo.Filter(c.all(), func(i, _ int) bool { return !c.Used(i) && c.share(i, test) >= least })
}

// varied sorts columns by how many different cells they have, since a part's own words vary more than its group's.
func (c *columns) varied(found []int) []int {
	return slices.SortedStableFunc(slices.Values(found), func(a, b int) int { return len(lo.Uniq(c.filled(b))) - len(lo.Uniq(c.filled(a))) })
}

// guess gives a role that no header names to the first of some columns.
func (c *columns) guess(r column.Role, name say.Text, found []int) {
	if found = lo.Reject(found, func(i, _ int) bool { return r != column.Refs && c.Is(i, column.Aside) }); len(found) > 0 && !c.Has(r) {
		c.Take(found[0], column.Supplier, column.SupplierPart)
		c.Give(found[0], r)
		c.guesses = append(c.guesses, say.F("%s as %s", c.Name(found[0]), name))
	}
}

func (c *columns) guessTheRest(headed bool) {
	// A column of ones can be a sheet's number.
	c.guess(column.Quantity, say.F("quantity"), lo.Filter(c.free(0, plain.HasDigit), func(i, _ int) bool {
		return 2*c.agreement(i) > min(len(c.sample), 50) && (!headed || len(lo.Uniq(c.filled(i))) > 1)
	}))
	c.guess(column.LCSC, say.F("LCSC number"), c.free(0.7, design.IsLCSC))
	packaged := func(col column.Column, _ int) bool {
		return col.Rank != column.Sure && c.share(col.Index, footprintText().MatchString) >= 0.5
	}
	// A Type that only says SMD or THT describes nothing.
	c.Of[column.Description] = lo.Reject(c.Of[column.Description], func(col column.Column, _ int) bool {
		return packaged(col, 0) || col.Rank == column.Possible && len(c.sample) > 4 && len(lo.Uniq(c.filled(col.Index))) < 3
	})
	if lesser, found := lo.Find(lo.Drop(c.Of[column.Value], 1), func(col column.Column) bool { return packaged(col, 0) }); found && !c.Has(column.Footprint) && c.share(lesser.Index, isBareMPN) == 0 {
		c.Take(lesser.Index, column.Value)
	}
	c.guess(column.Footprint, say.F("footprint"), c.free(0.5, footprintText().MatchString))
	// Beside a value or a description, a Comment of words is a remark.
	c.Of[column.Value] = lo.Reject(c.Of[column.Value], func(col column.Column, n int) bool {
		remark := c.Is(col.Index, column.Notes) && c.share(col.Index, isProse) >= 0.5 && (n > 0 || c.Has(column.Description) && 2*len(c.filled(col.Index)) < len(c.sample))
		if remark {
			c.Give(col.Index, column.Description)
		}
		return remark && n == 0
	})
	// Values are ratings, or part numbers with ratings among them.
	rated := func(cell string) bool {
		return isRating().MatchString(cell) && !strings.HasSuffix(strings.Fields(cell)[0], "%")
	}
	mixed := c.free(0.5, func(cell string) bool { return rated(cell) || looksLikeMPN(cell) })
	c.guess(column.Value, say.F("value"), append(c.free(0.3, rated), lo.Intersect(mixed, c.free(0.15, rated))...))
	// A "name" that is mostly a package's gives way to the other values.
	packages, values := lo.FilterReject(c.Of[column.Value], packaged)
	c.Of[column.Value] = append(values, packages...)
	// A library's names are like footprints.
	c.guess(column.MPN, say.F("MPN"), lo.Filter(c.free(0.6, looksLikeMPN), func(i, _ int) bool {
		return 3*len(c.filled(i)) >= len(c.sample) && c.share(i, func(cell string) bool { return footprintText().MatchString(cell) || strings.Contains(cell, "_") }) < 0.5 && !c.isInHouse(i)
	}))
	c.guess(column.MPN, say.F("MPN"), lo.Filter(c.all(), func(i, _ int) bool {
		return c.numbersThePassives(i) || !c.Has(column.Refs) && c.Is(i, column.Value) && c.share(i, isBareMPN) >= 0.6
	}))
	c.guess(column.Value, say.F("value"), lo.Filter(c.free(0.5, hasText), func(_, _ int) bool { return !headed && len(c.all()) == 2 }))
}

// isInHouse reports whether a column has a company's or a library's own numbers, which are all of one length, or a word and a serial number.
func (c *columns) isInHouse(i int) bool {
	cells := lo.Uniq(c.filled(i))
	return c.share(i, serialNumber().MatchString) > 0.6 || len(cells) > 3 && len(lo.UniqBy(cells, func(cell string) int { return len(cell) })) <= 1+len(cells)/8
}

// numbersThePassives reports whether a column such as Device has a part number for each rating, where a library has one name for many.
func (c *columns) numbersThePassives(i int) bool {
	rated := lo.UniqBy(lo.Filter(c.sample, func(r []string, _ int) bool { return isRating().MatchString(column.Cell(r, c.First(column.Value))) }), func(r []string) string { return r[c.First(column.Value)] })
	numbers := lo.Filter(lo.UniqMap(rated, func(r []string, _ int) string { return column.Cell(r, i) }), func(cell string, _ int) bool { return len(cell) > 9 && isBareMPN(cell) })
	return (c.Is(i, column.Value) || c.Is(i, column.Description)) && !c.isInHouse(i) && len(numbers) > 2 && 10*len(numbers) >= 7*len(rated)
}

func (c *columns) chooseRefs() error {
	chosen, best := []column.Column(nil), 0.0
	for _, col := range c.Of[column.Refs] {
		found := c.share(col.Index, design.StartsWithDesignator)
		// Any part number, and any payment, can be a "reference".
		named := col.Rank == column.Sure || col.Rank == column.Likely && (found > 0.2 || found > 0 && c.share(col.Index, longNumber().MatchString) < 0.5 || c.Has(column.Footprint, column.MPN) && c.share(col.Index, looksLikeMPN) < 0.5)
		fits := found >= 0.5 || found > 0.25 && c.share(col.Index, canStartRefs) >= 0.5 || c.namesEachPart(col.Index) || named && (len(c.sample) < 3 && col.Rank == column.Sure || len(c.filled(col.Index)) > 0)
		if len(chosen) > 0 && col.Rank == column.Sure && c.takeTurns(chosen[0].Index, col.Index) {
			chosen = append(chosen, col)
		} else if fits && (chosen == nil || found > best && (best == 0 || col.Rank == chosen[0].Rank)) {
			chosen, best = []column.Column{col}, found
		}
	}
	c.Of[column.Refs] = chosen
	// No two rows have the same designators, which tells them from a footprint such as C1206.
	others := lo.Filter(c.all(), func(i, _ int) bool {
		cells, vague := c.filled(i), slices.ContainsFunc(c.Of[column.MPN], func(col column.Column) bool { return col.Index == i && col.Rank == column.Possible })
		return (vague || !c.Used(i)) && c.share(i, design.StartsWithDesignator) >= 0.6 && 2*len(cells) >= len(c.sample)-5 && 10*len(lo.Uniq(cells)) >= 8*len(cells) && c.share(i, design.IsLCSC) < 0.9
	})
	if best == 0 && len(others) > 1 {
		return say.Errorf("no header names the designators, and columns %d and %d both look like designators; quote lists such as \"R1,R2\" and name the column Designator", others[0]+1, others[1]+1)
	} else if best == 0 && len(others) == 1 {
		c.Of[column.Refs] = nil
		c.guess(column.Refs, say.F("designators"), others)
	}
	for _, col := range c.Of[column.Refs] {
		c.Take(col.Index, lo.Without(lo.Keys(c.Of), column.Refs)...)
	}
	return nil
}

func canStartRefs(cell string) bool {
	return design.CanBeDesignator(strings.TrimSpace(strings.Split(cell, ",")[0]))
}

// namesEachPart reports whether a column gives every row a word of its own, in a list of single parts with their values and footprints.
func (c *columns) namesEachPart(i int) bool {
	words := lo.Uniq(strings.Fields(strings.Join(c.filled(i), " ")))
	return !c.Has(column.Quantity) && c.Has(column.Footprint) && c.First(column.Value) != i && len(words) == len(c.sample) && c.share(i, plain.HasDigit) > 0.5 && c.share(i, isBareMPN) < 0.3
}

// takeTurns reports whether two columns of designators never repeat each other, as those for a board's two sides.
func (c *columns) takeTurns(a, b int) bool {
	return c.share(b, design.StartsWithDesignator) > 0.5 && !slices.ContainsFunc(c.sample, func(r []string) bool {
		return column.Cell(r, b) != "" && strings.Contains(column.Cell(r, a)+","+column.Cell(r, b), column.Cell(r, b)+",")
	})
}

// fillsGaps reports whether column b has part numbers, and only where a has none. A house's own numbers stand beside the makers'.
func (c *columns) fillsGaps(a, b int) bool {
	return c.share(b, looksLikeMPN) > 0.6 && !c.isInHouse(b) && lo.EveryBy(c.sample, func(r []string) bool { return isPlaceholder(column.Cell(r, a)) || isPlaceholder(column.Cell(r, b)) })
}

var findMaker = column.Finder("maker")

// chooseMakers finds the makers under a header such as Vendor. The number next to them is theirs, unless it is known to be a shop's.
func (c *columns) chooseMakers() {
	// "Mfg" heads makers in one file, and their numbers in another.
	c.Of[column.Manufacturer] = slices.DeleteFunc(c.Of[column.Manufacturer], func(col column.Column) bool {
		return len(c.filled(col.Index)) == 0 || !c.Is(col.Index, column.MPN) && c.share(col.Index, looksLikeMPN) > 0.6
	})
	c.guess(column.Manufacturer, say.F("manufacturer"), lo.Filter(c.all(), func(i, _ int) bool {
		return (c.Is(i, column.Supplier) || !c.Used(i)) && c.share(i, func(cell string) bool { return !plain.HasDigit(cell) && findMaker(cell) != nil }) >= 0.5
	}))
	if next := c.First(column.Manufacturer) + 1; next > 0 && column.Is("anyones-number", plain.Key(column.Cell(c.Header, next))) && c.share(next, isShopNumber) < 0.3 {
		c.guess(column.MPN, say.F("MPN"), []int{next})
	}
}

// chooseMPN takes a header such as Part Number only where there is no surer one, and by its neighbours and its cells.
func (c *columns) chooseMPN() {
	var chosen []column.Column
	// An empty column says nothing about its neighbours.
	backed := c.Has(column.Manufacturer) || slices.ContainsFunc(c.Of[column.SupplierPart], func(col column.Column) bool { return len(c.filled(col.Index)) > 0 })
	for _, col := range c.Of[column.MPN] {
		other, second := lo.Find(chosen, func(other column.Column) bool { return other.Source == col.Source })
		switch {
		case col.Rank == column.Sure:
			chosen = append(chosen, col)
		case c.share(col.Index, design.IsLCSC) >= 0.7:
			c.Give(col.Index, column.LCSC)
		case c.share(col.Index, digiKeyNumber().MatchString) > 0.5:
			c.Give(col.Index, column.SupplierPart)
		case second && !c.fillsGaps(other.Index, col.Index), c.share(col.Index, footprintText().MatchString) >= 0.5,
			c.share(col.Index, canBeMPN) < 0.5 && c.share(col.Index, looksLikeMPN) < 0.2:
		case c.Is(col.Index-1, column.Supplier) && !c.Is(col.Index+1, column.SupplierPart) || c.Has(column.Supplier) && !c.Has(column.Manufacturer, column.SupplierPart):
			c.Give(col.Index, column.SupplierPart)
			c.warn("column-guessed", 0, nil, say.F("%s stands with a supplier, so it was taken as the supplier's number; rename it MPN if it is the manufacturer's", c.Name(col.Index)))
		default:
			if chosen = append(chosen, col); c.isInHouse(col.Index) {
				c.warn("column-guessed", 0, nil, say.F("%s was taken as the manufacturer's part number, but its numbers are all of one form, as a company's own are; if they are that, rename it Internal", c.Name(col.Index)))
			} else if !backed || second {
				c.warn("column-guessed", 0, nil, say.F("%s was taken as the manufacturer's part number; rename it MPN if that is right", c.Name(col.Index)))
			}
		}
	}
	c.Of[column.MPN] = chosen
}

func (c *columns) chooseQuantity() {
	list := c.Of[column.Quantity]
	if len(list) == 0 {
		return
	}
	// Of equally good headers, the one that agrees with the designators is for one board.
	chosen, best := list[0], -1
	for _, col := range list {
		if agreed := c.agreement(col.Index); agreed > best && (col.Rank == chosen.Rank || best == 0) {
			chosen, best = col, agreed
		}
	}
	c.Of[column.Quantity] = []column.Column{chosen}
	switch {
	case column.Is("cart", strings.Replace(column.Cell(c.Header, c.First(column.Refs)), "#", "no", 1)):
		c.warn("quantity-assumed", 0, nil, say.F("this looks like a distributor's cart: its quantities were taken to be for one board"))
	case best == 0 && c.Has(column.Refs) && (chosen.Rank == column.Possible || design.Count(c.sample, func(r []string) bool { return plain.HasDigit(column.Cell(r, chosen.Index)) }) > 3 && c.share(c.First(column.Refs), design.StartsWithDesignator) > 0.5):
		c.Of[column.Quantity] = nil
		c.warn("quantity-assumed", 0, nil, say.F("%s does not seem to be for one board, so the designators were counted instead", c.Name(chosen.Index)))
	case len(list) > 1 && list[1].Rank == list[0].Rank && best == 0:
		c.warn("quantity-assumed", 0, nil, say.F("there are several quantity columns; column %d was used", chosen.Index+1))
	}
}

// agreement counts the first rows whose quantity is the number of their designators.
func (c *columns) agreement(quantity int) int {
	return design.Count(c.sample[:min(len(c.sample), 50)], func(r []string) bool {
		list, err := design.ParseRefs(column.Cell(r, c.First(column.Refs)), 0)
		n := len(list.Refs)
		return err == nil && n > 0 && parseQuantity(column.Cell(r, quantity), n, false).count == n
	})
}
