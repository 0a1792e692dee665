package bom

import (
	"fmt"
	"strings"
	"testing"
)

func TestDesignatorsAreSplitAndRangesExpanded(t *testing.T) {
	for want, cells := range map[string][]string{
		"R1 R2 R3":     {"R1-R3", "R1-3", "R1~R3", "R1..R3", "R1…R3", "R1 - R3", "R1–R3", "Ｒ１～Ｒ３", "R1〜3", "R1ーR3", "R1 to R3", "R1 R2 R3", "R1, R2, R3, ", "R1、R2、R3", "R1/R2/R3", "R1,2,3", "R1 R2-R3", "R1\nR2\nR3", "R1, R2 and R3", "R1+R2+R3", "R1 + R2 + R3"},
		"R08 R09 R10":  {"R08-R10"},
		"U$9 U$10":     {"U$9-U$10"},
		"USB-UART1":    {"USB-UART1"},
		"Sign_PB-Free": {"Sign_PB-Free"},
		"J1-A J1-B":    {"J1-A, J1-B"},
		"U1-1 U1-2":    {"U1-1,U1-2"},
		"":             {"USB Type A"},
	} {
		for _, cell := range cells {
			b := mustRead(t, "Designator,MPN\n\""+cell+"\",AB123\n")
			if got := strings.Join(b.Lines[0].Refs, " "); got != want || want != "" && rules(b) != "" {
				t.Errorf("%q gives %q, want %q; %v", cell, got, want, b.Findings)
			}
		}
	}
}

func TestQuantityTellsANameFromARange(t *testing.T) {
	expect(t, mustRead(t, "Ref,Qty,Value\nX1-3,1,a\nY1-3,3,b\n"), "X1-3 1/1 a|; Y1,Y2,Y3 3/3 b|", "")
}

func TestQuantitiesAreReadInAnyLocale(t *testing.T) {
	for _, c := range []struct {
		refs, cell string
		want       int
		rules      string
	}{
		{"R1-R2", "2,00", 2, ""}, {"R1-R2", "2.000", 2, ""}, {"R1-R2", "2 pcs", 2, ""}, {"R1-R2", "2x", 2, ""}, {"R1-R2", "", 2, ""},
		{"R1-R1000", "1.000", 1000, ""}, {"", "1 000", 1000, ""}, {"", "1.000,00", 1000, ""}, {"", "1,000.00", 1000, ""},
		{"", "1.000", 1000, "quantity-assumed"}, {"", "0,5", 1, "quantity-assumed"}, {"R1-R2", "two", 2, "quantity-assumed"},
		{"", "-3", 0, "quantity-unknown"}, {"", "1e99", 0, "quantity-unknown"}, {"R1-R2", "3", 3, "quantity-mismatch"},
	} {
		b := mustRead(t, fmt.Sprintf("Ref;Qty;MPN\n%s;%s;AB1\nC1;1;AB2\n", c.refs, c.cell))
		if b.Lines[0].Listed != c.want || rules(b) != c.rules {
			t.Errorf("%+v gives %d, %v", c, b.Lines[0].Listed, b.Findings)
		}
	}
}

func TestDNPMarks(t *testing.T) {
	for _, c := range []struct {
		header, cells, notFitted, rules string
	}{
		{"DNP", "DNP;x;1;Yes;TRUE;○;ja;R1-R2", "R1 R2", ""},
		{"DNP", ";no;0;FALSE;-", "", ""},
		{"DNP", "R2;r2,", "R2", ""},
		{"DNP", "R7;-- mixed values --", "", "dnp-unclear"},
		{"Fitted", "no;0;Not Fitted;DNF;×", "R1 R2", ""},
		{"Fitted", "R2 DNP;DNP: R2", "R2", ""},
		{"Populate", "yes;x;1;;○", "", ""},
		{"Bestückt", "nein", "R1 R2", ""},
		{"Fitted", "R1", "R2", ""},
		{"Value", "DNP;10k DNF;10k_dnp;10k (do not populate);未実装;1k(未実装);nicht bestückt", "R1 R2", ""},
		{"Value", "NF;NC;NA;n.c.;NA(10k);10k/NC;10k NF;0R (NM)", "R1 R2", "dnp-assumed"},
		{"Value", "100nF;100 NF;100NF;NC7SZ04;NCP1117;NAND;SPST-NC;DNP3000;10pF NP0;NF-104;NL17SZ04;OpenLog;SolderJumper_2_Open", "", ""},
		{"Value", "N/A", "", "dnp-unclear"},
		{"Notes", "DNP;do not fit;Non monté", "R1 R2", ""},
		{"Notes", "R2 not fitted;DNP: R2;R2は未実装", "R2", ""},
		{"Notes", "DNP if USB is used", "", "dnp-unclear"},
		{"Notes", "Do not place near the antenna;do not place vias under this part;Changed from DNP to fitted in rev B;Not fitted by JLC, hand solder;DNP?;R7 DNP;Do not place near R2", "", "dnp-unclear"},
		{"Description", "Header, unpopulated pin 7 key", "", "dnp-unclear"},
		{"Value", "Header, unpopulated pin 7 key;Not fitted by JLC;do not place vias;10k was DNP;10k (R7 DNP);10uF/NP;10uF NP", "", "dnp-unclear"},
		{"Qty", "2 (1 DNP)", "", "dnp-unclear"},
		{"Notes", "DNP (10k);R1, R2 DNP;R1-R2 are not fitted;DNP.", "R1 R2", ""},
		{"Value", "NO_LOAD;Green LED (DNP);LM358 DNP;DNP 100nF 50V X7R;DNP_10k;10k 1% DNP", "R1 R2", ""},
		{"Value", "10k (R2 DNP)", "R2", ""},
		{"Value", "10k NP;10k/NI;10K_NI;10k_ni;NL;OPEN;0R (open)", "R1 R2", "dnp-assumed"},
		{"Assembly", "NOLOAD;NO LOAD;DNP", "R1 R2", ""},
		{"Assembly", "No;N", "R1 R2", "dnp-assumed"},
		{"Assembly", "Yes;SMT;", "", ""},
		{"Notes", "pin 3 is NC;N/A", "", ""},
		{"Qty", "0;DNP;2 (DNF)", "R1 R2", ""},
		{"MPN", "DNP", "R1 R2", ""},
		{"LCSC", "dnp", "R1 R2", "dnp-assumed"},
	} {
		for cell := range strings.SplitSeq(c.cells, ";") {
			b := mustRead(t, "Ref;Footprint;"+c.header+"\nR1,R2;0603;"+cell+"\n")
			l := b.Lines[0]
			if got := strings.Join(l.NotFitted, " "); got != c.notFitted || l.Listed != 2 || l.Placed != 2-len(l.NotFitted) || rules(b) != c.rules {
				t.Errorf("%s %q gives %+v, %v", c.header, cell, l, b.Findings)
			}
		}
	}
}

func TestMarkBesideADesignatorIsForThatPartAlone(t *testing.T) {
	expect(t, mustRead(t, "Ref;Qty;Value\nR1, R2 (DNP), R3;3;1k\n"), "R1,R2,R3 2/3 1k|", "")
}

func TestQuantityMayCountOnlyTheFittedParts(t *testing.T) {
	expect(t, mustRead(t, "Ref;Qty;Value;DNP\nR1-R3;2;1k;R2\n"), "R1,R2,R3 2/3 1k|", "")
}

func TestNormallyClosedSwitchStaysFitted(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value\nSW1,NC\n"), "SW1 1/1 NC|", "dnp-unclear")
}

func TestAbbreviationWithAnotherMeaningForThePartStaysFitted(t *testing.T) {
	expect(t, mustRead(t, "Ref,Value\nC1,10u NP\nSW1,OPEN\n"), "C1 1/1 10u NP|; SW1 1/1 OPEN|", "dnp-unclear")
}

func TestMultiplierIsNoDesignator(t *testing.T) {
	for _, cell := range []string{"R1-R4 x2", "R1-R4 × 2", "R1-R4x2", "R1-R4 (x2)"} {
		expect(t, mustRead(t, "Ref;Qty;Value\n"+cell+";4;1k\n"), "R1,R2,R3,R4 4/4 1k|", "designator-unclear")
	}
	expect(t, mustRead(t, "Ref;Value\nX1 X2;8MHz\n"), "X1,X2 2/2 8MHz|", "")
}
