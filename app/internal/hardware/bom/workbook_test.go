package bom

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"fanout/helpers/text"

	"github.com/xuri/excelize/v2"
)

type book struct {
	*excelize.File
	t *testing.T
}

func newBook(t *testing.T) book {
	f := excelize.NewFile()
	t.Cleanup(func() { f.Close() })
	return book{f, t}
}

func (b book) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b book) fill(sheet string, rows ...[]any) {
	_, err := b.NewSheet(sheet)
	b.must(err)
	for i, row := range rows {
		b.must(b.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
	}
}

func (b book) style(cell string, style excelize.Style) {
	id, err := b.NewStyle(&style)
	b.must(err)
	b.must(b.SetCellStyle("Sheet1", cell, cell, id))
}

func (b book) bytes() []byte {
	out, err := b.WriteToBuffer()
	b.must(err)
	return out.Bytes()
}

var bookHeader = []any{"Designator", "Qty", "Value", "MPN", "Footprint", "Fitted"}

func TestWorkbookNumbersKeepTheirDigits(t *testing.T) {
	b := newBook(t)
	b.fill("Sheet1", bookHeader, []any{"L1,L2", 2.0000000000000004, 0.30000000000000004, 885012207098, 603, true}, []any{"J1", 1, "Header", 22232021, nil, false})
	padded, paddedMPN := "0000", "0000000000"
	b.style("E2", excelize.Style{CustomNumFmt: &padded})
	b.style("D3", excelize.Style{CustomNumFmt: &paddedMPN})
	got := mustRead(t, b.bytes())
	expect(t, got, "L1,L2 2/2 0.3|885012207098; J1 0/1 Header|0022232021", "")
	if got.Lines[0].Footprint != "0603" {
		t.Errorf("footprint = %q", got.Lines[0].Footprint)
	}
}

func TestWorkbookMPNThatBecameADateOrLostDigitsIsFlagged(t *testing.T) {
	b := newBook(t)
	b.fill("Sheet1", bookHeader, []any{"J1", 1, "a", 45000}, []any{"J2", 1, "b", 1.2345e18})
	b.style("D2", excelize.Style{NumFmt: 14})
	got := mustRead(t, b.bytes())
	expect(t, got, "J1 1/1 a|2023-03-15 00:00; J2 1/1 b|1.2345E+18", "mangled-mpn")
	if len(got.Findings) != 2 {
		t.Errorf("findings = %v", got.Findings)
	}
}

func TestHiddenAndUncalculatedCellsAreReported(t *testing.T) {
	b := newBook(t)
	b.fill("Sheet1", bookHeader, []any{"R1", 1, "1k", "A1"}, []any{"R2", 1, "2k", "A2"}, []any{"R3", 1, "3k"})
	b.must(b.SetRowVisible("Sheet1", 2, false))
	b.must(b.SetCellFormula("Sheet1", "D4", "D2"))
	expect(t, mustRead(t, b.bytes()), "R1 1/1 1k|A1; R2 1/1 2k|A2; R3 1/1 3k|", "cell-unreadable hidden-row")
}

func TestAStruckOutRowIsLeftOutAndAPartlyStruckOneRefused(t *testing.T) {
	b, struck := newBook(t), &excelize.Font{Strike: true}
	b.fill("Sheet1", bookHeader, []any{"R1", 1, "1k", "A1"}, []any{"R2", 1, "4k", "A4"}, []any{"R2", 1, "5k", "A5"})
	refused := func(file []byte, row string) {
		t.Helper()
		if _, err := Read(file, text.Encoding{}); err == nil || !strings.Contains(err.Error(), row+": only some of the row is struck out") {
			t.Errorf("error = %v", err)
		}
	}
	b.style("D3", excelize.Style{Font: struck})
	refused(b.bytes(), "row 3")
	b.style("A3", excelize.Style{Font: struck})
	b.style("C3", excelize.Style{Font: struck})
	expect(t, mustRead(t, b.bytes()), "R1 1/1 1k|A1; R2 1/1 5k|A5", "struck-out")
	b.must(b.SetCellRichText("Sheet1", "C2", []excelize.RichTextRun{{Text: "2k", Font: struck}, {Text: "1k", Font: &excelize.Font{Bold: true}}}))
	refused(b.bytes(), "row 2")

	const markdown = "|Ref|Qty|Value|MPN|\n|-|-|-|-|\n|R1|1|1k|AB100|\n"
	expect(t, mustRead(t, markdown+"| | | |~~AB200~~|\n"), "R1 1/1 1k|AB100", "struck-out")
	refused([]byte(markdown+"|~~SW_RESET~~|1|Button|AB300|\n"), "row 4")
}

func TestASideSheetDoesNotStandInForAnUnreadableBOM(t *testing.T) {
	b := newBook(t)
	b.fill("Sheet1", bookHeader, []any{"R1", 1, "1k", "A1"})
	b.fill("BOM", []any{"Thing", "Cost"}, []any{"Lid", 2})
	if _, err := Read(b.bytes(), text.Encoding{}); err == nil || !strings.Contains(err.Error(), `sheet "BOM"`) {
		t.Errorf("error = %v", err)
	}
	b.must(b.SetSheetVisible("BOM", false))
	expect(t, mustRead(t, b.bytes()), "R1 1/1 1k|A1", "")
}

func TestASheetIsReadUnderANameThatExcelWouldRefuse(t *testing.T) {
	b := newBook(t)
	b.fill("Sheet1", bookHeader, []any{"R1", 1, "10k", "RC0603FR-0710KL"})
	const name = "BOM: motor driver, rev C, 2026/11"
	b.WorkBook.Sheets.Sheet[0].Name = name
	got := mustRead(t, b.bytes())
	expect(t, got, "R1 1/1 10k|RC0603FR-0710KL", "")
	if !strings.Contains(got.Source.String(), name) {
		t.Errorf("read as %s", got.Source)
	}
}

func TestMergedCellsAreCountedOnce(t *testing.T) {
	b := newBook(t)
	b.fill("Sheet1", bookHeader, []any{"R1", 2, "1k", "A1"}, []any{"R2"}, []any{"U1", 1, "LDO", "B1"}, []any{nil, nil, nil, "B2"}, []any{"C1", 1, "1u", "D1"}, []any{"C2", 1, nil, "D2"})
	for _, cells := range []string{"B2:B3", "C2:C3", "D2:D3", "A4:A5", "B4:B5", "C6:C7"} {
		b.must(b.MergeCell("Sheet1", cells[:2], cells[3:]))
	}
	got := mustRead(t, b.bytes())
	expect(t, got, "R1,R2 2/2 1k|A1; U1 1/1 LDO|B1; C1 1/1 1u|D1; C2 1/1 1u|D2", "")
	if !slices.Equal(got.Lines[1].Alternates, []string{"B2"}) {
		t.Errorf("alternates = %v", got.Lines[1].Alternates)
	}
}

func TestSheetIsChosenOnlyWhenOneStandsOut(t *testing.T) {
	b := newBook(t)
	b.fill("Sheet1", []any{"Amplifier", "cover page"})
	b.fill("Rev A", bookHeader, []any{"R1", 1, "1k", "A1"})
	expect(t, mustRead(t, b.bytes()), "R1 1/1 1k|A1", "")

	b.fill("Rev B", bookHeader, []any{"R1", 1, "2k", "A2"})
	if _, err := Read(b.bytes(), text.Encoding{}); err == nil || !strings.Contains(err.Error(), `"Rev A", "Rev B"`) {
		t.Errorf("error = %v", err)
	}
	b.must(b.SetSheetVisible("Rev A", false))
	expect(t, mustRead(t, b.bytes()), "R1 1/1 2k|A2", "other-sheets")
}

func zipOf(t *testing.T, parts map[string]string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		w, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(w, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// bookOf packs one sheet's XML and the shared texts as another program might write them.
func bookOf(t *testing.T, sheet, shared string) []byte {
	const main, types = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`, "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	const links = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	return zipOf(t, map[string]string{
		"_rels/.rels":                links + `<Relationship Id="1" Type="` + types + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook ` + main + ` xmlns:r="` + types + `"><sheets><sheet name="a" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": links + `<Relationship Id="1" Type="` + types + `/worksheet" Target="/xl/worksheets/a.xml"/></Relationships>`,
		"xl/sharedStrings.xml":       `<sst ` + main + `>` + shared + `</sst>`,
		"xl/worksheets/a.xml":        sheet,
	})
}

func TestFormulaResultsAreReadAndPhoneticsAreNot(t *testing.T) {
	expect(t, mustRead(t, bookOf(t,
		`<x:worksheet><x:sheetData><x:row><x:c t="s"><x:v>0</x:v></x:c><x:c t="s"><x:v>1</x:v></x:c></x:row><x:row><x:c t="str"><x:f>"A"&amp;1</x:f><x:v>A1</x:v></x:c><x:c><x:f>2*2</x:f><x:v>4</x:v></x:c></x:row></x:sheetData></x:worksheet>`,
		`<si><t>型番</t><rPh><t>カタバン</t></rPh></si><si><r><t>数</t></r><r><t>量</t></r></si>`,
	)), " 4/4 |A1", "no-designators")
}

func TestOtherArchivesAreRefused(t *testing.T) {
	var large bytes.Buffer
	archive := zip.NewWriter(&large)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: maxUnpackedBytes + 1}); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	for want, data := range map[string][]byte{
		".ods": zipOf(t, map[string]string{"content.xml": ""}), "zip archive": zipOf(t, map[string]string{"top.gbr": ""}),
		"200 MB": large.Bytes(), "empty": newBook(t).bytes(),
	} {
		if _, err := Read(data, text.Encoding{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one about %s", err, want)
		}
	}
}
