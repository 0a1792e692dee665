package bom

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	maxCellCharacters = 32767

	sheetNamespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	relationTypes  = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	relationsStart = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	contentType    = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	// Styles 1 and 2 have the Text format, so that a cell stays text when someone edits it.
	stylesPart = `<styleSheet xmlns="` + sheetNamespace + `">` +
		`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>` +
		`<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>` +
		`<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
	textStyle, headerStyle = 1, 2
)

func writeWorkbook(table []Column) ([]byte, error) {
	sheet, err := sheetPart(table)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + contentType + `worksheet+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `styles+xml"/></Types>`},
		{"_rels/.rels", relationsStart + `<Relationship Id="rId1" Type="` + relationTypes + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="` + sheetNamespace + `" xmlns:r="` + relationTypes + `"><bookViews><workbookView/></bookViews><sheets><sheet name="BOM" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationsStart + `<Relationship Id="rId1" Type="` + relationTypes + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="rId2" Type="` + relationTypes + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", stylesPart},
		{"xl/worksheets/sheet1.xml", sheet},
	} {
		w, err := archive.Create(part[0])
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(w, xml.Header+part[1]); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func sheetPart(table []Column) (string, error) {
	var s strings.Builder
	s.WriteString(`<worksheet xmlns="` + sheetNamespace + `"><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`)
	for i, c := range table {
		width := utf8.RuneCountInString(c.Header)
		for _, cell := range c.Cells {
			width = max(width, utf8.RuneCountInString(cell))
		}
		if width > maxCellCharacters {
			return "", fmt.Errorf("a cell of column %q has %d characters, and Excel's limit is %d; export as CSV", c.Header, width, maxCellCharacters)
		}
		fmt.Fprintf(&s, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, min(width, 48)+3)
	}
	s.WriteString(`</cols><sheetData>`)
	for n := 1; n <= 1+len(table[0].Cells); n++ {
		fmt.Fprintf(&s, `<row r="%d">`, n)
		for i, c := range table {
			cell, style := c.Header, headerStyle
			if n > 1 {
				cell, style = c.Cells[n-2], textStyle
			}
			switch {
			case cell == "":
			case n > 1 && c.isNumber(cell):
				fmt.Fprintf(&s, `<c r="%s%d"><v>%s</v></c>`, columnLetters(i), n, cell)
			default:
				fmt.Fprintf(&s, `<c r="%s%d" s="%d" t="inlineStr"><is><t xml:space="preserve">`, columnLetters(i), n, style)
				if err := xml.EscapeText(&s, []byte(escapedCharacter().ReplaceAllString(cell, "_x005F$0"))); err != nil {
					return "", err
				}
				s.WriteString(`</t></is></c>`)
			}
		}
		s.WriteString(`</row>`)
	}
	s.WriteString(`</sheetData></worksheet>`)
	return s.String(), nil
}

func columnLetters(index int) string {
	if index < 26 {
		return string(rune('A' + index))
	}
	return columnLetters(index/26-1) + columnLetters(index%26)
}
