package bom

import (
	"strings"
	"testing"

	"fanout/helpers/text"
)

func TestWhatWouldBeAGuessIsRefusedUntilMendedAsTheMessageSays(t *testing.T) {
	const (
		partOrRemark = "may be a part or a remark"
		whoseNumbers = "may hold manufacturers' part numbers"
		oneResistor  = "Ref,Qty,Value\nR1,1,1k\n"
	)
	for _, c := range []struct{ name, file, cause, from, to, mended string }{
		{"a part without a quantity", oneResistor + "Cooling\nOn the lid,,Fan 5V\n", "row 4: this " + partOrRemark, "lid,,", "lid,1,", "R1 1/1 1k|;  1/1 Fan 5V|"},
		{"a part typed into one cell", oneResistor + "2 x jumper wire\n", partOrRemark, "2 x", "# 2 x", "R1 1/1 1k|"},
		{"a row parted by spaces", oneResistor + "2  1 296-1411-5-ND  Timer  U1\n", partOrRemark, "2  1 296-1411-5-ND  Timer  U1", "U1,1,Timer", "R1 1/1 1k|; U1 1/1 Timer|"},
		{"cells that have slipped", oneResistor + "TS1187A,Acme,C318884\n", partOrRemark, "TS1187A,Acme,C318884", "S1,1,Button", "R1 1/1 1k|; S1 1/1 Button|"},
		{"another separator", "C1   22u/6,3V\nC2   1u\n", "no header was recognised", "C1   22u/6,3V\nC2   1u", "Designator\tValue\nC1\t22u/6,3V", "C1 1/1 22u/6,3V|"},
		{"a name that heads nothing", oneResistor + ",,Battery box\n", partOrRemark, ",,", ",1,", "R1 1/1 1k|;  1/1 Battery box|"},
		{"names that are not the quantity", oneResistor + "J_IN1 y J_OUT1,2,Jack\n", "not clear which designators", " y ", " ", "R1 1/1 1k|; J_IN1,J_OUT1 2/2 Jack|"},
		{"two columns of designators", "Qty,Value,Designator,On the lid\n2,1k,R1,R5\n2,2k,R2,R6\n2,3k,R3,R7\n2,4k,R4,R8\n", "both look like designators", "On the lid", "Designator", "R1,R5 2/2 1k|; R2,R6 2/2 2k|; R3,R7 2/2 3k|; R4,R8 2/2 4k|"},
		{"a count of what no known column names", "Ref,Qty,Value,Shelf\nR1,1,1k\n,2,,Knobs\n", partOrRemark, ",,Knobs", ",Knobs", "R1 1/1 1k|;  2/2 Knobs|"},
		{"a count beside a word for a total", oneResistor + ",2,UL approved fuse holder\n", partOrRemark, ",2,UL", "F1 F2,2,UL", "R1 1/1 1k|; F1,F2 2/2 UL approved fuse holder|"},
		{"a comma before the quantity", "Ref,Description,Qty,Value\nR1,Resistor, thick film,1,10k\n", "more cells than headers", ", thick", " thick", "R1 1/1 10k|"},
		{"a part number alone", oneResistor + "NE555P spare\n", partOrRemark, "NE555P spare", ",1,NE555P", "R1 1/1 1k|;  1/1 NE555P|"},
		{"a heading with its sum", "Value,Ref,Qty\nResistors,,2\n1k,R1 R2,2\n", partOrRemark, "Resistors", "# Resistors", "R1,R2 2/2 1k|"},
		{"figures below the total", oneResistor + "Total,1\n,50,Boards made\n", partOrRemark, ",50", "# ,50", "R1 1/1 1k|"},
		{"parts above the header", "U1,1,Timer\n" + oneResistor, "parts above the header in row 2", "U1,1,Timer\nRef,Qty,Value\n", "Ref,Qty,Value\nU1,1,Timer\n", "U1 1/1 Timer|; R1 1/1 1k|"},
		{"a falling range", "Ref,Value\nR2-R1,1k\n", `designators "R2-R1" lists`, "R2-R1", "R1-R2", "R1,R2 2/2 1k|"},
		{"words among designators", oneResistor + "U2 and its socket,1,Timer\n", "not clear which designators", " and its socket", "", "R1 1/1 1k|; U2 1/1 Timer|"},
		{"an unquoted list", "Ref,Value\nR1,R2,10k\n", "more cells than headers", "R1,R2", `"R1,R2"`, "R1,R2 2/2 10k|"},
		{"an unquoted description", "Description,Qty,Ref\nResistor,1,R1\nJack, mono, switched,1,J1\n", "more cells than headers", "Jack, mono, switched", `"Jack, mono, switched"`, "R1 1/1 |; J1 1/1 |"},
		{"designators in a description", "Qty,MPN,Notes\n1,NE555P,U1\n1,BC547B,Q1\n1,BC557B,Q2\n1,SS14,D1\n", `column "Notes" has designators`, "Notes", "Designator", "U1 1/1 |NE555P; Q1 1/1 |BC547B; Q2 1/1 |BC557B; D1 1/1 |SS14"},
		{"numbers of one form", "Ref,Maker,Part No\nR1,Yageo,100-0017\nC1,TDK,110-0204\nU1,TI,300-0031\nJ1,JST,520-0008\n", whoseNumbers, "Part No", "Supplier part", "R1 1/1 |; C1 1/1 |; U1 1/1 |; J1 1/1 |"},
		{"numbers beside a shop", "Ref,Part No,Supplier\nU1,NE555P-TI,TME\n", whoseNumbers, "Part No", "MPN", "U1 1/1 |NE555P-TI"},
		{"numbers among names", "Name,Model,Qty\nTimer,NE555P,1\nCase,any box,1\n", whoseNumbers, "Model", "MPN", " 1/1 Timer|NE555P;  1/1 Case|"},
		{"tabs that line up", "Qty\t\tValue\t\t\tPackage\n1\t\tNE555P\t\t\tDIP-8\n2\t\tLarge red lamp\t\t5mm\n", "lined up with runs of tabs", "\t\t\t", "\t\t", " 1/1 NE555P|;  2/2 Large red lamp|"},
		{"a few numbers among remarks", "Ref,Value,Part No\nR1,1k,in stock\nR2,2k,in stock\nR3,3k,in stock\nR4,4k,in stock\nR5,5k,in stock\nR6,6k,in stock\nR7,7k,in stock\nR8,8k,in stock\nR9,9k,in stock\nU1,Timer,NE555P\nQ1,NPN,BC547B\n", whoseNumbers, "in stock", "", "R1 1/1 1k|; R2 1/1 2k|; R3 1/1 3k|; R4 1/1 4k|; R5 1/1 5k|; R6 1/1 6k|; R7 1/1 7k|; R8 1/1 8k|; R9 1/1 9k|; U1 1/1 Timer|NE555P; Q1 1/1 NPN|BC547B"},
		{"tabs among aligned columns", "Part   Value   Package\nR1     1k      0603\nAlso needed:\n\tCase screw\tM3\n", "row 4 do not line up", "\tCase screw\tM3\n", "", "R1 1/1 1k|"},
		{"an order below the board", oneResistor + "Value,Qty,Order code\n1k,50,933-1\n", "row 4: a part of the table above is listed again", "1k,50", "Knob,2", "R1 1/1 1k|;  2/2 Knob|"},
		{"a list longer than its column", "Value  Parts   Description\n1k     R1, R2, R3 Resistor\n", "row 2 do not line up", "R1, R2, R3 ", "R1-R3   ", "R1,R2,R3 3/3 1k|"},
		{"two boards", oneResistor + "C1,1,1u\nRev B\nRef,Qty,Value\nR1,1,2k\nC1,1,1u\n", "rows 1 and 5 each start a BOM", "Rev B\nRef,Qty,Value\nR1,1,2k\nC1,1,1u\n", "", "R1 1/1 1k|; C1 1/1 1u|"},
		{"columns that slip", "Value  Package  Qty    Parts\n1k     0603     1      R1\nLamp   5mm_TALL_LENS 1 D1\n", "row 3 do not line up", "5mm_TALL_LENS 1 ", "5mm      1      ", "R1 1/1 1k|; D1 1/1 Lamp|"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := Read([]byte(c.file), text.Encoding{}); err == nil || !strings.Contains(err.Error(), c.cause) {
				t.Errorf("error = %v, want one with %q", err, c.cause)
			}
			if got := outline(mustRead(t, strings.ReplaceAll(c.file, c.from, c.to))); got != c.mended {
				t.Errorf("mended, it gives %s", got)
			}
		})
	}
}

func TestAnUnclearSheetIsNotPassedOverForALesserOne(t *testing.T) {
	b := newBook(t)
	b.fill("Sheet1", []any{"MPN", "Qty"}, []any{"NE555P", 25})
	b.fill("Board", bookHeader, []any{"R1", 1, "1k"}, []any{"R3-R2", 2, "2k"})
	if _, err := Read(b.bytes(), text.Encoding{}); err == nil || !strings.Contains(err.Error(), `sheet "Board"`) {
		t.Errorf("error = %v", err)
	}
}
