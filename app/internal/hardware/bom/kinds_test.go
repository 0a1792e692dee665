package bom

import (
	"strings"
	"testing"
)

func TestASignNamesAPartInAListWithoutQuantities(t *testing.T) {
	expect(t, mustRead(t, "Part,Value,Package\n+,Pad,1X01\n-,Pad,1X01\nR1,1k,0603\n"), "+ 1/1 Pad|; - 1/1 Pad|; R1 1/1 1k|", "")
	expect(t, mustRead(t, "Part,Value,Qty\n--,Knob,1\nR1,1k,1\nR2,-,1\n"), " 1/1 Knob|; R1 1/1 1k|; R2 1/1 |", "")
}

func TestALibrarysOwnNumbersAreNoMPNs(t *testing.T) {
	const parts = "R1 1/1 1k|; R2 1/1 2k|; C1 1/1 1u|"
	expect(t, mustRead(t, "Designator,Comment,LibRef\nR1,1k,CMP-2001-00417-1\nR2,2k,CMP-77ab01c3d2e4f5a6-2\nC1,1u,CMP-310442-3\n"), parts, "")
	expect(t, mustRead(t, "Part,Value,STOCK_ID\nR1,1k,RES-00172\nR2,2k,RES-00311\nC1,1u,CAP-10044\n"), parts, "")
	expect(t, mustRead(t, "Ref,Value,MPN\nR1,1k,CMP-2001-00417-1\nU1,IMU,MPU-60500\n"), "R1 1/1 1k|; U1 1/1 IMU|MPU-60500", "not-an-mpn")
}

func TestAVendorThatIsAMakerHasItsOwnNumbers(t *testing.T) {
	b := mustRead(t, "Ref,Value,Vendor,Vendor P/N\nU1,Timer,Texas Instruments,NE555P\nJ1,Plug,Molex,22-23-2021\n")
	if expect(t, b, "U1 1/1 Timer|NE555P; J1 1/1 Plug|22-23-2021", "column-guessed"); b.Lines[1].Manufacturer != "Molex" {
		t.Errorf("read as %+v", b.Lines[1])
	}
	expect(t, mustRead(t, "Ref,Value,Vendor,Vendor P/N\nU1,Timer,Rapid,82-0336A\n"), "U1 1/1 Timer|", "")
	expect(t, mustRead(t, "Ref,Value,Maker,SKU\nU1,Timer,TI,296-1411-5-ND\n"), "U1 1/1 Timer|", "")
	expect(t, mustRead(t, "Ref,MPN\nTP1,Keystone 5001\n"), "TP1 1/1 |5001", "")
}

func TestACommentOfWordsIsNoValue(t *testing.T) {
	b := mustRead(t, "Ref,Value,Comment\nR1,1k,thick film\nU1,,dual comparator\nJ1,Header,No Populate\n")
	if expect(t, b, "R1 1/1 1k|; U1 1/1 |; J1 0/1 Header|", ""); b.Lines[1].Description != "dual comparator" {
		t.Errorf("read as %+v", b.Lines[1])
	}
}

func TestPartNumbersMayShareTheirColumnWithValues(t *testing.T) {
	expect(t, mustRead(t, "Ref,Part number\nU1,NE555P\nQ1,BC547B\nR1,2M\nR2,0\n"), "U1 1/1 |NE555P; Q1 1/1 |BC547B; R1 1/1 2M|; R2 1/1 0|", "column-guessed")
}

func TestShortValuesAreFoundInDescriptions(t *testing.T) {
	expect(t, mustRead(t, "Ref,Description\nC1,CAP 0402 4u7 10V\nR1,330R 0603\nR2,R 680 Resistor\nR3,Array 4 way\nL1,Bead 600R\n"),
		"C1 1/1 4u7|; R1 1/1 330R|; R2 1/1 680|; R3 1/1 |; L1 1/1 |", "")
}

func TestAShopsNumberDescribesALineThatHasNothingElse(t *testing.T) {
	b := mustRead(t, "Ref,Value,Mouser\nU1,,595-NE555P\nR1,1k,603-RC0603FR\n")
	if b.Lines[0].Description != "595-NE555P" || b.Lines[1].Description != "" {
		t.Errorf("read as %+v", b.Lines)
	}
}

func TestRowsAsSpreadsheetsAndPeopleLeaveThem(t *testing.T) {
	expect(t, mustRead(t, "Value,Ref,MPN\n\"10k,\"\"R1, R2\"\",RC0603-10K\"\n100n,C1,GRM188R71\n"), twoLines, "")
	expect(t, mustRead(t, "Part,Value\n* R1,10k\n* R2,10k\nC1,1µF\n"), threeLines, "")
	expect(t, mustRead(t, "Ref,Value\nR1,10k,pull-up\nR2,10k,pull-down\nC1,1µF,bulk\n"), threeLines, "row-broken")
	expect(t, mustRead(t, "MPN,Description,Qty,10,100\nColumn1,Column2,Column3,Column4,Column5\nNE555P,Timer,2,0.4,0.3\n"), " 2/2 |NE555P", "no-designators")
}

func TestAHeaderMayHaveAWordLikeADesignator(t *testing.T) {
	expect(t, mustRead(t, "Refs,Qty,Value,Tolerance,MPN,Footprint,S1N\nR1 R2,2,10k,1%,RC0603-10K,0603,Shop\nC1,1,100n,5%,GRM188R71,0603,Shop\n"), twoLines, "")
}

func TestUnusualDesignatorsAreReadUnderAWeakHeader(t *testing.T) {
	expect(t, mustRead(t, "Part,Value,Package\n2.R1,1k,0603\n2.C1,1u,0603\n"), "2.R1 1/1 1k|; 2.C1 1/1 1u|", "")
	expect(t, mustRead(t, "Component,Qty,MPN\nU1,1,NE555P\n\"PU0,PU1\",2,RC0603-10K\nOK_LED1,1,LTL-4231\n"), "U1 1/1 |NE555P; PU0,PU1 2/2 |RC0603-10K; OK_LED1 1/1 |LTL-4231", "")
	expect(t, mustRead(t, "Part Value  Package\nR1   1k     0603\n"), "R1 1/1 1k|", "")
	expect(t, mustRead(t, "Ref,Qty,Value\nR1 -- R3,3,1k\nC_IN1/C_IN2,2,1u\nNA,1,Case\n"), "R1,R2,R3 3/3 1k|; C_IN1,C_IN2 2/2 1u|;  1/1 Case|", "")
}

func TestFiguresBelowTheTotalAreNoParts(t *testing.T) {
	expect(t, mustRead(t, "Ref,Footprint,Qty\nR1,0603,1\n,Total,1\n,Shipping,40\nR2,0603,1\n"), "R1 1/1 |; R2 1/1 |", "")
}

func TestNAIsNoMarkOnAPartThatNeedsNoValue(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value\nJ1,NA\nR1,NA\n"), "J1 1/1 NA|; R1 0/1 NA|", "dnp-assumed dnp-unclear")
	expect(t, mustRead(t, "Ref,Value,Name\nU1,N/A,NE555P\n"), "U1 1/1 NE555P|", "")
}

func TestADescriptionStandsInForTheValue(t *testing.T) {
	expect(t, mustRead(t, "Ref,Description\nC1,Ceramic N.C. 0603\nK1,Relay N.C. 5V\n"), "C1 0/1 |; K1 1/1 |", "dnp-assumed dnp-unclear")
	expect(t, mustRead(t, "Ref,LibRef,Description\nC1,Capacitor,CAP 22UF 10V\n"), "C1 1/1 22UF|", "")
	if got := mustRead(t, "Thing,Needed,Mouser\nKnob,2,450-1755\n").Lines[0].Description; got != "Knob" {
		t.Errorf("the description is %q", got)
	}
}

func TestAnMPNIsReadAsItWasMeant(t *testing.T) {
	expect(t, mustRead(t, "Ref,MPN\nU1,?NE555P?\nR1,680 1/8W\n"), "U1 1/1 |NE555P; R1 1/1 680 1/8W|", "not-an-mpn")
	expect(t, mustRead(t, "Ref,Value,LCSC\nU1,Timer,NE555P\n"), "U1 1/1 Timer|NE555P", "")
	expect(t, mustRead(t, "Ref,Value,Key\nR1,1k,R_R0603_1k\nU1,NE555,NE555_SO8_A\n"), "R1 1/1 1k|; U1 1/1 NE555|", "")
	expect(t, mustRead(t, "\"Ref\tValue\"\n\"R1\t1k, 1%\"\n"), "R1 1/1 1k, 1%|", "")
}

func TestALibrarysNameIsNoValueOfAPassivePart(t *testing.T) {
	expect(t, mustRead(t, "Part,Value,Device\nR1,,R-EU_0207/10\nJ1,,PINHD-1X2\nC1,1u,C-EU\n"), "R1 1/1 |; J1 1/1 PINHD-1X2|; C1 1/1 1u|", "")
}

func TestColumnsThatOnlySeemToHaveARole(t *testing.T) {
	b := mustRead(t, "Ref,Value,Name,,Timer alternatives\nC1,1u,1608,,TLC555CP\nR1,1k,1005,,ICM7555\n")
	if l := b.Lines[0]; l.Footprint != "1608" || len(l.Alternates) > 0 {
		t.Errorf("read as %+v", l)
	}
	if l := mustRead(t, "Stage,Thing,Ref,Mouser\nInput stage,Ceramic 1uF,C1,81-GRM188\nInput stage,Film 1k,R1,603-RC0603\n").Lines[0]; l.Description != "Ceramic 1uF" {
		t.Errorf("read as %+v", l)
	}
	expect(t, mustRead(t, "Ref,Value\nPSU-IRM3-5,Supply\nR1,1k\n"), "PSU-IRM3-5 1/1 Supply|; R1 1/1 1k|", "")
}

func TestAMakerIsFoundWhereverItStandsWithItsNumber(t *testing.T) {
	for _, file := range []string{"Ref,Mfr,MPN,Mfr,MPN\nU1,,NE555P,TI,NE555P\n", "Ref,MANUFACTURER_NAME,MPN,MFR_NAME\nU1,,NE555P,TI\nU2,ST,L7805CV,\n"} {
		if l := mustRead(t, file).Lines[0]; l.Manufacturer != "TI" || len(l.Alternates) > 0 {
			t.Errorf("%q gives %+v", file, l)
		}
	}
}

func TestFootprintsAndFillersAreNoPartNumbers(t *testing.T) {
	b := mustRead(t, "Symbol,Reference,Value\nR1,R_0805_2012Metric,1k\nC1,C_0603_1608Metric,1u\nR2,-- gemischte Werte --,2k\n")
	if expect(t, b, "R1 1/1 1k|; C1 1/1 1u|; R2 1/1 2k|", "column-guessed"); b.Lines[0].Footprint != "R_0805_2012Metric" || b.Lines[2].Footprint != "" {
		t.Errorf("read as %+v", b.Lines)
	}
	expect(t, mustRead(t, "Ref,Maker,MPN\nS1,ABC,ABC 210-00777\n"), "S1 1/1 |ABC 210-00777", "")
}

func TestHeadersThatMislead(t *testing.T) {
	expect(t, mustRead(t, "Part Number,Mfr Part Number,Description / Value\n\"R1, R2\",RC0603-10K,10k\nC1,GRM188R71,100n\n"), twoLines, "column-guessed")
	expect(t, mustRead(t, "Component,Qty\nNE555P,1\nCase,1\nKnob,2\n"), " 1/1 NE555P|;  1/1 Case|;  2/2 Knob|", "no-designators")
	expect(t, mustRead(t, "Ref,Value,MPN\nC1,2200pF,222M 400V\n"), "C1 1/1 2200pF|", "not-an-mpn")
	if got := messages(mustRead(t, "Ref,Mfr,MPN,Mfr 2,MPN 2\nU1,TI,NE555P,ST,NE555N\n")); !strings.Contains(got, `column "Mfr 2"`) {
		t.Errorf("the alternate's maker is not named in\n%s", got)
	}
}

func TestNamesWithSpacesOrBracketsAreDesignatorsIfTheQuantityCountsThem(t *testing.T) {
	expect(t, mustRead(t, "Ref;Qty;Value\nLine in, Line out;2;RCA\nP1(L)1,P2(R)1;2;Pad\nBOLTS;8;Bolt\n"), "Line in,Line out 2/2 RCA|; P1(L)1,P2(R)1 2/2 Pad|;  8/8 Bolt|", "")
}

func TestAMarkAfterTheLastDesignatorIsDoubted(t *testing.T) {
	expect(t, mustRead(t, "Ref;Value\nR1, R2 - DNS;1k\nR3 - DNS;2k\n"), "R1,R2 1/2 1k|; R3 0/1 2k|", "dnp-unclear")
	expect(t, mustRead(t, "Ref;Qty;Value\nR1, R2 DNP;two;1k\n"), "R1,R2 1/2 1k|", "dnp-unclear quantity-assumed")
}

func TestAMarkInASecondColumnOfValuesCounts(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value,Shown value\nR1,R_0603,DNP\n"), "R1 0/1 R_0603|", "")
}

func TestAnLCSCNumberIsKeptWhoeverIsNamedAsSupplier(t *testing.T) {
	for _, file := range []string{"Ref,Value,Supplier,Supplier Part\nR1,1k,Farnell,C21190\n", "Ref,Value,LCSC code or link\nR1,1k,C21190\nJ1,Jack,https://example.com/j\n"} {
		if got := mustRead(t, file).Lines[0].LCSC; got != "C21190" {
			t.Errorf("%q gives %q", file, got)
		}
	}
}

func TestAColumnThatSaysNoToEveryPartIsAChecklist(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value,Placed\nR1,10k,no\nR2,10k,no\nC1,1µF,no\n"), threeLines, "dnp-unclear")
}

func TestAColumnOfNamesHoldsMPNsIfEachPassivePartHasItsOwn(t *testing.T) {
	expect(t, mustRead(t, "Ref,Description,Part\nR1,1k,ERJ-3EKF1001V\nR2,2k,ERJ-3EKF2001V\nC1,1uF,CL10A105KB8NNNC\nJ1,Plug,HDR_1*2\n"),
		"R1 1/1 1k|ERJ-3EKF1001V; R2 1/1 2k|ERJ-3EKF2001V; C1 1/1 1uF|CL10A105KB8NNNC; J1 1/1 HDR_1*2|", "column-guessed")
}

func TestAValueStaysThoughItIsTheMPN(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value,MPN,Description\nL1,SRN6045-100M,SRN6045-100M,Inductor 10uH\n"), "L1 1/1 SRN6045-100M|SRN6045-100M", "")
}

func TestShopsNumbersAndWordsAreLeftOutOfMPNs(t *testing.T) {
	expect(t, mustRead(t, "Ref,MPN\nU1,595-NE555P\n"), "U1 1/1 |", "distributor-number")
	expect(t, mustRead(t, "Ref,MPN,Maker,LCSC\nJ1,1*6P Straight socket,Acme,C123456\n"), "J1 1/1 |", "not-an-mpn")
	expect(t, mustRead(t, "Part,MPN,Qty\nResistor,470,3\nCable,261,1\n"), " 3/3 470|;  1/1 Cable|261", "no-designators")
}

func TestWithoutQuantitiesARowThatIsNamedIsOnePart(t *testing.T) {
	expect(t, mustRead(t, "Designator,Value\nC Bulk,1mF\n--,Knob\nR1,1k\n"), "C Bulk 1/1 1mF|;  1/1 Knob|; R1 1/1 1k|", "")
}

func TestAHeaderMayEndInAColumnWithoutAName(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value,\nR1,10k,pull-up\nR2,10k,pull-down\nC1,1µF,bulk\n"), threeLines, "")
}

func TestOrdinaryTablesAreNotTakenForUnclearOnes(t *testing.T) {
	for file, want := range map[string]string{
		"Ref,Qty,Value\nR1,1,1k\n,4,M3 screw\nC1,1,1u\n":                                                                                "R1 1/1 1k|;  4/4 M3 screw|; C1 1/1 1u|",
		"Project,Amp,Revision,A1\nRef,Qty,Value\nR1,1,1k\n":                                                                             "R1 1/1 1k|",
		"Ref,Qty,Value\nSUM_OUT1,1,Jack\nJ1 PWR,1,Plug\nOLED DISPLAY,1,I2C\n":                                                           "SUM_OUT1 1/1 Jack|; J1 PWR 1/1 Plug|; OLED DISPLAY 1/1 I2C|",
		"Ref,Qty,MPN\nR1,1,RC0603FR-071KL\n#R2,1,RC0603FR-072KL\n":                                                                      "R1 1/1 |RC0603FR-071KL",
		"Ref,Maker,Part No\nR1,Yageo,RC0603FR-0710KL\nR2,Yageo,RC0603FR-0722KL\nR3,Yageo,RC0603FR-0747KL\nC1,Samsung,CL10A105KB8NNNC\n": "R1 1/1 |RC0603FR-0710KL; R2 1/1 |RC0603FR-0722KL; R3 1/1 |RC0603FR-0747KL; C1 1/1 |CL10A105KB8NNNC",
	} {
		b := mustRead(t, file)
		expect(t, b, want, "")
		expectRoundTrip(t, b)
	}
	expect(t, mustRead(t, "Ref,Maker,MPN\nD1,Vishay,10-MQ040N\n"), "D1 1/1 |10-MQ040N", "distributor-number")
}

func TestAnArrowMakesARange(t *testing.T) {
	expect(t, mustRead(t, "Ref,Qty,Value\nR1 -> R3,3,1k\nC1→C2,2,1u\n"), "R1,R2,R3 3/3 1k|; C1,C2 2/2 1u|", "")
}

func TestARatingMayBeAWordOfAnMPN(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value,MPN\nY1,25MHz,FA-238V-X 25.0000MB-C3\nL1,4.7uH,LQXS2520D 4R7\nC1,1u,Tantalum 16V\n"), "Y1 1/1 25MHz|FA-238V-X 25.0000MB-C3; L1 1/1 4.7uH|LQXS2520D 4R7; C1 1/1 1u|", "not-an-mpn")
}

func TestAMakerBeforeItsNumberIsNoPartOfIt(t *testing.T) {
	expect(t, mustRead(t, "Ref,Maker,MPN\nU1,,Pololu 2858\nK1,Acmerelay,Acmerelay 4052\nU2,,16 GB\n"), "U1 1/1 |2858; K1 1/1 |4052; U2 1/1 |", "not-an-mpn")
}

func TestAFewMPNsAreFoundInAColumnWithoutAName(t *testing.T) {
	file := "Ref,Value,\nU1,Timer,NE555P\nQ1,NPN,BC547B\nQ2,PNP,BC557B\n"
	want := "U1 1/1 Timer|NE555P; Q1 1/1 NPN|BC547B; Q2 1/1 PNP|BC557B"
	for _, ref := range strings.Fields("J1 J2 J3 J4 J5 J6 J7") {
		file, want = file+ref+",Pin,\n", want+"; "+ref+" 1/1 Pin|"
	}
	expect(t, mustRead(t, file), want, "column-guessed")
}

func TestASizeBeforeAValueIsNoFootprint(t *testing.T) {
	expect(t, mustRead(t, "R1: 0402 47k\nC1: 1206 22uF\n"), "R1 1/1 0402 47k|; C1 1/1 1206 22uF|", "no-header")
}

func TestATotalOfNothingIsAFooter(t *testing.T) {
	expect(t, mustRead(t, "Ref,Qty,Value,Price\nR1,1,1k,0.10\n,0,Shipping and handling costs,\n"), "R1 1/1 1k|", "")
}

func TestAPartListMayHaveManyAttributes(t *testing.T) {
	file := "Part  Value  Package  Notes" + strings.Repeat(" ", 2000) + "Vault\nR1    1k     0603\n"
	expect(t, mustRead(t, file), "R1 1/1 1k|", "")
}

func TestNumbersAreFoundAfterTheirMakers(t *testing.T) {
	b := mustRead(t, "Ref;Value;Part\nC1;1u;Kemet, C0603C105K4RACTU\nC2;2u2;ACMECAP, MKS0B042200\nU1;Timer;TI NE555DR\n")
	expect(t, b, "C1 1/1 1u|C0603C105K4RACTU; C2 1/1 2u2|MKS0B042200; U1 1/1 Timer|NE555DR", "column-guessed")
	if l := b.Lines[1]; l.Manufacturer != "ACMECAP" || len(l.Alternates) > 0 {
		t.Errorf("got %+v", l)
	}
}

func TestOnlyThePartNumberOfACellIsItsMPN(t *testing.T) {
	for cell, want := range map[string]string{
		"AP2112K-3.3TRG1 SOT-23-5": "AP2112K-3.3TRG1", "BAT54S, SOT-23": "BAT54S", "REGULATOR 5V": "", "RESISTOR 10K": "", "16PK470MEFC8X11.5": "16PK470MEFC8X11.5", "3*6*2.5": "", "lm358_d_8": "", "Conn_2x05": "", "TBD 60V": "", "SS14_R1_00001": "SS14_R1_00001",
	} {
		if got := mustRead(t, "Ref\tMPN\nU1\t"+cell+"\n").Lines[0].MPN; got != want {
			t.Errorf("%s gives %q", cell, got)
		}
	}
}

func TestWordsThatFillARowAreNoMPN(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value,MPN\nFID1,Mark,FIDUCIAL\nR1,DNU,DNU\nJ1,Jack,Not implemented\n"), "FID1 1/1 Mark|; R1 0/1 DNU|; J1 0/1 Jack|", "not-an-mpn")
}

func TestARepeatedHeaderIsNamed(t *testing.T) {
	if b := mustRead(t, "Ref,Value\nR1,1k\nRef,Value\nR2,2k\n"); !strings.HasPrefix(b.Findings[len(b.Findings)-1].Message.String(), "row 3: left out") {
		t.Errorf("findings = %v", b.Findings)
	}
}

func TestANameOfNumbersIsNoRange(t *testing.T) {
	if refs := mustRead(t, "Designator,Value\n3.0-3.6,Pad\nR1,1k\n").Lines[0].Refs; len(refs) > 1 {
		t.Errorf("got %v", refs)
	}
}

func TestPricesAreNoQuantities(t *testing.T) {
	expect(t, mustRead(t, "R1,1k,0.02\nC1,1uF,0.3\nC2,2uF,0.4\nU1,NE555P,2.6\n"), "R1 1/1 1k|; C1 1/1 1uF|; C2 1/1 2uF|; U1 1/1 NE555P|", "no-header")
}

func TestMarkdownsEntitiesAreRead(t *testing.T) {
	expect(t, mustRead(t, "|Got|Ref|Value|\n|-|-|-|\n|&#9745;|C1|1&micro;F|\n|&#9745;|C2|2&#181;F|\n"), "C1 1/1 1µF|; C2 1/1 2µF|", "")
}

func TestFormerPartsAreNoMPNs(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value,Replaces\nU1,Timer,NE555P\nQ1,NPN,BC547B\nQ2,PNP,BC557B\n"), "U1 1/1 Timer|; Q1 1/1 NPN|; Q2 1/1 PNP|", "")
}
