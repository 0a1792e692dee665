package bom

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/samber/lo"
	"github.com/xuri/excelize/v2"

	"fanout/helpers/say"
)

// textFormat is Excel's Text, with which a cell stays text when someone edits it.
const textFormat = 49

func writeWorkbook(table []Column) ([]byte, error) {
	file := excelize.NewFile()
	defer file.Close()
	// With these fixed arguments, excelize cannot fail.
	plain := lo.Must(file.NewStyle(&excelize.Style{NumFmt: textFormat}))
	bold := lo.Must(file.NewStyle(&excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true, Family: "Calibri", Size: 11}}))
	lo.Must0(file.SetSheetName("Sheet1", "BOM"))
	sheet := lo.Must(file.NewStreamWriter("BOM"))
	err := sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
	rows := make([][]any, 1+len(table[0].Cells))
	for i, c := range table {
		width := 0
		for n, cell := range append([]string{c.Header}, c.Cells...) {
			var value any
			switch width = max(width, utf8.RuneCountInString(cell)); {
			case n == 0:
				value = excelize.Cell{StyleID: bold, Value: cell}
			case c.isNumber(cell):
				value, _ = strconv.ParseFloat(cell, 64)
			case cell != "":
				value = excelize.Cell{StyleID: plain, Value: cell}
			}
			rows[n] = append(rows[n], value)
		}
		// excelize would cut such a cell in silence.
		if width > excelize.TotalCellChars {
			return nil, say.Errorf("a cell of column %q has %d characters, and Excel's limit is %d; export as CSV", c.Header, width, excelize.TotalCellChars)
		}
		err = errors.Join(err, sheet.SetColWidth(i+1, i+1, float64(min(width, 48)+3)))
	}
	for n, row := range rows {
		err = errors.Join(err, sheet.SetRow("A"+strconv.Itoa(n+1), row))
	}
	var out bytes.Buffer
	err = errors.Join(err, sheet.Flush(), file.Write(&out))
	return out.Bytes(), err
}
