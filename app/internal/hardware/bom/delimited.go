package bom

import (
	"cmp"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// row is a row of a file that has something in it.
type row struct {
	// number is what a spreadsheet would show, from 1.
	number int
	cells  []string
	// width counts a delimited row's cells, empty ones too. Those of a workbook cannot slip by a column.
	width    int
	unclosed bool
	hidden   bool
	// merged are the columns that continue a merged cell above.
	merged []int
}

func (r row) cell(index int) string { return column.Cell(r.cells, index) }

func (r row) filled() []string { return lo.Compact(r.cells) }

func (r row) quote() string { return plain.Quote(strings.Join(r.filled(), ", ")) }

var (
	sepLine = plain.Pattern(`(?i)^"?sep=([^\n"])"?[,;\t]*\n`)
	// A list may give its parts as "R1, R2: 10k".
	colonList = plain.Pattern(`(?m)^((?:[A-Z]{1,3}\d{1,3}[, -]*)+)[:=] +([^\t\n]*)$`)
	// Excel quotes a whole row when it saves a file that it read with another separator.
	quotedRow = plain.Pattern(`(?m)^"(?:[^"\n]|"")*(?:,""|\t)(?:[^"\n]|"")*"$`)
	// These take Markdown's marks off a table's cells.
	bold, link = plain.Pattern(`\B\*\*([^*|\n]+)\*\*`), plain.Pattern(`\[([^\]|\n]*)\]\((?:[^()|\n]|\([^()|\n]*\))*\)`)
	entity     = plain.Pattern(`&([A-Za-z]{2,6}|#[1-9]\d{3,4}|#1[6-9]\d|#[2-9]\d\d);`)
	escapes    = strings.NewReplacer("`", "", `\|`, "/", `\_`, "_", `\*`, "*", "<br>", " ", "<br/>", " ", "<br />", " ")
)

// splitText cuts text into rows by the separator that gives the best header, or else the steadiest columns.
func splitText(text string) (rows []row, layout say.Text, err error) {
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	if m := sepLine().FindStringSubmatch(text); m != nil && m[1][0] < utf8.RuneSelf {
		rows, err = splitRows(text[len(m[0])-1:], m[1][0], maxRows+1)
		return rows, separatorName(m[1][0]), err
	}
	text = quotedRow().ReplaceAllStringFunc(text, func(line string) string { return strings.ReplaceAll(line[1:len(line)-1], `""`, `"`) })
	text = colonList().ReplaceAllString(text, "$1\t$2")
	best, bestHeader, bestSteady := byte(','), 0, 0
	for _, sep := range []byte("\t;|,") {
		// A separator that gives too many cells gives no rows, and loses.
		sample, _ := splitRows(text, sep, headerSearchRows)
		header := lo.Max(lo.Map(sample, func(r row, _ int) int { return headerScore(r) }))
		if steady := steadyRows(sample); header > bestHeader || header == bestHeader && steady > bestSteady {
			best, bestHeader, bestSteady = sep, header, steady
		}
	}
	if bestHeader == 0 {
		if rows, err := splitFixedWidth(text); rows != nil || err != nil {
			return rows, say.F("fixed-width columns"), err
		}
	}
	if best == '|' {
		text = entity().ReplaceAllStringFunc(link().ReplaceAllString(bold().ReplaceAllString(escapes.Replace(text), "$1"), "$1"), html.UnescapeString)
	}
	rows, err = splitRows(text, best, maxRows+1)
	if best != '\t' {
		return rows, separatorName(best), err
	}
	// Runs of tabs may only line the columns up.
	if i := findHeader(rows); i < 0 {
		tight := lo.Map(rows, func(r row, _ int) row { r.cells = r.filled(); return r })
		rows = lo.Ternary(steadyRows(tight) > steadyRows(rows), tight, rows)
	} else if len(rows[i].cells)-len(rows[i].filled()) > 2 && 10*steadyRows(rows[i:]) < 8*len(rows[i:]) {
		err = say.Errorf("the columns of row %d are lined up with runs of tabs, so cells cannot be matched to them; put one tab or comma between cells", rows[i].number)
	}
	return rows, separatorName(best), err
}

func separatorName(sep byte) say.Text {
	known := map[byte]say.Text{',': say.F("comma-separated"), ';': say.F("semicolon-separated"), '\t': say.F("tab-separated")}
	return cmp.Or(known[sep], say.F("separated by %s", plain.Quote(string(rune(sep)))))
}

// steadyRows counts the rows that have the commonest number of cells, where that is above one.
func steadyRows(rows []row) int {
	counts := lo.CountValuesBy(rows, func(r row) int { return len(r.cells) })
	delete(counts, 1)
	return lo.Max(lo.Values(counts))
}

// splitRows stands in for encoding/csv, which either refuses the bare inch marks that
// EAGLE writes or, when lazy, lets one swallow the rows that follow.
func splitRows(text string, sep byte, limit int) ([]row, error) {
	var rows []row
	total := 0
	for number := 1; text != "" && len(rows) < limit; number++ {
		r := row{number: number}
		for more := true; more; r.width++ {
			var cell string
			var closed bool
			cell, text, closed = cutCell(text, sep)
			r.unclosed = r.unclosed || !closed
			if cell = plain.Tidy(unguard(cell)); cell != "" {
				if r.width >= maxColumns {
					return nil, errTooManyCells
				}
				r.cells = append(append(r.cells, make([]string, r.width-len(r.cells))...), cell)
			}
			more = text != "" && text[0] == sep
			text = text[min(1, len(text)):]
		}
		if len(r.cells) > 0 {
			rows = append(rows, r)
		}
		if total += len(r.cells); total > maxCells || len(rows) > maxRows {
			return nil, errTooManyCells
		}
	}
	return rows, nil
}

// cutCell returns the first cell, and the rest from the separator or line end after it.
func cutCell(text string, sep byte) (cell, rest string, closed bool) {
	body, quoted := strings.CutPrefix(strings.TrimLeft(text, " "), `"`)
	if quoted {
		ends := func(i int) (string, bool) {
			rest := strings.TrimLeft(body[i+1:], " ")
			return rest, rest == "" || rest[0] == sep || rest[0] == '\n'
		}
		for i := 0; i < len(body); i++ {
			if strings.HasPrefix(body[i:], `""`) {
				i++
			} else if body[i] == '"' {
				if rest, ok := ends(i); ok {
					return strings.ReplaceAll(body[:i], `""`, `"`), rest, true
				}
				break
			}
		}
		// The quotes inside were not doubled: take the first that can end the cell. The bound keeps reading linear.
		for i := 0; i < min(len(body), 1000) && body[i] != '\n'; i++ {
			if body[i] == '"' {
				if rest, ok := ends(i); ok {
					return body[:i], rest, true
				}
			}
		}
	}
	end := 0
	for end < len(text) && text[end] != sep && text[end] != '\n' {
		end++
	}
	return text[:end], text[end:], !quoted || strings.Count(text[:end], `"`) > 1
}

// unguard undoes the two ways of making a spreadsheet keep a cell as text: '=x and ="0603".
func unguard(cell string) string {
	if strings.HasPrefix(cell, `="`) && strings.Count(cell, `"`) == 2 && strings.HasSuffix(cell, `"`) {
		return cell[2 : len(cell)-1]
	} else if rest, ok := strings.CutPrefix(cell, "'"); ok && (startsFormula(rest) || plain.AllDigits(rest)) {
		return rest
	}
	return cell
}

// startsFormula looks past apostrophes, so that a cell that really starts with one survives export.
func startsFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "'")
	return cell != "" && strings.ContainsRune("=+-@\t\r", rune(cell[0]))
}
