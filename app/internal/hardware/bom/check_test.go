package bom

import (
	"fmt"
	"strings"
	"testing"

	"fanout/app/internal/hardware/design"
)

func TestChecks(t *testing.T) {
	for _, c := range []struct{ name, rows, want string }{
		{"duplicate across lines", "R1-R3;;1k;;A1\nr2;;2k;;A2", "error duplicate-designator [r2]"},
		{"duplicate within a line", "R1,R1;2;1k;;A1", "error duplicate-designator [R1]"},
		{"logos share a name", "G***;1;LOGO\nG***;1;LOGO\nR1;1;1k;;A1", ""},
		{"unannotated", "R?,R?;2;1k;;A1", "warning unannotated [R? R?]"},
		{"quantity", "R1,R2;3;1k;;A1", "error quantity-mismatch [R1 R2]"},
		{"shared MPN", "R1;;1k;;A1\nR2;;10k;;a1", "error shared-mpn [R1 R2]"},
		{"milli and mega", "R1;;1m;;A1\nR2;;1M;;A1", "error shared-mpn [R1 R2]"},
		{"colours", "D1;;RED;;A1\nD2;;GREEN;;A1", "error shared-mpn [D1 D2]"},
		{"labels", "SW1;;RESET;;A1\nSW2;;BOOT;;A1", "warning shared-mpn [SW1 SW2]"},
		{"shared LCSC number", "R1;;1k;;;C21190\nR2;;2k;;;C21190", "error shared-lcsc [R1 R2]"},
		{"voltages", "C1;;10u 6.3V;;A1\nC2;;10u 50V;;A1", "warning shared-mpn [C1 C2]"},
		{"one voltage", "C1;;10u 6.3V;;A1\nC2;;10uF/6V3;;A1\nC3;;10u;;A1", ""},
		{"tolerances", "R1;;1k 1%;;;C21190\nR2;;1k 5%;;;C21190", "warning shared-lcsc [R1 R2]"},
		{"sizes", "C1;;100n;0402;A1\nC2;;100n;C_0805_2012Metric;A1", "warning shared-mpn [C1 C2]"},
		{"one size", "C1;;100n;0201;A1\nC2;;100n;Capacitor_SMD:C_0201_0603Metric;A1", ""},
		{"two MPNs on one LCSC number", "R1;;1k;;A1;C21190\nR2;;1k;;A2;C21190", "warning shared-lcsc [R1 R2]"},
		{"one capacitance", "C1;;100n;;A1\nC2;;0.1uF;;A1\nC3;;0,1 µF 50V;;A1\nC4;;100NF/X7R;;A1", ""},
		{"one resistance", "R1;;4k7;;A1\nR2;;4.7 kΩ;;A1\nR3;;4700R;;A1\nR4;;4.7K ohm;;A1", ""},
		{"unfitted line keeps an old MPN", "R1;;1k;;A1\nR2;;DNP;;A1", ""},
		{"missing MPN", "R1;;1k;;TBD\nR2;;2k;;;C21190\nR3;;DNP", "warning missing-mpn [R1]"},
		{"nothing to buy", "FID1;;Fiducial\nH1;;M3;MountingHole_3.2mm\nTP1;;3V3;TestPoint_Pad_D1.0mm\nLOGO1;;OSHW\nJP1;;SolderJumper_2_Open", ""},
		{"bought test point", "TP1;;GND;TestPoint_Keystone_5000", "warning missing-mpn [TP1]"},
		{"MPN turned into a number", "L1;;1u;;7.44E+11\nL2;;2u;;7,44E+11", "error mangled-mpn [L1]; error mangled-mpn [L2]"},
	} {
		var got []string
		for _, f := range mustRead(t, "Ref;Qty;Value;Footprint;MPN;LCSC\n"+c.rows).Findings {
			got = append(got, fmt.Sprintf("%s %s %v", f.Severity, f.Rule, f.Refs))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestComponentsGroupOnlyWhenTheyAreOnePart(t *testing.T) {
	b := fromComponents([]design.Component{
		{Ref: "R10", Value: "12k"}, {Ref: "R2", Value: "12K"}, {Ref: "R3", Value: "12k 1%"}, {Ref: "R4", Value: "12k", DNP: true}, {Ref: "RT1", Value: "12k"},
		{Ref: "R5", Value: "1k", MPN: "A1"}, {Ref: "R6", Value: "1k", MPN: "A2"}, {Ref: "R7", Value: "1k"}, {Ref: "R8", Value: "DNP"},
		{Ref: "C1", Value: "100n"}, {Ref: "CB1", Value: "0.1uF"}, {Ref: "L1", Value: "100n"}, {Ref: "C2", Value: "100n", Footprint: "0805"},
	})
	expect(t, b, "C1,CB1 2/2 100n|; C2 1/1 100n|; L1 1/1 100n|; R2,R10 2/2 12K|; R3 1/1 12k 1%|; R4 0/1 12k|; R5 1/1 1k|A1; R6 1/1 1k|A2; R7 1/1 1k|; R8 0/1 DNP|; RT1 1/1 12k|", "")
	expectRoundTrip(t, b)
}

func TestComponentsAreChecked(t *testing.T) {
	b := fromComponents([]design.Component{{Ref: "R1", Value: "1k", MPN: "A1"}, {Ref: "R1", Value: "2k", MPN: "A1"}})
	expect(t, b, "R1 1/1 1k|A1; R1 1/1 2k|A1", "duplicate-designator shared-mpn")
}

func TestDesignAndItsExportAgreeOnWhatIsFitted(t *testing.T) {
	for field, placed := range map[[2]string]int{
		{"Assembly", "DNP"}: 1, {"Variant", "DNP"}: 1, {"Notes", "Do not populate"}: 1, {"Stuff", "No"}: 1, {"Config", "DNF"}: 1, {"DNP", "yes"}: 1,
		{"Assembly", "No"}: 1, {"Lite", "DNP"}: 1, {"LCSC", "DNP"}: 1, {"Notes", "Do not place near the antenna"}: 2, {"DNP", "no"}: 2,
	} {
		drawn := fromComponents([]design.Component{{Ref: "R1", Value: "1k", Fields: map[string]string{field[0]: field[1]}}, {Ref: "R2", Value: "2k"}})
		exported := mustRead(t, fmt.Sprintf("Reference,Value,%s\nR1,1k,%s\nR2,2k,\n", field[0], field[1]))
		if drawn.Placed != placed || outline(drawn) != outline(exported) || rules(drawn) != rules(exported) {
			t.Errorf("%v: the design gives %s %v, the export %s %v", field, outline(drawn), drawn.Findings, outline(exported), exported.Findings)
		}
	}
}

func fromComponents(components []design.Component) BOM {
	var parts []*design.Part
	for _, c := range components {
		parts = append(parts, &design.Part{Component: c})
	}
	return FromDesign(design.New(parts, nil))
}

// A part that is off the BOM must not change how another's field is read.
func TestADesignAndItsBOMHaveOneVerdict(t *testing.T) {
	d := design.New([]*design.Part{
		{Component: design.Component{Ref: "R1", Value: "1k", Fields: map[string]string{"Lite": "DNP"}}},
		{Component: design.Component{Ref: "TP1", Value: "Probe", Fields: map[string]string{"Pro": "DNP"}}, Excluded: true},
	}, nil)
	if b := FromDesign(d); d.Part("R1").Fitted || d.Part("TP1").Fitted || b.Listed != 1 || b.Placed != 0 {
		t.Errorf("got %+v, %+v and %s", d.Part("R1"), d.Part("TP1"), outline(b))
	}
}
