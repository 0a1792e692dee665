package bom

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

func mustRead[T string | []byte](t *testing.T, data T) BOM {
	t.Helper()
	b, err := Read([]byte(data), text.Encoding{})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// outline writes each line as "refs placed/listed value|MPN".
func outline(b BOM) string {
	var lines []string
	for _, l := range b.Lines {
		lines = append(lines, fmt.Sprintf("%s %d/%d %s|%s", strings.Join(l.Refs, ","), l.Placed, l.Listed, l.Value, l.MPN))
	}
	return strings.Join(lines, "; ")
}

// rules lists the rules of the errors and warnings, but for missing-mpn, which most short fixtures raise.
func rules(b BOM) string {
	var found []string
	for _, f := range b.Findings {
		if f.Rule != "missing-mpn" && f.Severity != design.Note {
			found = append(found, f.Rule)
		}
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

func expect(t *testing.T, b BOM, wantOutline, wantRules string) {
	t.Helper()
	if got := outline(b); got != wantOutline {
		t.Errorf("lines\n got %s\nwant %s", got, wantOutline)
	}
	if got := rules(b); got != wantRules {
		t.Errorf("rules = %q, want %q\n%v", got, wantRules, b.Findings)
	}
}

func TestSamplesGiveTheirRecordedCounts(t *testing.T) {
	dir := "../../../../../shared/samples/electronics"
	index, err := os.Open(filepath.Join(dir, "SOURCES.tsv"))
	if err != nil {
		t.Skipf("the samples are not beside the repository: %v", err)
	}
	defer index.Close()
	r := csv.NewReader(index)
	r.Comma, r.LazyQuotes, r.FieldsPerRecord = '\t', true, -1
	records, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	records = slices.DeleteFunc(records, func(record []string) bool { return !strings.HasPrefix(record[0], "bom/") })
	if len(records) == 0 {
		t.Fatal("SOURCES.tsv names no BOM")
	}
	for _, record := range records {
		t.Run(record[0], func(t *testing.T) {
			b, err := ReadFile(filepath.Join(dir, record[0]), text.Encoding{})
			if err != nil {
				t.Fatal(err)
			}
			if got, want := fmt.Sprint(len(b.Lines), b.Listed, b.Placed), strings.Join(record[5:8], " "); got != want {
				t.Errorf("lines, listed, placed = %s, want %s", got, want)
			}
			var got, want []string
			for _, f := range b.Findings {
				if f.Severity == "error" {
					got = append(got, fmt.Sprint(f.Rule, f.Refs))
				}
			}
			if strings.Contains(record[0], "simplefocmini") {
				want = []string{"shared-mpn[R5 R1 R2 R3 R4]"}
			}
			if !slices.Equal(got, want) {
				t.Errorf("errors = %v, want %v", got, want)
			}
			expectRoundTrip(t, b)
		})
	}
}

const (
	twoLines     = "R1,R2 2/2 10k|RC0603-10K; C1 1/1 100n|GRM188R71"
	twoLinesBare = "R1,R2 2/2 10k|; C1 1/1 100n|"
	threeLines   = "R1 1/1 10k|; R2 1/1 10k|; C1 1/1 1µF|"
)

var exports = []struct{ name, text, want, rules string }{
	{"Altium", "Comment,Description,Designator,Footprint,LibRef,Quantity,Manufacturer 1,Manufacturer Part Number 1,Supplier 1,Supplier Part Number 1\n10k,Resistor,\"R1, R2\",0603,Res,2,Yageo,RC0603-10K,Digi-Key,311-10K-ND\n100n,Capacitor,C1,0603,Cap,1,Murata,GRM188R71,Mouser,81-GRM\n", twoLines, ""},
	{"Altium template", "Bill of Materials,,,\nSource Data From:,amp.PrjPcb\nVariant:,None\n\n#,Designator,Name,Quantity\n1,\"R1, R2\",10k,2\n2,C1,100n,1\n,,,3\n", twoLinesBare, ""},
	{"EAGLE CSV with bare inch marks", `"Qty";"Value";"Device";"Package";"Parts";"Description";"MF";"MPN";` + "\n" + `"2";"10k";"R-EU";"R0603";"R1, R2";"pitch 0.1"";"Yageo";"RC0603-10K";` + "\n" + `"1";"100n";"C-EU";"C0603";"C1";"0.1" wide";"";"GRM188R71";`, twoLines, ""},
	{"EAGLE by value", "Partlist exported from amp.sch at 1/2/25\n\nQty Value Device Package Parts  Description\n2   10k   R-EU   R0603   R1, R2 RESISTOR, European symbol\n1   100n  C-EU   C0603   C1     CAPACITOR, European symbol\n", twoLinesBare, ""},
	{"EAGLE partlist", "Partlist\n\nExported from amp.brd at 1/2/25\n\nAssembly variant: \n\nPart     Value    Package  Library  Position (mil)   Orientation\n\nR1       10k      R0603    rcl      (100 200)        R0\nR2       10k      R0603    rcl      (300 200)        R90\nC1       1µF     C0603    rcl      (500 200)        MR0\n", threeLines, ""},
	{"OrCAD", "Amp  Revised: Monday, May 5, 2025\nA-1          Revision: 2\n\nBill Of Materials     May 5,2025    Page1\n\nItem\tQuantity\tReference\tPart\n______________________\n\n1\t2\tR1,\t10k\n\t\tR2\n2\t1\tC1\t100n\n", twoLinesBare, ""},
	{"KiCad individual and collated", "Source:,a.sch\nComponent Count:,3\n\nIndividual Components:\n\nItem,Qty,Reference(s),Value\n,,R1,10k\n,,R2,10k\n,,C1,100n\n\nCollated Components:\n\nItem,Qty,Reference(s),Value\n1,2,\"R1, R2\",10k\n2,1,C1,100n\n", twoLinesBare, ""},
	{"KiCad by footprint", "\"Ref\",\"Qnty\",\"Value\",\"Cmp name\",\"Footprint\",\"Vendor\"\n\"R1, R2, \",\"2\",\"10k\",\"R\",\"R_0603\",\"\"\n\"C1, \",\"1\",\"100n\",\"C\",\"C_0603\",\"\"\n", twoLinesBare, ""},
	{"KiCad XSL", "Reference, Value, Footprint, Datasheet\n\"R1\", \"10k\", \"R\", \"~\"\n\"R2\", \"10k\", \"R\", \"~\"\n\"C1\", \"1µF\", \"C\", \"~\"\n", threeLines, ""},
	{"KiBot", "Row,Description,Part,References,Value,Quantity Per PCB,Build Quantity,Status,manf#\n1,Resistor,R,R1 R2,10k,2,20, ,RC0603-10K\n2,Capacitor,C,C1,100n,1,10, ,GRM188R71\n3,Capacitor,C,C2,1u,1,0, (DNF),\n\n\nProject info:\nSchematic:,amp\nStatistics:\nComponent Groups:,3\nComponent Count:,4 (4 SMD/ 0 THT)\nNumber of PCBs:,10\n", twoLines + "; C2 0/1 1u|", ""},
	{"DipTrace", "\"#\";\"RefDes\";\"Value\";\"Name\";\"Quantity\";\"Pattern\"\n\"1\";\"R1, R2\";\"10k\";\"RES\";\"2\";\"0603\"\n\"2\";\"C1\";\"100n\";\"CAP\";\"1\";\"0603\"\n\"\";\"\";\"\";\"\";\"3\";\"\"\n", twoLinesBare, ""},
	{"Digi-Key cart", "Index,Quantity,Part Number,Manufacturer Part Number,Description,Customer Reference,Unit Price\n1,2,311-10K-ND,RC0603-10K,RES,R1 R2,0.10\n2,5,490-1-ND,GRM188R71,CAP,,0.10\n,,,,,Subtotal,0.70\n", "R1,R2 2/2 |RC0603-10K;  5/5 |GRM188R71", "quantity-assumed"},
	{"Mouser cart", ",Mouser #,Mfr. #,Manufacturer,Customer #,Description,Order Qty.,Price (EUR)\n1,603-RC0603-10K,RC0603-10K,Yageo,,RES,10,\"0,419 €\"\n", " 10/10 |RC0603-10K", "no-designators"},
	{"German", "sep=;\nPos.;Menge;Bauteil;Wert;Gehäuse;Hersteller-Nr.;Preis\n1;2,00;R1,R2;10k;0603;RC0603-10K;6.817,20 kr\n2;1,00;C1;100n;0603;GRM188R71;0,419 €\nSumme;3,00;;;;;\n", twoLines, ""},
	{"French", "Repère;Qté;Désignation;Valeur;Fabricant;Référence\nR1 à R2;2;Résistance;10k;Yageo;RC0603-10K\nC1;1;Condensateur;100n;Murata;GRM188R71\n", twoLines, ""},
	{"Japanese", "部品表\nＮｏ．,部品番号,品名,定数,ﾒｰｶｰ,型番,数量,備考\n1,Ｒ１～Ｒ２,抵抗,10k,ローム,ＲＣ０６０３－１０Ｋ,２個,\n2,C1,コンデンサ,100n,村田,GRM188R71,1,\n3,C2,コンデンサ,1u,,,1,未実装\n合計,,,,,,4,\n", twoLines + "; C2 0/1 1u|", ""},
	{"Markdown", "# Parts\n\n| Ref | Value | Qty |\n|---|---|--:|\n| R1, R2 | 10k | 2 |\n| C1 | 100n | 1 |\n", twoLinesBare, ""},
	{"repeated header and ragged rows", "Ref,Qty,Value,MPN,Note\r\"R1,R2\",2,10k,RC0603-10K\rRef,Qty,Value,MPN,Note\rC1,1,100n,GRM188R71,,,,\r", twoLines, ""},
	{"sections with their own columns", "Ref,Qty,Value\nR1 R2,2,10k\n\nValue,Qty,Ref\n100n,1,C1\n", twoLinesBare, ""},
	{"title block with header words", "Part Number,A-100,Description,Amplifier\nDesignator,Value,Qty\nR1 R2,10k,2\nC1,100n,1\n", twoLinesBare, ""},
	{"one column for each side", "Item,Top Designator,Bottom Designator,Value\n1,R1,R2,10k\n2,,C1,100n\n", twoLinesBare, ""},
	{"no header", "1;2;R1,R2;10k;RC0603-10K\n2;1;C1;100n;GRM188R71\n", twoLines, "no-header"},
	{"empty MPN stays on its row", "Ref,MPN,Value\nR1,,1k\nR2,00123,2k\nR3,\"=\"\"0042\"\"\",3k\n", "R1 1/1 1k|; R2 1/1 2k|00123; R3 1/1 3k|0042", ""},
	{"distributor numbers", "Ref,Value,MPN,Mouser Part Number\nR1,1k,311-1KCT-ND,\nR2,2k,,603-RC06\n", "R1 1/1 1k|; R2 1/1 2k|", "distributor-number"},
	{"part number beside a supplier", "Ref,Value,Supplier,Part Number\nR1,1k,Farnell,9238484\n", "R1 1/1 1k|", ""},
	{"quantity for a batch", "Ref,Value,Total Qty\nR1 R2,10k,100\nC1,100n,50\n", twoLinesBare, "quantity-assumed"},
	{"unclosed quote", "Ref,Value\nR1,\"10k\nR2,\"1k\"\n", `R1 1/1 "10k|; R2 1/1 1k|`, "row-broken"},
	{"part without a quantity", "Ref,Qty,MPN,Description\nR1,1,RC1\n,,SCREW-M3,Screw\n", "R1 1/1 |RC1;  0/0 |SCREW-M3", "quantity-unknown"},
	{"two MPN columns", "Ref,MPN,Mfr Part #\nR1,,RC1\nR2,RC2,RC3\n", "R1 1/1 |RC1; R2 1/1 |RC2", "mpn-conflict"},
	{"heading over unfitted parts", "Ref,Qty,Value\nR1,1,1k\nNot fitted\nR2,1,2k\n", "R1 1/1 1k|; R2 0/1 2k|", "dnp-assumed"},
	{"legend and footnote", "Ref,Qty,Value\nDNP = do not populate\nR1,1,1k\nNote: R1 not fitted\n", "R1 1/1 1k|", "dnp-unclear"},
	{"signature block", "Ref,Qty,Value\nR1,1,1k\n\nChecked by,A. Example\n", "R1 1/1 1k|", ""},
	{"empty Reference column", "Reference,Qty,Manufacturer,Part Number\n,2,Yageo,RC0603\n", " 2/2 |RC0603", "no-designators"},
	{"variant flags", "Ref,Value,DNP (Lite),DNP (Pro)\nR1,1k,x,\n", "R1 1/1 1k|", "variants"},
	{"variant columns", "Ref,Value,Lite,Pro\nR1,1k,DNP,\nR2,2k,DNP,DNP\n", "R1 1/1 1k|; R2 0/1 2k|", "dnp-assumed dnp-unclear"},
}

func TestReadsEachKindOfExport(t *testing.T) {
	for _, c := range exports {
		t.Run(c.name, func(t *testing.T) {
			b := mustRead(t, c.text)
			expect(t, b, c.want, c.rules)
			expectRoundTrip(t, b)
		})
	}
}

func encode(t *testing.T, as encoding.Encoding, content string) []byte {
	t.Helper()
	data, err := as.NewEncoder().Bytes([]byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAFileIsUnicodeOrElseInTheLegacyEncoding(t *testing.T) {
	english, japan := text.ForLanguage("en"), text.ForLanguage("ja")
	for _, c := range []struct {
		name          string
		encoding      encoding.Encoding
		legacy        text.Encoding
		header, value string
	}{
		{"UTF-8", unicode.UTF8BOM, japan, "Ref\tValue", "1kΩ"},
		{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), english, "回路記号\t定数", "1kΩ"},
		{"UTF-16BE", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), text.Encoding{Name: "UTF-16BE", Chosen: true}, "Ref\tValue", "1kΩ"},
		{"Windows-1252 assumed", charmap.Windows1252, english, "Référence\tValeur", "10µF"},
		{"Windows-1252 assumed", charmap.Windows1252, english, "Ref\tValue", "1k ±1% A–Z"},
		{"Shift-JIS assumed", japanese.ShiftJIS, japan, "回路記号\t定数", "表"},
		{"Shift-JIS", japanese.ShiftJIS, text.Encoding{Name: "Shift-JIS", Chosen: true}, "Ref\tValue", "10μF"},
		{"GBK assumed", simplifiedchinese.GBK, text.ForLanguage("zh_CN"), "位号\t值", "10μF"},
	} {
		b, err := Read(encode(t, c.encoding, c.header+"\r\nR1\t"+c.value+"\r\n"), c.legacy)
		if err != nil {
			t.Fatal(c.name, err)
		}
		expect(t, b, "R1 1/1 "+c.value+"|", "")
		if want := c.name + ", tab-separated, header in row 1"; b.Source.String() != want || b.EncodingAssumed != strings.HasSuffix(c.name, "assumed") {
			t.Errorf("source = %q and assumed = %v, want %q", b.Source, b.EncodingAssumed, want)
		}
	}
}

func TestAWrongEncodingIsNamedWithTheFix(t *testing.T) {
	for want, data := range map[string][]byte{
		"line 2 is not Windows-1252 either; save it as UTF-8, or choose its encoding (with --encoding": encode(t, japanese.ShiftJIS, "Ref,Value\nR1,抵抗\n"),
		"choose UTF-16LE or UTF-16BE": encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "Ref,Value\nR1,1k\n"),
		"Windows-1252 was assumed":    encode(t, simplifiedchinese.GBK, "型号,数量\nLM358,2\n"),
	} {
		if _, err := Read(data, text.ForLanguage("en")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
	expect(t, mustRead(t, encode(t, japanese.ShiftJIS, "Ref,Value,Notes\nR1,1k,未実装\n")), "R1 1/1 1k|", "encoding")
}

func TestRefusalNamesTheCause(t *testing.T) {
	for _, c := range [][2]string{
		{"", "empty"}, {"\ufeff \r\n", "empty"}, {",,\n,,\n", "empty"},
		{"\x1b$)CRef,Value\nR1,1k\n", "ISO-2022"}, {"%PDF-1.7", "PDF"}, {"\xd0\xcf\x11\xe0\xa1", ".xls"}, {"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "binary"}, {"PK\x03\x04cut", "damaged"},
		{"(kicad_sch (version 1))", "KiCad design"}, {`(export (version "E"))`, "netlist"}, {"Net,Ref,Pin,Value\nGND,R1,1,1k\n", "netlist"},
		{`{"a":1}`, "JSON"}, {"<html><table>", "HTML"},
		{"Designator,Mid X,Mid Y,Layer,Rotation\nR1,1mm,2mm,Top,0\n", "pick-and-place"},
		{"Designator,Comment,Footprint,Center-X(mm),Center-Y(mm)\nR1,1k,0603,1,2\n", "pick-and-place"},
		{"### Footprint positions ###\n# Ref     Val   Package   PosX    PosY   Rot  Side\nR1        1k    R_0603    1.00    2.00   0.0  top\n", "pick-and-place"},
		{"R1,1.25,3.50,90,1k\nR2,2.25,3.50,0,2k\n", "pick-and-place"},
		{"Date,Reference,Description,Amount\n2025-01-02,INV-2201,Rent,900\n", "not a BOM"},
		{"Name,Quantity,Price\nApples,3,1.20\n", "not a BOM"},
		{"Dear team,\nplease order the boards.\n", "not a BOM"},
		{"MPN,Manufacturer\nLM358,TI\n", "no column of designators"},
		{"Ref,Qty,Value\n", "no parts"},
		{"R1,C1,1k\nR2,C2,2k\n", "both look like designators"},
		{"Ref,Value\nR1-R999999999,1k\n", "row 2: the range"},
		{"Ref,Value\n" + strings.Repeat("R1-R5000,1k\n", 101), "more than 500000"},
		{strings.Repeat("x", maxFileBytes+1), "20 MB"},
	} {
		if _, err := Read([]byte(c[0]), text.Encoding{}); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: error = %v, want one about %q", plain.Quote(c[0]), err, c[1])
		}
	}
}

func TestEveryFieldReachesJSONWithoutNulls(t *testing.T) {
	got, err := json.Marshal(mustRead(t, "\n\nRef,Value,Package,Mfr,MPN,Supplier,Supplier Part,Description\nR1,1k,0603,Yageo,RC1,LCSC,C21190,Thick film\n"))
	want := `{"lines":[{"refs":["R1"],"listed":1,"placed":1,"value":"1k","footprint":"0603","manufacturer":"Yageo","mpn":"RC1","lcsc":"C21190","description":"Thick film","notFitted":[],"alternates":[],"row":4}],` +
		`"listed":1,"placed":1,"findings":[],"source":"UTF-8, comma-separated, header in row 3"}`
	if err != nil || string(say.English(got)) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range exports {
		f.Add([]byte(c.text))
	}
	workbook, err := Export(largeBOM(2), Options{Format: "xlsx"})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(workbook)
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := Read(data, text.Encoding{})
		if err != nil {
			return
		}
		if len(b.Lines) == 0 {
			t.Error("a BOM without lines")
		}
		for _, l := range b.Lines {
			if l.Placed < 0 || l.Placed > l.Listed || l.Row < 1 || len(design.Among(l.NotFitted, l.Refs)) != len(l.NotFitted) {
				t.Errorf("inconsistent line %+v", l)
			}
		}
		if _, err := Export(b, Options{Format: "csv", Layout: "jlcpcb"}); err != nil {
			t.Error(err)
		}
	})
}

func largeBOM(lines int) BOM {
	var b BOM
	for i := range lines {
		b.Lines = append(b.Lines, Line{
			Refs: []string{fmt.Sprint("R", 3*i+1), fmt.Sprint("R", 3*i+2), fmt.Sprint("R", 3*i+3)}, Listed: 3, Placed: 3,
			Value: fmt.Sprint(i+1, "k 1%"), Footprint: "Resistor_SMD:R_0603_1608Metric", Manufacturer: "Yageo",
			MPN: fmt.Sprintf("RC0603FR-07%dKL", i+1), LCSC: fmt.Sprint("C", 20000+i), Description: "Thick film resistor, 100 mW, ±1%",
		})
	}
	return b
}

func BenchmarkRead(b *testing.B) {
	for _, format := range []string{"csv", "xlsx"} {
		data, err := Export(largeBOM(10_000), Options{Format: format})
		if err != nil {
			b.Fatal(err)
		}
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if got, err := Read(data, text.Encoding{}); err != nil || got.Placed != 30_000 {
					b.Fatal(got.Placed, err)
				}
			}
		})
	}
}
