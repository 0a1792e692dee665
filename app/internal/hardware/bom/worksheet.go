package bom

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/xuri/excelize/v2"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// sheetXML is a sheet as the file has it. Asked for a cell's style or for the merged cells, excelize would load
// a full grid, which a small file can make gigabytes large. Its stream of values ends in silence where a sheet is damaged.
type sheetXML struct {
	Rows []struct {
		Number int       `xml:"r,attr"`
		Hidden bool      `xml:"hidden,attr"`
		Cells  []cellXML `xml:"c"`
	} `xml:"sheetData>row"`
	Merges []struct {
		Range string `xml:"ref,attr"`
	} `xml:"mergeCells>mergeCell"`
}

type cellXML struct {
	Name    string    `xml:"r,attr"`
	Style   int       `xml:"s,attr"`
	Kind    string    `xml:"t,attr"`
	Formula *struct{} `xml:"f"`
	Value   *string   `xml:"v"`
	Inline  richText  `xml:"is"`
}

type richText struct {
	Plain string `xml:"t"`
	Runs  []run  `xml:"r"`
}

type run struct {
	Text   string `xml:"t"`
	Strike *struct {
		On string `xml:"val,attr"`
	} `xml:"rPr>strike"`
}

// strike marks crossed-out text as Markdown does.
func strike(text string, struck bool) string { return lo.Ternary(struck, "~~"+text+"~~", text) }

var escapedRune = plain.Pattern(`_x[[:xdigit:]]{4}_`)

func (t richText) String() string {
	runs := lo.Map(t.Runs, func(r run, _ int) string {
		return strike(r.Text, r.Strike != nil && !plain.OneOf(r.Strike.On, "0", "false"))
	})
	return plain.Tidy(escapedRune().ReplaceAllStringFunc(t.Plain+strings.Join(runs, ""), func(code string) string {
		return string(rune(lo.Must(strconv.ParseInt(code[2:6], 16, 32))))
	}))
}

// cellStyle is what matters of a cell's format.
type cellStyle struct {
	// digits is the width to which a format such as 0000 pads a number.
	digits       int
	date, struck bool
}

var errMalformed = damaged(say.Errorf("a sheet is not laid out as the format requires"))

func (w *workbook) readSheet(s sheet) (rows []row, err error) {
	var form sheetXML
	if err := xml.Unmarshal(w.part(s.part), &form); err != nil {
		return nil, damaged(err)
	}
	above := 0
	for _, each := range form.Rows {
		r, left := row{number: cmp.Or(each.Number, above+1), hidden: each.Hidden}, 0
		if r.number <= above {
			return nil, errMalformed
		}
		for _, cell := range each.Cells {
			named, _, _ := excelize.CellNameToCoordinates(cell.Name)
			text, ok := w.text(cell)
			if !ok || cell.Name != "" && named <= left {
				return nil, errMalformed
			} else if left = max(named, left+1); text == "" {
				continue
			} else if err := w.setCell(&r, left-1, strike(text, w.style(cell.Style).struck)); err != nil {
				return nil, err
			}
		}
		if above = r.number; len(r.cells) > 0 {
			rows = append(rows, r)
		}
	}
	for _, merge := range form.Merges {
		err = cmp.Or(err, w.fillMerged(rows, merge.Range))
	}
	return rows, cmp.Or(err, lo.Ternary(len(rows) > maxRows, errTooManyCells, nil))
}

// text reports false for a shared text that the workbook does not have.
func (w *workbook) text(cell cellXML) (string, bool) {
	value := strings.TrimSpace(lo.FromPtr(cell.Value))
	n, err := strconv.ParseFloat(value, 64)
	switch {
	case value == "" && cell.Formula != nil && (cell.Value == nil || cell.Kind != "str"):
		return uncalculated, true
	case value == "":
		return cell.Inline.String(), true
	case cell.Kind == "s":
		return column.Cell(w.shared, int(n)), err == nil && 0 <= n && n < float64(len(w.shared))
	case cell.Kind == "b":
		return strconv.FormatBool(value == "1"), true
	case err == nil && plain.OneOf(cell.Kind, "", "n"):
		return numberText(n, w.style(cell.Style)), true
	}
	return richText{Plain: value}.String(), true
}

var formatLiteral = plain.Pattern(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

func (w *workbook) style(id int) cellStyle {
	style, known := w.styles[id]
	if known {
		return style
	} else if found, err := w.GetStyle(id); err == nil { // Some writers name styles that they then leave out.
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

// setCell counts a long text as several cells, since every cell can share it.
func (w *workbook) setCell(r *row, index int, text string) error {
	added := max(0, index+1-len(r.cells))
	if w.cells += max(added, 1) + len(text)/40; index >= maxColumns || w.cells > maxCells {
		return errTooManyCells
	}
	r.cells = append(r.cells, make([]string, added)...)
	r.cells[index] = text
	return nil
}

// fillMerged repeats a cell that is merged downwards in each row that it covers.
func (w *workbook) fillMerged(rows []row, merge string) (err error) {
	from, to, _ := strings.Cut(merge, ":")
	left, top, _ := excelize.CellNameToCoordinates(from)
	_, bottom, _ := excelize.CellNameToCoordinates(to)
	first, found := slices.BinarySearchFunc(rows, top, func(r row, n int) int { return cmp.Compare(r.number, n) })
	for i := first + 1; err == nil && found && rows[first].cell(left-1) != "" && i < len(rows) && rows[i].number <= bottom; i++ {
		err, rows[i].merged = w.setCell(&rows[i], left-1, rows[first].cell(left-1)), append(rows[i].merged, left-1)
	}
	return err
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
