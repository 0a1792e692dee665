package bom

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fanout/helpers/say"

	"github.com/xuri/excelize/v2"
)

func mustExport(t *testing.T, b BOM, options Options) []byte {
	t.Helper()
	data, err := Export(b, options)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func expectRoundTrip(t *testing.T, b BOM) {
	t.Helper()
	order := Column{Header: "Order quantity", Cells: slices.Repeat([]string{"500"}, len(b.Lines)), Numeric: true}
	for _, format := range []string{"csv", "xlsx"} {
		back := mustRead(t, mustExport(t, b, Options{Format: format, Extra: []Column{order}}))
		if len(back.Lines) != len(b.Lines) {
			t.Fatalf("%s reads back as %s", format, outline(back))
		}
		for i, want := range b.Lines {
			if want.Row = i + 2; !reflect.DeepEqual(back.Lines[i], want) {
				t.Errorf("%s reads back as\n%+v, want\n%+v", format, back.Lines[i], want)
			}
		}
	}
}

func formulaBOM() BOM {
	return newBOM([]Line{
		{Refs: []string{"R1", "R2"}, Listed: 2, Placed: 1, NotFitted: []string{"R2"}, Value: "=1+1", Footprint: "0603", Manufacturer: "@maker", MPN: "00123", LCSC: "C21190", Description: "'=a <&> _x0041_", Alternates: []string{"AB1,115", "AB2"}},
		{Refs: []string{"J1"}, Listed: 1, NotFitted: []string{"J1"}, Value: "+5V"},
		{Refs: []string{"J2"}, Listed: 1, Placed: 1, Value: "-12V"},
	}, say.Text{}, nil)
}

func TestCSVExportKeepsFormulasAsText(t *testing.T) {
	got := string(mustExport(t, formulaBOM(), Options{Format: "csv", Extra: []Column{{Header: "=Price", Cells: []string{"-0.5", "=A1", "\tx"}, Numeric: true}}}))
	want := "\ufeffDesignator,Quantity,Value,Footprint,Manufacturer,MPN,LCSC,Description,Alternates,DNP,'=Price\r\n" +
		`"R1, R2",2,'=1+1,0603,'@maker,00123,C21190,''=a <&> _x0041_,"AB1,115; AB2",R2,-0.5` + "\r\nJ1,1,'+5V,,,,,,,DNP,'=A1\r\nJ2,1,'-12V,,,,,,,,'\tx\r\n"
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	expectRoundTrip(t, formulaBOM())
}

func TestAnotherLibraryReadsOurWorkbook(t *testing.T) {
	f, err := excelize.OpenReader(bytes.NewReader(mustExport(t, formulaBOM(), Options{Format: "xlsx", Extra: []Column{{Header: "Price", Cells: []string{"0.419", "", ""}, Numeric: true}}})))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	rows, err := f.GetRows("BOM")
	want := []string{"R1, R2", "2", "=1+1", "0603", "@maker", "00123", "C21190", "'=a <&> _x0041_", "AB1,115; AB2", "R2", "0.419"}
	if err != nil || len(rows) != 4 || !slices.Equal(rows[1], want) {
		t.Fatalf("rows = %q, %v", rows, err)
	}
	for cell, text := range map[string]bool{"B2": false, "C2": true, "F2": true, "K2": false} {
		if kind, err := f.GetCellType("BOM", cell); err != nil || (kind == excelize.CellTypeInlineString) != text {
			t.Errorf("%s has type %v, %v", cell, kind, err)
		}
	}
}

func TestJLCPCBLayoutHasOnlyFittedParts(t *testing.T) {
	b := mustRead(t, "Ref;Value;Footprint;LCSC;DNP\nC1;1u;0402;;x\nR1-R4;1k;0603;C21190;R2\n")
	got := string(mustExport(t, b, Options{Format: "csv", Layout: "jlcpcb"}))
	if want := "\ufeffComment,Designator,Footprint,LCSC Part #\r\n1k,\"R1,R3,R4\",0603,C21190\r\n"; got != want {
		t.Errorf("got %q", got)
	}
	expect(t, mustRead(t, mustExport(t, b, Options{Format: "xlsx", Layout: "jlcpcb"})), "R1,R3,R4 3/3 1k|", "")
}

func TestExportRefusesWrongOptions(t *testing.T) {
	for want, options := range map[string]Options{
		"layout": {Format: "csv", Layout: "x"}, "0 cells for 3 lines": {Format: "csv", Extra: []Column{{Header: "Price"}}},
	} {
		if _, err := Export(formulaBOM(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one about %s", err, want)
		}
	}
}
