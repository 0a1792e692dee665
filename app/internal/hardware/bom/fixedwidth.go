package bom

import (
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

var runIn = plain.Pattern(`^\S*\pL\S* \d+$`)

// slipped reports whether a cell has run into the quantity, a list of designators into the next cell, or tabs have moved the cells.
func slipped(r row, line string, quantity int) bool {
	cutList := lo.SomeBy(lo.Range(len(r.cells)), func(i int) bool {
		return strings.HasSuffix(r.cells[i], ",") && design.StartsWithDesignator(r.cell(i+1))
	})
	tabbed := strings.Contains(line, "\t") && len(r.filled()) > 1 && !canStartRefs(r.cell(0)) && !r.hasDesignator()
	return runIn().MatchString(r.cell(quantity)) || cutList || tabbed
}

// splitFixedWidth reads columns lined up with spaces, as in EAGLE's partlist. It returns nil if it finds no header.
func splitFixedWidth(text string) ([]row, error) {
	var rows []row
	var starts []int
	number, quantity := 0, -1
	for line := range strings.Lines(text) {
		number++
		runes := []rune(strings.TrimRight(line, " \n"))
		if starts == nil {
			if number > headerSearchRows {
				break
			}
			// Prose has no aligned gaps.
			if len(runes) > 10*maxColumns || !strings.Contains(line, "  ") || headerScore(row{cells: cutColumns(runes, columnStarts(runes))}) == 0 {
				continue
			}
			starts = columnStarts(runes)
			quantity = column.Named(cutColumns(runes, starts)).First(column.Quantity)
		}
		if r := (row{number: number, cells: cutColumns(runes, starts)}); len(rows) > 0 && slipped(r, line, quantity) {
			return nil, say.Errorf("the columns of row %d do not line up with the header's; export the BOM as CSV or xlsx", number)
		} else if len(r.filled()) > 0 {
			rows = append(rows, r)
		}
		if len(rows)*len(starts) > maxCells || len(rows) > maxRows {
			return nil, errTooManyCells
		}
	}
	return rows, nil
}

// columnStarts finds where each header begins. One space may part two headers or the words of one.
func columnStarts(line []rune) []int {
	var starts []int
	for i, r := range line {
		last, word := len(starts)-1, r != ' ' && (i == 0 || line[i-1] == ' ')
		if word && (last < 0 || line[i-2] == ' ' || r != '(' && !continuesHeader(line[starts[last]:], i-starts[last])) {
			starts = append(starts, i)
		}
	}
	return starts
}

// continuesHeader reports whether text starts with a known header that reaches past offset.
func continuesHeader(text []rune, offset int) bool {
	for end := offset + 1; end <= min(len(text), 40); end++ {
		if (end == len(text) || text[end] == ' ') && column.IsName(string(text[:end])) {
			return true
		}
	}
	return false
}

func cutColumns(line []rune, starts []int) []string {
	cells := make([]string, len(starts))
	from := 0
	for i := range starts {
		to := len(line)
		if i+1 < len(starts) {
			to = min(to, starts[i+1])
			// Never cut a word: EAGLE pads by bytes, so a µ pulls the rest of its row to the left.
			for to > from && to < len(line) && line[to-1] != ' ' {
				to--
			}
		}
		cells[i] = plain.Tidy(string(line[from:to]))
		from = to
	}
	return cells
}
