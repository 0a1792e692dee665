// Package column tells what a table's columns, or a part's fields, hold by their names. It has the words for that, and for marks, by language.
package column

import (
	"cmp"
	"slices"
	"strconv"

	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// Role is what a column holds. It is also the name of its headers' list of words.
type Role string

// The roles.
const (
	Refs         Role = "designators"
	Quantity     Role = "quantity"
	Value        Role = "value"
	Footprint    Role = "footprint"
	Manufacturer Role = "manufacturer"
	MPN          Role = "mpn"
	LCSC         Role = "lcsc"
	Description  Role = "description"
	Alternates   Role = "alternates"
	DNP          Role = "dnp"
	Fitted       Role = "fitted"
	Notes        Role = "notes"
	Supplier     Role = "supplier"
	SupplierPart Role = "supplier-part"
	X            Role = "x"
	Y            Role = "y"
	Net          Role = "net"
	Aside        Role = "aside"
)

// Rank is how surely a header names its role.
type Rank int

// The ranks. Possible headers are used if there is nothing better, and if their cells bear them out.
const (
	Sure Rank = iota
	Likely
	Possible
)

// Column is one of a table's, in one role.
type Column struct {
	Index int
	Role  Role
	Rank  Rank
	// Source numbers, from 1, the columns that go together: a maker and its part number.
	Source int
	// Variant is the one build for which a DNP or Fitted column holds.
	Variant string
}

// Set says where a table keeps what. Each role's columns are in order of preference.
type Set struct {
	Header []string
	Of     map[Role][]Column
}

// Named returns the columns that a header row names.
func Named(header []string) *Set {
	c := &Set{Header: header, Of: map[Role][]Column{}}
	repeats := map[string]int{}
	for i, cell := range header {
		_, digits := cutNumber(key(cell))
		number, _ := strconv.Atoi(digits)
		spelt, _ := cutNumber(plain.Key(cell))
		repeats[spelt]++
		for _, col := range meanings(cell) {
			col.Index, col.Source = i, max(number, repeats[spelt])
			if col.Role == Alternates && isOtherShops(Cell(header, i-1), cell) {
				col.Role = SupplierPart
			}
			if makers := c.Of[Manufacturer]; number == 0 && len(makers) > 0 && makers[len(makers)-1].Index == i-1 {
				col.Source = max(col.Source, makers[len(makers)-1].Source)
			}
			c.Of[col.Role] = append(c.Of[col.Role], col)
		}
	}
	for _, list := range c.Of {
		slices.SortStableFunc(list, func(a, b Column) int { return cmp.Compare(a.Rank, b.Rank) })
	}
	return c
}

// Has reports whether there is a column for any of the roles.
func (c *Set) Has(roles ...Role) bool {
	return slices.ContainsFunc(roles, func(r Role) bool { return len(c.Of[r]) > 0 })
}

// First returns the index of a role's best column, or -1.
func (c *Set) First(r Role) int {
	if !c.Has(r) {
		return -1
	}
	return c.Of[r][0].Index
}

// Give gives a column a role for the sake of its cells.
func (c *Set) Give(index int, r Role) {
	c.Of[r] = append(c.Of[r], Column{Index: index, Role: r, Rank: Possible, Source: 1})
}

// Take takes roles away from a column.
func (c *Set) Take(index int, roles ...Role) {
	for _, r := range roles {
		c.Of[r] = slices.DeleteFunc(c.Of[r], func(col Column) bool { return col.Index == index })
	}
}

// Is reports whether a column has a role.
func (c *Set) Is(index int, r Role) bool {
	return slices.ContainsFunc(c.Of[r], func(col Column) bool { return col.Index == index })
}

// Used reports whether a column has a role for which it is read.
func (c *Set) Used(index int) bool {
	for r := range c.Of {
		if r != Aside && r != X && r != Y && r != Net && c.Is(index, r) {
			return true
		}
	}
	return false
}

// Name names a column for a message.
func (c *Set) Name(index int) say.Text {
	if header := Cell(c.Header, index); header != "" {
		return say.F("column %s", plain.Quote(header))
	}
	return say.F("column %d", index+1)
}

// Cell returns a row's cell, or "" if it has none there.
func Cell(row []string, index int) string {
	if index < 0 || index >= len(row) {
		return ""
	}
	return row[index]
}
