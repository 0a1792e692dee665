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
	noHeader   = say.F("not a BOM that Fanout can read: no header was recognised; start with a row such as Designator, Quantity, Value, MPN, and in a text file put one comma or tab between cells")
	errNetlist = say.Errorf("this is a netlist, not a BOM; export the bill of materials from the schematic")

	footprintText = plain.Pattern(`(?i)^([RCL]|CAP|RES|IND|SMD)?[_-]?(0?(201|402|603|805)|1005|1206|1210|1608|2012|2512|3216)($|[_ ])|\w:\w|_.*\d(mm|Metric)|^(SO[TDP]|SOIC|T?SSOP|[LT]?QF[NP]|DFN|DIP|BGA|TO)-?\d`)
	serialNumber  = plain.Pattern(`^[A-Z]{2,5}-[\da-f-]{5,}$`)
	longNumber    = plain.Pattern(`\d{3}`)
	usualRef      = plain.Pattern(`^([CRUDJLQ]|IC)[1-9]\d{0,2}($|[,~-]| [^a-z])`)
	coordinate    = plain.Pattern(`^-?\d+[.,]\d+ ?(mm|mil)?$`)
)

// columns says where a table keeps what. A header proposes a role, and the cells under it decide.
type columns struct {
	*column.Set
	*doubts
	marks design.Marks
	// parts are the rows that can be parts, and sample is the first of them.
	parts, sample [][]string
	width         int
	// guesses name the columns that were known by their cells alone.
	guesses []say.Text
	// leftOut are the columns with a cell that its line does not have.
	leftOut map[int]bool
}

// resolveColumns refuses a table that is no BOM. The header may be empty.
func resolveColumns(header row, body []row, d *doubts) (*columns, error) {
	c := &columns{Set: column.Named(append(header.cells, make([]string, min(maxColumns, max(0, header.width-len(header.cells))))...)), doubts: d, leftOut: map[int]bool{}}
	c.parts = lo.FilterMap(body, func(r row, _ int) ([]string, bool) {
		return r.cells, len(r.filled()) > 1 && !isSummary(r) && !r.isStruck()
	})
	c.sample, c.width = lo.Slice(c.parts, 0, headerSearchRows), lo.Max(lo.Map(c.parts, func(r []string, _ int) int { return len(r) }))
	c.chooseRefs()
	c.chooseMakers()
	c.chooseMPN()
	counts := c.Of[column.Quantity]
	c.chooseQuantity(counts)
	placed := c.Has(column.X) && c.Has(column.Y) || header.number == 0 && c.Has(column.Refs) && len(c.free(0.6, coordinate().MatchString)) > 1
	c.guessTheRest(header.number > 0)
	switch {
	case placed && !c.isSure(column.Quantity) && !c.isSure(column.MPN):
		return nil, say.Errorf("this is a pick-and-place file (it has X and Y positions), not a BOM; export the bill of materials instead")
	case c.Has(column.Net) && !c.isSure(column.Quantity) && !c.isSure(column.MPN):
		return nil, errNetlist
	case c.Has(column.Refs) && !c.Has(column.Quantity, column.Value, column.Footprint, column.MPN, column.LCSC, column.Description, column.SupplierPart):
		return nil, say.Errorf("there is a column of designators but none that says what the parts are; add one named Value or MPN, and in a text file put one comma or tab between cells")
	case len(counts) > 1 && header.cell(counts[0].Index) == header.cell(counts[1].Index) && counts[1].Index > counts[0].Index+1 && !c.Has(column.Refs):
		return nil, say.Errorf("row %d has the header %s twice, as if two tables stood side by side; put one under the other, or rename a column", header.number, plain.Quote(header.cell(counts[0].Index)))
	case c.Has(column.Refs):
	case header.number == 0:
		return nil, say.Errorf("%s (it starts %s)", noHeader, body[0].quote())
	case !c.Has(column.Quantity), !c.isSure(column.MPN) && !c.Has(column.LCSC, column.SupplierPart, column.Footprint) && (!c.isSure(column.Quantity) || !c.Has(column.MPN) && !c.isSure(column.Value) && c.share(c.First(column.Value), looksLikeMPN) < 0.25):
		return nil, say.Errorf("not a BOM that Fanout can read: under the header in row %d (%s) there is no column of designators such as R1, nor one named Quantity beside one named MPN or Value; add or rename them, and in a text file put one comma or tab between cells, outside any quotation marks", header.number, header.quote())
	default:
		if i, found := lo.Find(lo.Range(c.width), func(i int) bool { return design.Count(c.filled(i), usualRef().MatchString) > max(1, len(c.sample)/8) }); found {
			c.refuse(0, say.F("%s has designators among other text; give them a column named Designator", c.Name(i)))
		}
		c.warn("no-designators", 0, nil, say.F("there is no column of designators, so the quantities could not be checked; they are taken to be for one board"))
	}
	c.marks = design.ChooseMarks(c.Set, c.parts)
	c.take(0, nil, c.marks.Doubts)
	if !c.isSure(column.Value) || 3*len(c.filled(c.First(column.Value))) < 2*len(c.sample) {
		c.Take(c.First(column.Value), column.Description)
		// A part's own words vary more than its group's.
		wordy := append(c.free(0.5, isProse), lo.Ternary(c.Has(column.Value), nil, c.free(0.6, isWord))...)
		slices.SortStableFunc(wordy, func(a, b int) int { return len(lo.Uniq(c.filled(b))) - len(lo.Uniq(c.filled(a))) })
		c.guess(column.Description, say.F("description"), wordy)
	}
	return c, nil
}

func (c *columns) isSure(r column.Role) bool { return c.Has(r) && c.Of[r][0].Rank < column.Possible }

func isProse(cell string) bool {
	words := strings.Fields(cell)
	return len(words) > 1 && (slices.ContainsFunc(words, isWord) || design.Count(words, plain.HasDigit) < len(words)-1)
}

// explain names the columns that were guessed, and those that are left out.
func (c *columns) explain() {
	if guesses := say.Join(c.guesses, ", "); c.Header == nil {
		c.warn("no-header", 0, nil, say.F("there is no known header row; read %s; add a header row if that is wrong", guesses))
	} else if c.guesses != nil {
		c.warn("column-guessed", 0, nil, say.F("by their cells, read %s; rename any that is wrong", guesses))
	}
	if names := lo.FilterMap(lo.Range(c.width), func(i, _ int) (say.Text, bool) { return c.Name(i), c.leftOut[i] }); len(names) > 0 {
		c.note("column-skipped", 0, say.F("left out of the lines, wholly or in part: %s", say.Join(names, ", ")))
	}
}

// filled returns what a column has in the sample.
func (c *columns) filled(index int) []string {
	return slices.DeleteFunc(lo.Map(c.sample, func(r []string, _ int) string { return column.Cell(r, index) }), func(cell string) bool { return isPlaceholder(cell) || isLink(cell) })
}

// share is the part of a column's filled cells that pass a test.
func (c *columns) share(index int, test func(string) bool) float64 {
	cells := c.filled(index)
	return float64(design.Count(cells, test)) / float64(max(len(cells), 1))
}

func (c *columns) where(test func(int) bool) []int {
	return lo.Filter(lo.Range(c.width), func(i, _ int) bool { return test(i) })
}

// free returns the columns without a role of whose cells at least a share pass a test.
func (c *columns) free(least float64, test func(string) bool) []int {
	return c.where(func(i int) bool { return !c.Used(i) && c.share(i, test) >= least })
}

// open reports whether a column has at most a vague header, such as Name or Comment, which gives way to what its cells plainly are.
func (c *columns) open(i int) bool {
	return !c.Is(i, column.Refs) && !lo.SomeBy(slices.Concat(lo.Values(c.Of)...), func(col column.Column) bool {
		return col.Index == i && col.Rank == column.Sure && col.Role != column.Aside
	})
}

// guess gives a role that no header names to the first of some columns.
func (c *columns) guess(r column.Role, name say.Text, found []int) {
	if i, ok := lo.Find(found, func(i int) bool { return r == column.Refs || r == column.LCSC || !c.Is(i, column.Aside) }); ok && !c.Has(r) {
		c.give(i, r, name)
	}
}

func (c *columns) give(i int, r column.Role, name say.Text) {
	c.Take(i, lo.Without(lo.Keys(c.Of), lo.Ternary(r == column.MPN, column.Value, ""))...)
	c.Give(i, r)
	c.guesses = append(c.guesses, say.F("%s as %s", c.Name(i), name))
}

func (c *columns) guessTheRest(headed bool) {
	// A column of ones can be a sheet's number.
	c.guess(column.Quantity, say.F("quantity"), c.where(func(i int) bool {
		return !c.Used(i) && 2*c.agreement(i) > min(len(c.sample), 50) && (!headed || len(lo.Uniq(c.filled(i))) > 1)
	}))
	c.guess(column.LCSC, say.F("LCSC number"), c.free(0.7, design.IsLCSC))
	c.guess(column.Footprint, say.F("footprint"), c.where(func(i int) bool {
		packaged := c.share(i, func(cell string) bool {
			return footprintText().MatchString(cell) && !slices.ContainsFunc(strings.Fields(cell), isRating().MatchString)
		})
		return c.open(i) && lo.Ternary(c.Is(i, column.Value), packaged >= 0.5 && c.share(i, isBareMPN) == 0, packaged >= 0.5 || packaged >= 0.3 && c.share(i, isProse) < 0.4)
	}))
	// Beside a value or a description, a Comment of words is a remark.
	for n, col := range slices.Clone(c.Of[column.Value]) {
		if i := col.Index; c.Is(i, column.Notes) && c.share(i, isProse) >= 0.5 && (n > 0 || c.Has(column.Description) && 2*len(c.filled(i)) < len(c.sample)) {
			c.Take(i, column.Value)
			c.Give(i, column.Description)
		}
	}
	// Values are ratings, or part numbers with ratings among them.
	c.guess(column.Value, say.F("value"), c.where(func(i int) bool {
		rated := c.share(i, func(cell string) bool {
			return isRating().MatchString(cell) && !strings.HasSuffix(strings.Fields(cell)[0], "%")
		})
		return !c.Used(i) && (rated >= 0.3 && c.share(i, isProse) < rated+0.1 || rated >= 0.15 && rated+c.share(i, looksLikeMPN) >= 0.5)
	}))
	// A column of MPNs that is mostly empty gives way to a fuller one.
	known := lo.SumBy(c.Of[column.MPN], func(col column.Column) int { return len(c.filled(col.Index)) })
	fuller := c.where(func(i int) bool { return len(c.filled(i)) > 2*known && !c.isInHouse(i) })
	for _, test := range []func(int) bool{c.numbersThePassives, c.holdsMPNs} {
		if i, found := lo.Find(fuller, test); found {
			c.requireMPNs(i)
			c.give(i, column.MPN, say.F("MPN"))
			break
		}
	}
	c.guess(column.Value, say.F("value"), c.where(func(i int) bool { return !c.Used(i) && !headed && c.width == 2 }))
}

// holdsMPNs reports whether a column has part numbers: in many rows, plainly so in a few, or after their makers. A library's names are like footprints.
func (c *columns) holdsMPNs(i int) bool {
	many := !c.Has(column.MPN) && 3*len(c.filled(i)) >= len(c.sample) && (!c.Used(i) && c.share(i, looksLikeMPN) >= 0.55 || !c.Has(column.Refs) && c.Is(i, column.Value) && c.share(i, isBareMPN) >= 0.6)
	few := !c.Used(i) && len(c.filled(i)) > 2 && c.share(i, func(cell string) bool { return isBareMPN(cell) && letter().MatchString(cell) }) >= 0.6
	made := c.open(i) && i != c.First(column.Value) && len(c.filled(i)) > 2 && c.share(i, func(cell string) bool { return findMaker(offer{text: cell}.apart().maker) != nil }) >= 0.5
	return (many || few || made) && !c.Is(i, column.Aside) && c.share(i, func(cell string) bool { return footprintText().MatchString(cell) || strings.Contains(cell, "_") }) < 0.5
}

// isInHouse reports whether a column has a company's or a library's own numbers, which are all of one length, or a word and a serial number.
func (c *columns) isInHouse(i int) bool {
	cells := lo.Uniq(c.filled(i))
	return c.share(i, serialNumber().MatchString) > 0.6 || len(cells) > 3 && (len(cells[0]) < 13 || !c.Has(column.Manufacturer)) && len(lo.UniqBy(cells, func(cell string) int { return len(cell) })) <= 1+len(cells)/8
}

// numbersThePassives reports whether a column such as Device has a part number for each passive part, where a library has one name for many.
func (c *columns) numbersThePassives(i int) bool {
	passives := lo.Filter(c.sample, func(r []string, _ int) bool { return isPassive([]string{column.Cell(r, c.First(column.Refs))}) })
	kinds := lo.UniqMap(passives, func(r []string, _ int) string { return column.Cell(r, c.First(column.Value)) })
	numbers := lo.Filter(lo.UniqMap(passives, func(r []string, _ int) string { return column.Cell(r, i) }), func(cell string, _ int) bool { return len(cell) > 9 && isBareMPN(cell) })
	return (c.Is(i, column.Value) || c.Is(i, column.Description)) && (c.open(i) || c.Is(i, column.Notes)) && len(numbers) > 2 && 10*len(numbers) >= 7*len(kinds)
}

func (c *columns) chooseRefs() {
	found := func(i int) float64 { return c.share(i, design.StartsWithDesignator) }
	fitting := lo.Filter(c.Of[column.Refs], func(col column.Column, _ int) bool {
		i, cells := col.Index, c.filled(col.Index)
		// Any part number, and any payment, can be a "reference".
		named := col.Rank == column.Sure || col.Rank == column.Likely && (found(i) > 0.2 || found(i) > 0 && c.share(i, longNumber().MatchString) < 0.5 || c.Has(column.Footprint, column.MPN) && c.share(i, looksLikeMPN) < 0.5)
		// In a list of single parts, each has a word of its own.
		single := !c.Has(column.Quantity) && c.Has(column.Footprint) && c.First(column.Value) != i && len(lo.Uniq(strings.Fields(strings.Join(cells, " ")))) == len(c.sample) && c.share(i, isBareMPN) < 0.3
		return found(i) >= 0.5 || found(i) > 0.25 && c.share(i, canStartRefs) >= 0.5 || single || named && (len(cells) > 0 || len(c.sample) < 3 && col.Rank == column.Sure)
	})
	// Each side of a board may have its column.
	usual := lo.Filter(fitting, func(col column.Column, _ int) bool { return found(col.Index) > 0 })
	c.Of[column.Refs] = lo.Filter(usual, func(col column.Column, n int) bool { return n == 0 || col.Rank == column.Sure })
	// No two rows have the same designators, which tells them from a footprint such as C1206.
	others := c.where(func(i int) bool {
		cells := c.filled(i)
		return (len(cells) > 3 && !c.Is(i, column.Aside) && !c.Is(i, column.Value) || !c.Has(column.Refs) && 2*len(cells) >= len(c.sample)-5) && c.open(i) && found(i) >= 0.6 &&
			10*len(lo.Uniq(cells)) >= 8*len(cells) && c.share(i, design.IsLCSC) < 0.9
	})
	if rivals := lo.UniqBy(append(c.where(func(i int) bool { return i == c.First(column.Refs) }), others...), func(i int) string { return strings.Join(c.filled(i), ",") }); len(rivals) > 1 {
		c.refuse(0, say.F("%s and %s both look like designators; name each column that has this board's Designator, and quote lists such as \"R1,R2\"", c.Name(rivals[0]), c.Name(rivals[1])))
	}
	if c.guess(column.Refs, say.F("designators"), others); !c.Has(column.Refs) {
		c.Of[column.Refs] = lo.Slice(fitting, 0, 1)
	}
	c.Take(c.First(column.Refs), lo.Without(lo.Keys(c.Of), column.Refs)...)
}

func canStartRefs(cell string) bool {
	return design.StartsWithDesignator(cell) || design.CanBeDesignator(strings.TrimSpace(strings.Split(cell, ",")[0]))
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
	c.guess(column.Manufacturer, say.F("manufacturer"), c.where(func(i int) bool {
		return (c.Is(i, column.Supplier) || !c.Used(i)) && c.share(i, func(cell string) bool { return !plain.HasDigit(cell) && findMaker(cell) != nil }) >= 0.5
	}))
	if next := c.First(column.Manufacturer) + 1; next > 0 && column.Is("anyones-number", plain.Key(column.Cell(c.Header, next))) && c.share(next, isShopNumber) < 0.3 {
		c.guess(column.MPN, say.F("MPN"), []int{next})
	}
}

// chooseMPN takes a header such as Part Number only where there is no surer one, and by its cells.
func (c *columns) chooseMPN() {
	var chosen []column.Column
	for _, col := range c.Of[column.MPN] {
		other, second := lo.Find(chosen, func(other column.Column) bool { return other.Source == col.Source })
		switch {
		case col.Rank == column.Sure && (c.share(col.Index, isShopNumber) <= 0.7 || len(c.filled(col.Index)) < 5):
			chosen = append(chosen, col)
		case c.share(col.Index, isShopNumber) > 0.7, c.Has(column.Supplier) && c.share(col.Index, plain.AllDigits) > 0.7:
			c.Give(col.Index, column.SupplierPart)
		case second && !c.fillsGaps(other.Index, col.Index), c.share(col.Index, footprintText().MatchString) >= 0.5,
			c.share(col.Index, canBeMPN) < 0.5 && c.share(col.Index, looksLikeMPN) < 0.2 && design.Count(c.filled(col.Index), isBareMPN) < 2:
		default:
			c.requireMPNs(col.Index)
			if chosen = append(chosen, col); second || !c.Has(column.Manufacturer) && len(c.filled(c.First(column.SupplierPart))) == 0 {
				c.guesses = append(c.guesses, say.F("%s as %s", c.Name(col.Index), say.F("MPN")))
			}
		}
	}
	c.Of[column.MPN] = chosen
}

// requireMPNs refuses the table unless a column that its header does not call MPN can hold nothing else, but for passive parts' values.
func (c *columns) requireMPNs(i int) {
	shops := !c.Has(column.Manufacturer) && (c.Has(column.Supplier) && !c.Has(column.SupplierPart) || c.share(i, plain.AllDigits) > 0.3)
	fits := func(cell string) bool {
		return isValue(cell, []string{"R"}) || canHoldMPN(cell) && !isShopNumber(cell)
	}
	if shops || c.isInHouse(i) || c.share(i, fits) < 0.85 {
		c.refuse(0, say.F("%s may hold manufacturers' part numbers, or a shop's, or names; rename it MPN, Supplier part or Value to say which", c.Name(i)))
	}
}

func (c *columns) chooseQuantity(list []column.Column) {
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

// agreement counts the first rows whose cell in a column is the number of their designators.
func (c *columns) agreement(index int) int {
	return design.Count(c.sample[:min(len(c.sample), 50)], func(r []string) bool {
		list, err := design.ParseRefs(column.Cell(r, c.First(column.Refs)), 0)
		n := len(list.Refs)
		return err == nil && n > 0 && parseQuantity(column.Cell(r, index), n, false) == quantity{count: n, known: true}
	})
}
