package kicad

import (
	"fmt"
	"strings"
	"testing"

	"fanout/app/internal/hardware/design"
)

const fabProfile = ".embedr/fab.toml"

func TestDesignersRulesCannotHideFabLimits(t *testing.T) {
	c := installed(t)
	dir, b := project(t, map[string]string{
		"a.kicad_pcb": boardFile(track(55, 0.1, 1) + header("J1", 120, 1.7, "(clearance 0.01)") + header("J2", 125, 2.54, "(clearance 2)")),
		"a.kicad_dru": "(version 1)\n# Anything goes\n(rule thin (constraint track_width (min 0.01mm)))",
		"a.kicad_pro": `{"meta":{"version":1},"net_settings":{"meta":{"version":3},"classes":[{"name":"Default","clearance":0.01}]},
			"board":{"design_settings":{"meta":{"version":2},"rule_severities":{"clearance":"ignore"}}}}`,
	})
	checks := c.Check(t.Context(), dir, b, "drc", "dfm")
	if drc := rulesOf(checks[0]); checks[0].Status == design.NotChecked || strings.Contains(drc, "track_width") || strings.Contains(" "+drc, " clearance") {
		t.Errorf("the board's own rules should allow it: %+v", checks[0])
	}
	dfm := checks[1]
	if dfm.Status != design.Failed || rulesOf(dfm) != "clearance track_width" {
		t.Fatalf("got %+v", dfm)
	}
	contains(t, fmt.Sprint(dfm.Source, dfm.Findings[0].Refs, *dfm.Findings[1].At), "built-in conservative two-layer", "[J1]", "105 55")

	put(t, dir, map[string]string{fabProfile: "\ufeffname = \"Fine\"\r\nmin_track_width = \"3.5 mil\"\r\nmin_clearance = 0.09\r\n"})
	if dfm := c.Check(t.Context(), dir, b, "dfm")[0]; dfm.Status != design.Passed || !strings.Contains(dfm.Source.String(), "Fine") {
		t.Errorf("under a finer fab: %+v", dfm)
	}
}

func TestEveryFabLimitCanFail(t *testing.T) {
	c := installed(t)
	via := func(x, y, size, drill float64) string {
		return fmt.Sprintf(`(via (at %g %g) (size %g) (drill %g) (layers "F.Cu" "B.Cu") (net 1))`, x, y, size, drill)
	}
	hole := `(footprint "Hole" (layer "F.Cu") (at 110 65) (pad "" np_thru_hole circle (at 0 0) (size 1 1) (drill 1) (layers "*.Mask" "*.Cu")))`
	dir, b := project(t, map[string]string{
		fabProfile:    "max_copper_layers = 1",
		"a.kicad_pcb": boardFile(via(120, 55, 0.4, 0.2) + via(125, 55, 0.8, 0.4) + via(125.6, 55, 0.8, 0.4) + track(50.3, 0.3, 1) + hole + track(65.85, 0.3, 2)),
	})
	contains(t, rulesOf(c.Check(t.Context(), dir, b, "dfm")[0]), "copper_layers", "annular_width", "via_diameter", "drill_out_of_range", "hole_to_hole", "copper_edge_clearance", "hole_clearance")
}

func TestNetClassesInsideAnOldBoardCannotHideFabLimits(t *testing.T) {
	c := installed(t)
	dir, b := project(t, map[string]string{"a.kicad_pcb": `(kicad_pcb (version 20171130) (host pcbnew 5.1.9)
		(layers (0 F.Cu signal) (31 B.Cu signal) (44 Edge.Cuts user)) (setup (trace_min 0.01)) (net 0 "") (net 1 A) (net 2 B)
		(net_class Default "" (clearance 0.01) (trace_width 0.1) (add_net A) (add_net B))
		(gr_circle (center 110 55) (end 130 55) (layer Edge.Cuts) (width 0.1))
		(segment (start 105 55) (end 115 55) (width 0.1) (layer F.Cu) (net 1))
		(segment (start 105 55.3) (end 115 55.3) (width 0.3) (layer F.Cu) (net 2)))`})
	if dfm := c.Check(t.Context(), dir, b, "dfm")[0]; rulesOf(dfm) != "clearance track_width" {
		t.Errorf("got %+v", dfm)
	}
}

func TestWrongProfileIsNotChecked(t *testing.T) {
	for text, reason := range map[string]string{
		`min_trace = 0.1`:           "min_trace is not a known key",
		`min_drill = "3 cubits"`:    "not a length",
		`min_track_width = 6`:       "check its unit",
		`min_track_width = 0.006`:   "check its unit",
		`min_clearance = nan`:       "not a length",
		"\nmin_drill = 0.3mm":       "line 2",
		`max_copper_layers = "two"`: "whole number",
	} {
		dir, b := project(t, map[string]string{"a.kicad_pcb": boardFile(""), fabProfile: text})
		notChecked(t, bare(t).Check(t.Context(), dir, b, "dfm")[0], fabProfile, reason)
	}
}
