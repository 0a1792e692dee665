package bom

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// cellForm is what excelize's stream of values does not tell of a cell.
type cellForm struct {
	column, style   int
	kind            string
	formula, valued bool
}

// cellStyle is what matters of a cell's format.
type cellStyle struct {
	// digits is the width to which a format such as 0000 pads a number.
	digits       int
	date, struck bool
}

var errMalformed = damaged(say.Errorf("a sheet is not laid out as the format requires"))

// readSheet follows excelize's stream with a look at the same XML. Asked for a cell's style or for
// the merged cells, excelize would load the sheet as a full grid, which a small file can make
// gigabytes large. Its stream also ends in silence where a sheet is damaged.
func (w *workbook) readSheet(s sheet) ([]row, error) {
	w.streamer.Sheet.Clear()
	w.streamer.Pkg.Store("xl/worksheets/sheet1.xml", w.part(s.part))
	stream, err := w.streamer.Rows("Sheet1")
	if err == nil {
		// Before the first row, this only loads the shared texts.
		_, err = stream.Columns()
	}
	if err != nil {
		return nil, damaged(err)
	}
	var (
		rows         []row
		merges       []string
		forms        []cellForm
		cell         cellForm
		number, read int
	)
	for decoder := xml.NewDecoder(bytes.NewReader(w.part(s.part))); err == nil; {
		token, failure := decoder.Token()
		if failure == io.EOF {
			return rows, w.fillMerged(rows, merges)
		} else if failure != nil {
			return nil, damaged(failure)
		}
		switch e := token.(type) {
		case xml.StartElement:
			switch e.Name.Local {
			case "row":
				number, _ = strconv.Atoi(attribute(e, "r"))
				if number, forms, cell = cmp.Or(number, read+1), forms[:0], (cellForm{}); number <= read || number > excelize.TotalRows {
					err = errMalformed
				}
			case "c":
				next := cellForm{column: cell.column + 1, kind: attribute(e, "t")}
				next.style, _ = strconv.Atoi(attribute(e, "s"))
				if name := attribute(e, "r"); name != "" {
					next.column, _, _ = excelize.CellNameToCoordinates(name)
				}
				if next.column <= cell.column || next.column > excelize.MaxColumns {
					err = errMalformed
				}
				cell = next
			case "f":
				cell.formula = true
			case "v":
				if cell.valued = true; cell.kind == "s" {
					err = w.countShared(decoder)
				}
			case "mergeCell":
				merges = append(merges, attribute(e, "ref"))
			}
		case xml.Directive:
			err = errMalformed
		case xml.EndElement:
			switch e.Name.Local {
			case "c":
				forms = append(forms, cell)
			case "row":
				for ; read < number; read++ {
					stream.Next()
				}
				rows, err = w.appendRow(rows, number, stream, forms)
			}
		}
	}
	return nil, err
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// countShared counts a shared text each time that it is used, since one long text can be shared by every cell.
func (w *workbook) countShared(decoder *xml.Decoder) error {
	token, _ := decoder.Token()
	index, filled := token.(xml.CharData)
	if !filled {
		return nil
	}
	i, err := strconv.Atoi(string(bytes.TrimSpace(index)))
	if err != nil || i < 0 || i >= len(w.streamer.SharedStrings.SI) {
		return errMalformed
	}
	if w.cells += len(w.streamer.SharedStrings.SI[i].String()) / 40; w.cells > maxCells {
		return errTooManyCells
	}
	return nil
}

// appendRow adds the stream's row, if it has anything in it.
func (w *workbook) appendRow(rows []row, number int, stream *excelize.Rows, forms []cellForm) ([]row, error) {
	values, err := stream.Columns()
	if err != nil {
		return nil, damaged(err)
	}
	r := row{number: number, hidden: stream.GetRowOpts().Hidden}
	for _, form := range forms {
		column, style := form.column-1, w.style(form.style)
		text := cellText(row{cells: values}.cell(column), form, style)
		if text == "" {
			continue
		}
		if style.struck {
			r.struck = append(r.struck, column)
		}
		if err := w.setCell(&r, column, text); err != nil {
			return nil, err
		}
	}
	if len(r.cells) == 0 {
		return rows, nil
	} else if len(rows) == maxRows {
		return nil, errTooManyCells
	}
	return append(rows, r), nil
}

var formatLiteral = plain.Pattern(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

func (w *workbook) style(id int) cellStyle {
	style, known := w.styles[id]
	if known {
		return style
	}
	// Some writers name styles that they then leave out.
	if found, err := w.GetStyle(id); err == nil {
		style.date, style.struck = 14 <= found.NumFmt && found.NumFmt <= 17 || found.NumFmt == 22, found.Font != nil && found.Font.Strike
		if found.CustomNumFmt != nil {
			code := formatLiteral().ReplaceAllString(*found.CustomNumFmt, "")
			if style.date = strings.ContainsAny(code, "ydYD"); strings.Trim(code, "0") == "" {
				style.digits = min(len(code), 30)
			}
		}
	}
	w.styles[id] = style
	return style
}

func (w *workbook) setCell(r *row, column int, text string) error {
	added := max(0, column+1-len(r.cells))
	if w.cells += max(added, 1); column >= maxColumns || w.cells > maxCells {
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
		left, top, _ := excelize.CellNameToCoordinates(from)
		_, bottom, _ := excelize.CellNameToCoordinates(to)
		first, found := slices.BinarySearchFunc(rows, top, func(r row, n int) int { return cmp.Compare(r.number, n) })
		for i := first + 1; found && rows[first].cell(left-1) != "" && i < len(rows) && rows[i].number <= bottom; i++ {
			if err := w.setCell(&rows[i], left-1, rows[first].cell(left-1)); err != nil {
				return err
			}
			rows[i].merged = append(rows[i].merged, left-1)
		}
	}
	return nil
}

func cellText(value string, form cellForm, style cellStyle) string {
	switch {
	case value == "" && form.formula && (!form.valued || form.kind != "str"):
		return uncalculated
	case value != "" && form.kind == "b":
		return strconv.FormatBool(value == "1")
	case form.kind == "" || form.kind == "n":
		if n, err := strconv.ParseFloat(value, 64); err == nil {
			return numberText(n, style)
		}
	}
	return plain.Tidy(value)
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
