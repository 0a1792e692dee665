package kicad

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/say"
)

var fabRules = []string{"track_width", "clearance", "via_diameter", "annular_width", "drill_out_of_range", "microvia_drill_out_of_range",
	"hole_to_hole", "hole_near_hole", "holes_co_located", "hole_clearance", "copper_edge_clearance", "invalid_outline"}

// Limit is one thing that a fab cannot go below.
type Limit struct {
	// Name is ours, Constraint that in KiCad's rule language, and Setting that in a .kicad_pro.
	Name, Constraint, Setting string
	MM                        float64
}

// UnderLimits runs DRC on the bare board in a project of Fanout's own, so that nothing
// in the designer's rules can hide a violation or add one.
func (c *CLI) UnderLimits(ctx context.Context, b design.Board, limits []Limit) (design.Check, error) {
	l, err := c.layout(ctx, b, "")
	if err != nil {
		return design.Check{}, err
	}
	settings, rules := fabProject(limits, l.project.Variables)
	stem := design.Stem(b.PCB)
	files := contents{b.PCB: design.Apply(l.files[b.PCB], l.clearances), stem + ".kicad_pro": settings, stem + ".kicad_dru": rules}
	r, err := c.report(ctx, job{args: []string{"pcb", "drc", "--all-track-errors"}, files: files, input: b.PCB})
	shorts := design.Count(r.Violations, func(v violation) bool { return v.Type == "shorting_items" || v.Type == "tracks_crossing" })
	kept := slices.DeleteFunc(r.Violations, func(v violation) bool { return !slices.Contains(fabRules, v.Type) })
	for i, v := range kept {
		// KiCad's words would send the reader to the board's own settings.
		kept[i].Description = strings.Replace(v.Description, "board setup constraints", "the fab's", 1)
	}
	findings := boardFindings(kept, l.has)
	notes := append(Unsaved(b, b.PCB), cappedNote(findings), l.unfilledNote(),
		design.If(shorts > 0, say.F("Copper of different nets touches in %s. That is a short and no fab limit: see the drc check.", say.Count(shorts, "%d place", "%d places"))))
	return design.Ran(r.source(b.PCB), findings, notes...), err
}

// fabProject states each limit twice. The custom rules outrank the net classes that
// an older board carries in its own file; the settings hold if KiCad drops the rules.
func fabProject(limits []Limit, variables map[string]string) (settings, rules []byte) {
	rules = []byte("(version 1)\n")
	minimums, severities := object{}, object{}
	for _, l := range limits {
		rules = fmt.Appendf(rules, "(rule \"fab %s\" (constraint %s (min %.6fmm)))\n", l.Name, l.Constraint, l.MM)
		minimums[l.Setting] = l.MM
	}
	for _, rule := range fabRules {
		severities[rule] = "error"
	}
	// These take most of the time, and would be thrown away.
	for rule := range strings.FieldsSeq("lib_footprint_issues lib_footprint_mismatch silk_overlap silk_over_copper silk_edge_clearance copper_sliver solder_mask_bridge") {
		severities[rule] = "ignore"
	}
	return marshal(object{
		"meta":           object{"version": 1},
		"text_variables": variables,
		"board":          object{"design_settings": object{"meta": object{"version": 2}, "rules": minimums, "rule_severities": severities}},
	}), rules
}

// localClearances removes the clearances set on footprints, pads and zones, which outrank every rule.
func localClearances(node *sexpr.Node) (edits []design.Patch) {
	for _, child := range node.Items {
		switch child.Head() {
		case "footprint", "module", "pad", "zone", "connect_pads", "padstack", "layer":
			edits = append(edits, localClearances(child)...)
		case "clearance":
			edit := design.Patch{Start: child.Start, End: child.End}
			if node.Head() == "connect_pads" {
				// A zone with none would get KiCad's default.
				edit.Text = "(clearance 0)"
			}
			edits = append(edits, edit)
		}
	}
	return edits
}
