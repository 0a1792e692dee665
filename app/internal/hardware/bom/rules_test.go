package bom

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/text"
)

func messages(b BOM) (all string) {
	for _, f := range b.Findings {
		all += fmt.Sprintf("%s %s: %s\n", f.Severity, f.Rule, f.Message)
	}
	return all
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	got := messages(mustRead(t, "Lamp rev C\nRef,Qty,Value,MPN,Shelf,Unit price,Unused\nPower stage\nQ1,1,FET,AO3400A,top,0.10\nSigned,Kim\nTotal,1\n"))
	for _, want := range []string{
		`note row-skipped: row 1: left out, as a title, a heading or a total: "Lamp rev C"`, `"Power stage"`, `"Total, 1"`,
		`"Signed, Kim"`,
		`note column-skipped: left out of the lines, wholly or in part: column "Shelf", column "Unit price"` + "\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is missing from\n%s", want, got)
		}
	}
}

func TestAHeadingSaysWhichPartsAreNotFitted(t *testing.T) {
	const parts = "Ref,Qty,Value\n\"R1,R2\",2,1k\n"
	expect(t, mustRead(t, parts+"The components below are not to be soldered: do not fit\nC4 C5\n"), "R1,R2 2/2 1k|; C4,C5 0/2 |", "dnp-assumed")
	expect(t, mustRead(t, parts+"以下元件不贴\nC4,1,1u\n"), "R1,R2 2/2 1k|; C4 0/1 1u|", "dnp-assumed")
	expect(t, mustRead(t, parts+"Do not populate\n\"R2,C4\"\n"), "R1,R2 1/2 1k|; C4 0/1 |", "dnp-assumed")
	expect(t, mustRead(t, parts+"Do not place the board in a metal case\nC4,1,1u\n"), "R1,R2 2/2 1k|; C4 1/1 1u|", "dnp-unclear")
}

func TestAColumnIsKnownByItsCellsAndTheWordsOfItsHeader(t *testing.T) {
	for _, c := range []struct{ header, rules string }{
		{"PCB Refs,Needed Qty,Nominal Value,Mrf. part#", ""},
		{"Designator 位号,数量/Qty,参数 Value,厂家型号 MPN", ""},
		{"位号,用量,参数,制造商料号", ""},
		{"标号,数量,元件名,型号", ""},
		{"Поз. обозначение,Кол.,Номинал,Manufacturer Part No. (MPN)", ""},
		{"Row,Qty,Value,MPN", "column-guessed"},
		{"Designator,How many,What,Buy this", "column-guessed"},
		{"Merkintä,Määrä,Arvo,Tyyppi", "column-guessed"},
		{"Designator,Qty,Value,Mfg", "column-guessed"},
		{"Where,Qty,Value,Reference", "column-guessed"},
	} {
		t.Run(c.header, func(t *testing.T) {
			expect(t, mustRead(t, c.header+"\n\"R1,R2\",2,10k,RC0603-10K\nC1,1,100n,GRM188R71\n"), twoLines, c.rules)
		})
	}
	expect(t, mustRead(t, "Label,Kind,Each,Part No\nU7,Op-amp,€0.40,TL072CP\nU8,Buffer,€0.20,CD4050BE\n"), "U7 1/1 |TL072CP; U8 1/1 |CD4050BE", "column-guessed")
	expect(t, mustRead(t, "Ref,Value,Part No,Vendor,Vendor Part\nU1,ADC,MCP3008-I/P,Mouser,579-MCP3008-I/P\n"), "U1 1/1 ADC|MCP3008-I/P", "")
	expect(t, mustRead(t, "Ref,Value,Code\nR1,1k,10-0001\nR2,2k,10-0002\nR3,3k,10-0003\nR4,4k,10-0004\n"), "R1 1/1 1k|; R2 1/1 2k|; R3 1/1 3k|; R4 1/1 4k|", "")
	expect(t, mustRead(t, "Ref,Qty,Value\nR1,0,1k\nR2,0,2k\nR3,0,3k\nR4,0,4k\n"), "R1 1/1 1k|; R2 1/1 2k|; R3 1/1 3k|; R4 1/1 4k|", "quantity-assumed")
	expect(t, mustRead(t, "Name,Package,Qty\nBuzzer,12mm,\nRelay,DIP,2 只\n"), " 0/0 Buzzer|;  2/2 Relay|", "no-designators quantity-unknown")
}

func TestACellThatCannotBeAnMPNIsNotOne(t *testing.T) {
	for cell, want := range map[string][2]string{
		"whatever is cheapest": {"", "not-an-mpn"}, "Any 0603 resistor": {"", "not-an-mpn"}, "custom": {"", "not-an-mpn"}, "自行购买": {"", "not-an-mpn"},
		"0,12 €": {"", "not-an-mpn"}, "1.25": {"", "not-an-mpn"}, "https://example.com/lm358": {"", "not-an-mpn"},
		"43025-0400;4:43030-0001": {"", "not-an-mpn"}, "PHR-2 + 2x SPH-002T": {"", "not-an-mpn"}, "${ORDER_CODE}": {"", "undefined-variable"},
		"6-PIN": {"", "not-an-mpn"}, "R0603-22K": {"", "not-an-mpn"}, "Virtual": {}, "34.1516": {"34.1516"}, "OLED-091(4Pin)": {"OLED-091(4Pin)"},
		"AT24C02C−SSHM–T": {"AT24C02C-SSHM-T"}, "LM358DR or equivalent": {"LM358DR"}, "LM358DR (any grade)": {"LM358DR"}, "Nexperia BC847B": {"BC847B"},
		"PMEG3020EH,115": {"PMEG3020EH,115"}, "B2B-PH-K-S (LF)(SN)": {"B2B-PH-K-S (LF)(SN)"}, "SFH 4545": {"SFH 4545"}, "3413.0115.22": {"3413.0115.22"},
		"FA-238V 12.0000MB-K3": {"FA-238V 12.0000MB-K3"}, "1N4148": {"1N4148"}, "9774030243R": {"9774030243R"}, "5000": {"5000"}, "EVQ-PUJ": {"EVQ-PUJ"},
	} {
		expect(t, mustRead(t, "Ref\tValue\tMPN\nU1\tIC\t"+cell+"\n"), "U1 1/1 IC|"+want[0], want[1])
		expect(t, fromComponents([]design.Component{{Ref: "U1", Value: "IC", MPN: cell}}), "U1 1/1 IC|"+want[0], want[1])
	}
	expect(t, mustRead(t, "Ref,Value,MPN\nC1,Ceramic 22uF 16V,22uf any make\nR1,Film 330R,330R 0603\n"), "C1 1/1 Ceramic 22uF 16V|; R1 1/1 Film 330R|", "not-an-mpn")
	expect(t, mustRead(t, "位号,名称,型号\nC1,电容,10uF\nU1,单片机,STC89C52\n"), "C1 1/1 10uF|; U1 1/1 单片机|STC89C52", "")
}

func TestSecondSourcesAreAlternatesAndAMakerKeepsItsNumber(t *testing.T) {
	for _, c := range []struct{ text, want, rules string }{
		{"Ref,Mfr,MPN,Mfr,MPN\nD1,,SS14-E3,Diodes,B140-13\n", " SS14-E3 [B140-13]", ""},
		{"Ref,MPN,Mfr,MPN,Mfr\nD1,,Vishay,B140-13,Diodes\n", "Diodes B140-13 []", ""},
		{"Ref,Manufacturer 1,Manufacturer 2,Manufacturer Part Number 1,Manufacturer Part Number 2\nD1,Vishay,Diodes,SS14-E3,B140-13\n", "Vishay SS14-E3 [B140-13]", ""},
		{"Ref,Mfr,Part Number,Mfr,Part Number\nD1,Vishay,SS14-E3,Diodes,B140-13\n", "Vishay SS14-E3 [B140-13]", ""},
		{"Ref,Mfr,MPN,MPN2\nD1,Vishay,,B140-13\n", " B140-13 []", ""},
		{"Ref,Mfr,MPN,Alt. Mfr,Alt. Mfr Part\nD1,Vishay,SS14-E3,Diodes,B140-13\n", "Vishay SS14-E3 [B140-13]", ""},
		{"Ref,Qty,Mfr,MPN\nD1,1,Vishay,SS14-E3\n,,Diodes,B140-13\n,,onsemi,MBRA140\n", "Vishay SS14-E3 [B140-13 MBRA140]", "alternate-assumed"},
		{"Ref,Qty,Value,Mfr,MPN\nD1,1,40V,Vishay,SS14-E3\nD1,1,40V,Diodes,B140-13\n", "Vishay SS14-E3 [B140-13]", "alternate-assumed"},
		{"Ref,Mfr,MPN\nD1,Vishay / Diodes,SS14-E3 / B140-13\n", "Vishay SS14-E3 [B140-13]", "alternate-assumed"},
		{"Ref,Mfr and part number\nD1,ON Semiconductor MBRA140\n", "ON Semiconductor MBRA140 []", ""},
	} {
		b := mustRead(t, c.text)
		if l := b.Lines[0]; len(b.Lines) != 1 || fmt.Sprint(l.Manufacturer, " ", l.MPN, " ", l.Alternates) != c.want || rules(b) != c.rules {
			t.Errorf("%q gives %+v\n%s", c.text, b.Lines, messages(b))
		}
	}
}

func TestAVariantsMarksAreNotAppliedToEveryBuild(t *testing.T) {
	for _, c := range []struct {
		header, cell string
		placed       int
		rules        string
	}{
		{"kicost.eco:dnp", "1", 1, "variants"}, {"DNP (Eco)", "x", 1, "variants"}, {"Fitted Pro", "no", 1, "variants"}, {"Config", "-eco", 1, "variants"},
		{"kicost:dnp", "1", 0, ""}, {"DNP (Y/N)", "Y", 0, ""}, {"Populate (yes/no)", "no", 0, ""}, {"DNP status", "x", 0, ""}, {"是否贴片", "否", 0, ""},
	} {
		b := mustRead(t, "Ref,Value,"+c.header+"\nR1,1k,"+c.cell+"\n")
		drawn := fromComponents([]design.Component{{Ref: "R1", Value: "1k", Fields: map[string]string{c.header: c.cell}}})
		if b.Placed != c.placed || rules(b) != c.rules || drawn.Placed != c.placed || rules(drawn) != c.rules {
			t.Errorf("%+v gives %d and %d\n%s", c, b.Placed, drawn.Placed, messages(b))
		}
	}
}

func TestAChineseExportIsReadInItsEncodingOrElseDoubted(t *testing.T) {
	data := encode(t, simplifiedchinese.GBK, "Designator,Value,Notes\nC1,22μF,\nR1,1kΩ,空贴\nR2,不焊,\n")
	b, err := Read(data, text.ForLanguage("zh_CN"))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, b, "C1 1/1 22μF|; R1 0/1 1kΩ|; R2 0/1 不焊|", "")
	if got := rules(mustRead(t, encode(t, simplifiedchinese.GBK, "Designator,Value\nC1,22μF\n"))); got != "encoding" {
		t.Errorf("as Windows-1252, the rules are %q", got)
	}
}

func TestLabelsOnOnePartAreNoError(t *testing.T) {
	for rows, want := range map[string]string{
		"C1,100n,,C14663\nC2,CL10B104KB8NNNC,,C14663": "warning", "U1,2x20 Header,,C50982\nU2,40 PI_PORT,,C50982": "warning",
		"F1,2A,Fuseholder_5x20,C3130\nF2,5A,Fuseholder_5x20,C3130": "warning", "D1,TX,,C72043\nD2,RX,,C72043": "warning", "D1,VIN,0603,C72043\nD2,1V8,0603,C72043": "warning", "BOOT,BOOT KEY,,C318884\nRST,RESET,,C318884": "warning",
		"D1,3V3,LED_0603,C72043\nD2,5V,LED_0603,C72043":                 "warning",
		"Q1,small signal transistor,,C2145\nQ2,NPN small signal,,C2145": "warning",
		"D1,Power red,LED_0603,C72043\nD2,Link green,LED_0603,C72043":   "error", "L1,10uH,Sealed_6x6,C2046\nL2,22uH,Sealed_6x6,C2046": "error", "D1,SS14,,C2480\nD2,SS34,,C2480": "error",
	} {
		if got := messages(mustRead(t, "Ref,Value,Footprint,LCSC\n"+rows)); !strings.HasPrefix(got, want+" shared-lcsc") {
			t.Errorf("%q gives %s", rows, got)
		}
	}
}

func TestASuppliersColumnsAreNamedUnlessTheyGiveLCSCNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"Ref,Value,P/N\nR1,10k,311-10.0KHRCT-ND\n":                    `column "P/N"`,
		"Ref,Value,Vendor,Vendor Part\nR1,1k,Farnell,9238484\n":       `column "Vendor", column "Vendor Part"`,
		"Ref,Value,Supplier Part,Mouser\nR1,1k,C21190,603-RC0603FR\n": `column "Mouser"`,
	} {
		if got := messages(mustRead(t, text)); !strings.Contains(got, "wholly or in part: "+want+"\n") {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestWhatAPartIsStaysOnItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"Ref,MPN,Job on the board\nU1,NE555P,Makes the tone\n":                      "Makes the tone",
		"元件名称,规格,数量\n蜂鸣器,12mm,2\n":                                                  "蜂鸣器",
		"Componente,Cantidad,Especificación,Costo unitario\nZumbador,2,12 mm,300\n": "Zumbador",
		"Ref,Value,Job on the board\nU1,NE555P,Makes the tone\n":                    "",
	} {
		if got := mustRead(t, text).Lines[0].Description; got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestCellsAsToolsAndPeopleWriteThem(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value,Drawn as\nC1,1u,old-lib:CAP0603\nC2,2u,old-lib:CAP0603\nU1,Timer,Timer:NE555\n"), "C1 1/1 1u|; C2 1/1 2u|; U1 1/1 Timer|", "column-guessed")
	expect(t, mustRead(t, "Designator,Qty,Value\n\"R  1, R 12\",2,1k\nIC 3,1,Timer\n"), "R1,R12 2/2 1k|; IC3 1/1 Timer|", "")
	expect(t, mustRead(t, "Ref,Value\nF1,Not used\nF2,\"not used, bridge it with wire\"\n"), "F1 0/1 Not used|; F2 1/1 not used, bridge it with wire|", "dnp-unclear")
	expect(t, mustRead(t, "Ref,MPN or house SKU,Vendor Part\nU1,NE555P,\n"), "U1 1/1 |NE555P", "column-guessed")
	expect(t, mustRead(t, "MPN,Quantity,Customer Part Number\nNE555P,1,U1\n"), "U1 1/1 |NE555P", "quantity-assumed")
	if got := mustRead(t, "Ref,Value,Größe des Teils\nR1,1k,603\nC1,1u,805\n").Lines[1].Footprint; got != "805" {
		t.Errorf("a size without its zero gives the footprint %q", got)
	}
}

func TestAMarkdownTableIsReadWithoutItsMarks(t *testing.T) {
	b := mustRead(t, "# Lamp\n\n| **Ref** | Qty | Value | MPN |\n| :--- | ---: | :-: | --- |\n"+
		"| **R1**,<br>R2 | **2** | `10k` | [RC0603-10K](https://example.com/r(1)) |\n| C1 | 1 | 100n | **[GRM188R71](c.pdf)** |\n")
	expect(t, b, twoLines, "")
	expect(t, mustRead(t, "Ref|Qty|Value\n-|-|-\nSW1|1|on\\|off\nREF**|1|logo\\_a\n"), "SW1 1/1 on/off|; REF** 1/1 logo_a|", "")
}

func TestAColumnThatGivesWayToABetterOneIsNamed(t *testing.T) {
	got := messages(mustRead(t, "Designator,Value,Name,Device\nR1,1k,1k,ERJ-3EKF1001V\nU1,,NE555,NE555\n"))
	if !strings.Contains(got, `wholly or in part: column "Device"`+"\n") {
		t.Error(got)
	}
	if got := mustRead(t, "位号,名称\nR1,10k\n").Lines[0]; got.Value != "10k" || got.Description != "" {
		t.Errorf("one column gives %+v", got)
	}
}

func TestWhatOnlyFillsACellIsNoPartNumberMakerOrPart(t *testing.T) {
	b := mustRead(t, "Ref,Mfr,MPN\nR1,any,470\nC1,-,10/22uF 16v\nY1,,Quartz 12Mhz\nBT1,Keystone,103\n")
	expect(t, b, "R1 1/1 470|; C1 1/1 |; Y1 1/1 |; BT1 1/1 |103", "not-an-mpn")
	if b.Lines[0].Manufacturer != "" || b.Lines[1].Manufacturer != "" {
		t.Errorf("the makers are in %+v", b.Lines)
	}
	expect(t, mustRead(t, "Id;Designator;Quantity;Value\n1;,,;3;\n2;R1;1;1k\n"), "R1 1/1 1k|", "")
	expect(t, mustRead(t, "Ref,Qty,Value\nR1,1,1k\nSW_KEY1..SW_KEY3,3,MX\n"), "R1 1/1 1k|; SW_KEY1,SW_KEY2,SW_KEY3 3/3 MX|", "")
}

func TestWordsSizesAndKindsAreNoPartNumbers(t *testing.T) {
	for _, cell := range []string{"8P芯片座", "LED", "2M 5W"} {
		b := mustRead(t, "位号,值,型号\nU1,IC,"+cell+"\n")
		if expect(t, b, "U1 1/1 IC|", "not-an-mpn"); b.Lines[0].Description != cell {
			t.Errorf("%s is lost from %+v", cell, b.Lines[0])
		}
	}
	expect(t, mustRead(t, "位号,型号\nH1,M2.5*6\nD1,M7\nU1,NE555P(德州仪器)\n"), "H1 1/1 M2.5*6|; D1 1/1 |M7; U1 1/1 |NE555P", "")
	expect(t, mustRead(t, "物料,型号/规格,数量\n蜂鸣器,12mm 有源,2\n"), " 2/2 12mm 有源|", "no-designators")
}

func TestTheQuantityForOneBoardComesBeforeWhatWasBought(t *testing.T) {
	for _, header := range []string{"MPN,Quantity,Quantity used per board", "型号,数量,每块电路板用量(只)"} {
		expect(t, mustRead(t, header+"\nNE555P,25,2\n"), " 2/2 |NE555P", "no-designators")
	}
}

func TestDesignatorsAreToldByMostOfTheirCells(t *testing.T) {
	expect(t, mustRead(t, "Reference,Qty\nB82-442T,2\nTL072CP,1\nNE555P,1\nCD4017BE,1\nBC547B,3\nBC557B,3\n"),
		" 2/2 |B82-442T;  1/1 |TL072CP;  1/1 |NE555P;  1/1 |CD4017BE;  3/3 |BC547B;  3/3 |BC557B", "column-guessed no-designators")
	expect(t, mustRead(t, "Part,Value\nCASE,ABS\nMIC1,Electret\nPOT1,10k\nR1,1k\nC1,1u\n"), "CASE 1/1 ABS|; MIC1 1/1 Electret|; POT1 1/1 10k|; R1 1/1 1k|; C1 1/1 1u|", "")
}

func TestPricesAreNotTakenForPositions(t *testing.T) {
	if _, err := Read([]byte("Solder,4.50,0.90\nFlux,2.25,0.45\n"), text.Encoding{}); err == nil || !strings.Contains(err.Error(), "no header was recognised") {
		t.Error(err)
	}
}

func TestTheValueIsTheCellThatSaysWhatAPartIs(t *testing.T) {
	for text, want := range map[string][2]string{
		"Ref,Value,Comment\nL1,https://example.com/coil,22uH\n":                       {"L1 1/1 22uH|"},
		"Ref,Name,Device\nR1,R0603,Thick film 1k\nC1,C0603,Ceramic 1u\n":              {"R1 1/1 Thick film 1k|; C1 1/1 Ceramic 1u|", "column-guessed"},
		"Ref,Such as\nU1,NE555P\nU2,TL072CP\nQ1,BC547B\nR1,10k\n":                     {"U1 1/1 NE555P|; U2 1/1 TL072CP|; Q1 1/1 BC547B|; R1 1/1 10k|", "column-guessed"},
		"Ref,Value,Shape\nD1,Red,L0603_RED\nD2,Blue,L0603_BLUE\nU1,Radio,RFM95_SMD\n": {"D1 1/1 Red|; D2 1/1 Blue|; U1 1/1 Radio|", "column-guessed"},
		"R1\t\t\t10k\nR2,R3\t\t22k\nC1\t\t\t1uF\n":                                    {"R1 1/1 10k|; R2,R3 2/2 22k|; C1 1/1 1uF|", "no-header"},
	} {
		expect(t, mustRead(t, text), want[0], want[1])
	}
	if got := mustRead(t, "Qty,Thing,Mouser\n2,FUSE CLIP 5MM,534-3517\n").Lines[0].Description; got != "FUSE CLIP 5MM" {
		t.Errorf("words in capitals give the description %q", got)
	}
}

func TestAMarkMayAlsoSayThatThePartIsNotBought(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value,Notes\nR1,1k,Do not fit or order\nR2,2k,\"DNP, do not buy\"\nR3,3k,不贴，不采购\n"), "R1 0/1 1k|; R2 0/1 2k|; R3 0/1 3k|", "")
	expect(t, mustRead(t, "Ref,Value,Notes\nR1,1k,DNP or order a bigger one\n"), "R1 1/1 1k|", "dnp-unclear")
}

func TestASecondSuppliersNumberIsNoAlternate(t *testing.T) {
	for header, want := range map[string]int{"Alternate Supplier,Alternate Part No": 0, "Alternate Supplier,Alternate MPN": 1, "Supplier,Alternate Part No": 1} {
		if got := mustRead(t, "Ref,MPN,"+header+"\nU1,NE555P,Farnell,3006909\n").Lines[0].Alternates; len(got) != want {
			t.Errorf("%s gives %v", header, got)
		}
	}
}

func TestAThreadIsNoMPNUnlessItIsADiode(t *testing.T) {
	expect(t, mustRead(t, "位号,数量,型号\nD1,1,M7\nH1,1,M4\n,6,M2.5\n"), "D1 1/1 |M7; H1 1/1 M4|;  6/6 M2.5|", "")
	expect(t, mustRead(t, "Qty,Maker,MPN\n2,MDD,M7\n"), " 2/2 |M7", "no-designators")
}

func TestAnOddCountIsTakenWithAWarning(t *testing.T) {
	expect(t, mustRead(t, "Ref,Qty,Value\n\"R1,R2\",5/100,1k\n"), "R1,R2 2/2 1k|", "quantity-assumed")
}

func TestThePiecesOfASetAreNoAlternates(t *testing.T) {
	expect(t, mustRead(t, "Ref,MPN,Description\nJ1,XT30U-M / XT30U-F,Plug pair\n"), "J1 1/1 |", "not-an-mpn")
	expect(t, mustRead(t, "Ref,MPN,Description\nQ1,BCM847BS or DMMT3904W,Matched pair\n"), "Q1 1/1 |BCM847BS", "alternate-assumed")
}

func TestAnEmptyValueIsLookedForElsewhere(t *testing.T) {
	expect(t, mustRead(t, "Ref,Component,Value,Comment\nU1,OPA2134,,Audio amplifier\nR1,Resistor,1k,Thin film\n"), "U1 1/1 OPA2134|; R1 1/1 1k|", "")
	expect(t, mustRead(t, "Ref,Description\nR1,470\nC1,104\n"), "R1 1/1 470|; C1 1/1 |", "")
	expect(t, mustRead(t, "Ref,Description\nC1,CAP CER 0.22UF 50V\nR1,RES 4.7K OHM 1%\nL1,Choke 30 mOhm 10uH\nU1,EEPROM 64K\n"), "C1 1/1 0.22UF|; R1 1/1 4.7K OHM|; L1 1/1 |; U1 1/1 |", "")
}

func TestDeviceHoldsMPNsIfEachValueHasItsOwn(t *testing.T) {
	const file = "Ref,Value,Device\nR1,1k,%s\nR2,2k,%s\nR3,3k,%s\n"
	expect(t, mustRead(t, fmt.Sprintf(file, "ERJ-3EKF1001V", "ERJ-3EKF2001V", "ERJ-3EKF3001V")), "R1 1/1 1k|ERJ-3EKF1001V; R2 1/1 2k|ERJ-3EKF2001V; R3 1/1 3k|ERJ-3EKF3001V", "column-guessed")
	expect(t, mustRead(t, fmt.Sprintf(file, "RESISTOR0603", "RESISTOR0603", "RESISTOR0805")), "R1 1/1 1k|; R2 1/1 2k|; R3 1/1 3k|", "")
}

func TestAnAbbreviationThatMayMeanNotFittedIsNamed(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value\nR4,n/a\n"), "R4 1/1 n/a|", "dnp-unclear")
	expect(t, mustRead(t, "Ref,Value\nJ2,Debug port(NC)\n"), "J2 1/1 Debug port(NC)|", "dnp-unclear")
}

func TestSizesAndShopNumbersAreKeptOutOfMPNs(t *testing.T) {
	expect(t, mustRead(t, "Ref,MPN\nJ1,6P\nJ2,3.5x1.3mm\nR1,47\u2126 5%\n"), "J1 1/1 |; J2 1/1 |; R1 1/1 47\u2126 5%|", "not-an-mpn")
	expect(t, mustRead(t, "Ref,Value/Part number\nU1,LM358\nR1,1k\n"), "U1 1/1 LM358|; R1 1/1 1k|", "")
	if l := mustRead(t, "Ref,MPN\nQ1,SI2302_C12345\n").Lines[0]; l.MPN != "SI2302" || l.LCSC != "C12345" {
		t.Errorf("read as %+v", l)
	}
}

func TestTypeIsADescriptionOrAFootprintByItsCells(t *testing.T) {
	for cell, want := range map[string][2]string{"Thin film": {"Thin film", ""}, "R0603": {"", "R0603"}} {
		if l := mustRead(t, "Ref,Value,Type\nR1,1k,"+cell+"\n").Lines[0]; [2]string{l.Description, l.Footprint} != want {
			t.Errorf("%s was read as %+v", cell, l)
		}
	}
}

func TestAListWithoutDesignators(t *testing.T) {
	expect(t, mustRead(t, "Part,Qty\nBSS138,2\nNE555P,1\n"), " 2/2 BSS138|BSS138;  1/1 NE555P|NE555P", "column-guessed no-designators")
	if _, err := Read([]byte("Value,Qty,,MPN,Qty\n1k,4,,NE555P,1\n"), text.Encoding{}); err == nil || !strings.Contains(err.Error(), "side by side") {
		t.Errorf("two tables side by side gave %v", err)
	}
}

func TestACellOfDesignatorsIsReadOrNamed(t *testing.T) {
	const header = "Ref,Qty,Value,Description\nR1,1,1k,Resistor\n"
	for row, want := range map[string][2]string{
		"TX / RX,2,Red,Lamp":    {"TX,RX 2/2 Red|"},
		`"+,-",2,Tact,Button`:   {"+,- 2/2 Tact|"},
		"front left,4,M3,Screw": {" 4/4 M3|", "designator-unclear"},
		"-,4,M3,Screw":          {" 4/4 M3|"},
		"\u04217,1,1u,Ceramic":  {"\u04217 1/1 1u|", "designator-unclear"},
	} {
		expect(t, mustRead(t, header+row), "R1 1/1 1k|; "+want[0], want[1])
	}
}

func TestPartNumberFillsTheGapsOfMPNUnlessItStandsBesideIt(t *testing.T) {
	const file = "Ref,MPN,Part Number\nU1,NE555P,%s\nQ1,,BC547B\n"
	expect(t, mustRead(t, fmt.Sprintf(file, "")), "U1 1/1 |NE555P; Q1 1/1 |BC547B", "column-guessed")
	expect(t, mustRead(t, fmt.Sprintf(file, "IC-00017")), "U1 1/1 |NE555P; Q1 1/1 |", "")
}

func TestAShapeIsAnMPNBesideItsMakerAndLCSCNumber(t *testing.T) {
	const header = "Ref,MPN,Maker,LCSC\n"
	expect(t, mustRead(t, header+"J1,1.25mm-6P LT,Acme,C123456"), "J1 1/1 |1.25mm-6P LT", "")
	expect(t, mustRead(t, header+"J1,PH2.0-4P 卧贴,,C123456"), "J1 1/1 |PH2.0-4P 卧贴", "")
	expect(t, mustRead(t, header+"J1,1.25mm-6P LT,,"), "J1 1/1 |", "not-an-mpn")
	expect(t, mustRead(t, header+"J1,B2B-PH + 2x SPH-002T,Acme,C123456"), "J1 1/1 |", "not-an-mpn")
	expect(t, mustRead(t, "Value,"+header+"10k,R1,10k 1% 0603,Acme,C123456"), "R1 1/1 10k|", "not-an-mpn")
	expect(t, mustRead(t, header+"J1,any 6P socket,Acme,C123456"), "J1 1/1 |", "not-an-mpn")
}

func TestAListWithColons(t *testing.T) {
	expect(t, mustRead(t, "Notes\tRef\tValue\nJ1: at the edge\tJ1\tJack\n"), "J1 1/1 Jack|", "")
	expect(t, mustRead(t, "R1, R2: 10k\nC1-C2 = 1u\nJ1: Barrel jack, 2.1 mm\n"), "R1,R2 2/2 10k|; C1,C2 2/2 1u|; J1 1/1 Barrel jack, 2.1 mm|", "no-header")
	expect(t, mustRead(t, "J1: Barrel jack\nSW1: Toggle\n"), "J1 1/1 Barrel jack|; SW1 1/1 Toggle|", "no-header")
	expect(t, mustRead(t, "U1: NE555P\nQ1: BC547B\n"), "U1 1/1 |NE555P; Q1 1/1 |BC547B", "no-header")
}
