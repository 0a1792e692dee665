package bom

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cellStyle is what matters of a cell's format.
type cellStyle struct {
	// digits is the width to which a format such as 0000 pads a number.
	digits       int
	date, struck bool
}

var (
	escapedCharacter = pattern(`_x[0-9A-Fa-f]{4}_`)
	formatLiteral    = pattern(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
)

func (w *workbook) readStyles(part string) error {
	formats := map[string]string{}
	var struckFonts []bool
	struck := false
	return w.walk(part, func(e *element) error {
		switch {
		case e.is("numFmt") && e.parent.is("numFmts"):
			formats[e.attr("numFmtId")] = formatLiteral().ReplaceAllString(e.attr("formatCode"), "")
		case e.is("strike"):
			struck = !oneOf(e.attr("val"), "0", "false")
		case e.is("font"):
			struckFonts, struck = append(struckFonts, struck), false
		case e.is("xf") && e.parent.is("cellXfs"):
			id, _ := strconv.Atoi(e.attr("numFmtId"))
			font, _ := strconv.Atoi(e.attr("fontId"))
			code := formats[e.attr("numFmtId")]
			style := cellStyle{date: 14 <= id && id <= 17 || id == 22 || strings.ContainsAny(code, "ydYD"), struck: 0 <= font && font < len(struckFonts) && struckFonts[font]}
			if strings.Trim(code, "0") == "" {
				style.digits = min(len(code), 30)
			}
			w.styles = append(w.styles, style)
		}
		return nil
	})
}

func (w *workbook) readSheet(part string) ([]row, error) {
	var (
		rows    []row
		merges  []string
		current row
		content []byte
		formula bool
		valued  bool
	)
	column, number := -1, 0
	err := w.walk(part, func(e *element) error {
		switch {
		case e.is("v") && e.parent.is("c"), isText(e):
			content, valued = append(content, e.text...), true
		case e.is("f") && e.parent.is("c"):
			formula = true
		case e.is("c"):
			column++
			if at, _, ok := cellPosition(e.attr("r")); ok {
				column = at
			}
			var style cellStyle
			if i, err := strconv.Atoi(cmp.Or(e.attr("s"), "0")); err == nil && 0 <= i && i < len(w.styles) {
				style = w.styles[i]
			}
			text, err := w.cellValue(e.attr("t"), string(content), style)
			if formula && text == "" && (!valued || e.attr("t") != "str") {
				text = uncalculated
			}
			content, formula, valued = content[:0], false, false
			if text == "" || err != nil {
				return err
			}
			if style.struck {
				current.struck = append(current.struck, column)
			}
			return w.setCell(&current, column, text)
		case e.is("row"):
			number++
			if n, err := strconv.Atoi(e.attr("r")); err == nil && n > 0 {
				number = n
			}
			if len(current.cells) > 0 {
				current.number, current.hidden = number, oneOf(e.attr("hidden"), "1", "true")
				rows = append(rows, current)
			}
			if current, column = (row{}), -1; len(rows) > maxRows {
				return errTooManyCells
			}
		case e.is("mergeCell"):
			merges = append(merges, e.attr("ref"))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rows, w.fillMerged(rows, merges)
}

func (w *workbook) setCell(r *row, column int, text string) error {
	added := max(0, column+1-len(r.cells))
	if w.cells += added; column >= maxColumns || w.cells > maxCells {
		return errTooManyCells
	}
	r.cells = append(r.cells, make([]string, added)...)
	r.cells[column] = text
	return nil
}

// fillMerged repeats a cell that is merged downwards in each row that it covers.
func (w *workbook) fillMerged(rows []row, merges []string) error {
	for _, merge := range merges {
		from, to, _ := strings.Cut(merge, ":")
		column, top, ok := cellPosition(from)
		_, bottom, _ := cellPosition(to)
		first, found := slices.BinarySearchFunc(rows, top, func(r row, n int) int { return cmp.Compare(r.number, n) })
		if !ok || !found || rows[first].cell(column) == "" {
			continue
		}
		for i := first + 1; i < len(rows) && rows[i].number <= bottom; i++ {
			if w.merged++; w.merged > maxCells {
				return errTooManyCells
			}
			if err := w.setCell(&rows[i], column, rows[first].cell(column)); err != nil {
				return err
			}
			rows[i].merged = append(rows[i].merged, column)
		}
	}
	return nil
}

// cellPosition reads B7 as column 1 of row 7.
func cellPosition(name string) (column, number int, ok bool) {
	i := 0
	for ; i < min(len(name), 3) && 'A' <= name[i] && name[i] <= 'Z'; i++ {
		column = column*26 + int(name[i]-'A') + 1
	}
	number, err := strconv.Atoi(name[i:])
	return column - 1, number, i > 0 && err == nil
}

func (w *workbook) cellValue(kind, content string, style cellStyle) (string, error) {
	switch {
	case content == "":
		return "", nil
	case kind == "s":
		i, err := strconv.Atoi(strings.TrimSpace(content))
		if err != nil || i < 0 || i >= len(w.strings) {
			return "", damaged(fmt.Errorf("there is no shared text %s", quote(content)))
		}
		// One long text can be shared by every cell, so it counts each time that it is used.
		if w.cells += len(w.strings[i]) / 40; w.cells > maxCells {
			return "", errTooManyCells
		}
		return w.strings[i], nil
	case kind == "b":
		return strconv.FormatBool(content == "1"), nil
	case kind == "" || kind == "n":
		if n, err := strconv.ParseFloat(content, 64); err == nil {
			return numberText(n, style), nil
		}
	}
	return cellText(content), nil
}

// numberText writes a number with all its digits, whatever width the sheet shows it in.
func numberText(n float64, style cellStyle) string {
	switch {
	case style.date && 1000 < n && n < 3e6:
		return time.Date(1899, 12, 30+int(n), 0, 0, 0, 0, time.UTC).Format(time.DateOnly) + dateSuffix
	case math.Abs(n) >= 1e15:
		// Excel keeps 15 digits, so the rest are lost.
		return strconv.FormatFloat(n, 'E', -1, 64)
	case n == math.Trunc(n):
		return fmt.Sprintf("%0*.0f", style.digits, n)
	}
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
	return strconv.FormatFloat(n, 'f', -1, 64)
}

func cellText(text string) string {
	if strings.Contains(text, "_x") {
		text = escapedCharacter().ReplaceAllStringFunc(text, func(escape string) string {
			code, _ := strconv.ParseUint(escape[2:6], 16, 16)
			return string(rune(code))
		})
	}
	return tidy(text)
}
