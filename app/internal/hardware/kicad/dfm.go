package kicad

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/sexpr"
)

func fabRules() []string {
	return []string{"track_width", "clearance", "via_diameter", "annular_width", "drill_out_of_range", "microvia_drill_out_of_range",
		"hole_to_hole", "hole_near_hole", "holes_co_located", "hole_clearance", "copper_edge_clearance", "invalid_outline"}
}

// dfm runs DRC on the bare board in a project of Fanout's own, so that nothing
// in the designer's rules can hide a violation or add one.
func (c *CLI) dfm(ctx context.Context, project string, b Board, board func() (*layout, error)) (design.Check, error) {
	l, err := board()
	if err != nil {
		return design.Check{}, err
	}
	evidence.File(ctx, filepath.Join(project, profilePath))
	fab, err := readProfile(project)
	if err != nil {
		return design.Check{}, err
	}
	p, err := c.program(ctx)
	if err != nil {
		return design.Check{}, err
	}
	settings, rules := fab.project(l.project.Variables)
	stem := stemOf(l.path)
	files := contents{l.path: splice(l.files[l.path], localClearances(l.root)), stem + ".kicad_pro": settings, stem + ".kicad_dru": rules}
	r, _, err := c.report(ctx, p, job{args: []string{"pcb", "drc", "--all-track-errors"}, files: files, input: l.path})
	if err != nil {
		return design.Check{}, err
	}
	if r.Violations == nil {
		return design.Check{}, fmt.Errorf("the DRC report of kicad-cli %s has no list of violations", p.version)
	}

	var kept []violation
	shorts := 0
	for _, v := range r.Violations {
		if slices.Contains(fabRules(), v.Type) {
			// KiCad's words would send the reader to the board's own settings.
			v.Description = strings.Replace(v.Description, "board setup constraints", "the fab's", 1)
			kept = append(kept, v)
		} else if v.Type == "shorting_items" || v.Type == "tracks_crossing" {
			shorts++
		}
	}
	findings := boardFindings(kept, boardRefs(l))
	notes := slices.Concat(unsaved(l.files, ".kicad_pcb"), fab.notes(), cappedNote(findings), unfilledNote(l))
	if shorts > 0 {
		notes = append(notes, fmt.Sprintf("Copper of different nets touches in %s. That is a short and no fab limit: see the drc check.", count(shorts, "place")))
	}
	if layers := len(copperLayers(l.root)); fab.layers > 0 && layers > fab.layers {
		findings = slices.Insert(findings, 0, design.Finding{Severity: design.Error, Rule: "copper_layers", Message: fmt.Sprintf("The board has %d copper layers; max_copper_layers is %d", layers, fab.layers)})
	} else if fab.builtIn && layers > 2 {
		notes = append(notes, fmt.Sprintf("The board has %d copper layers; a fab's multilayer limits are usually finer than these.", layers))
	}
	return design.Ran(b.Name, "dfm", source(p, l.path)+" under "+fab.name, findings, notes...), nil
}

// project states each limit twice. The custom rules outrank the net classes that
// an older board carries in its own file; the settings hold if KiCad drops the rules.
func (p profile) project(variables map[string]string) (settings, rules []byte) {
	rules = []byte("(version 1)\n")
	minimums, severities := object{}, object{}
	for _, l := range p.limits {
		rules = fmt.Appendf(rules, "(rule \"fab %s\" (constraint %s (min %.6fmm)))\n", l.key, l.constraint, l.mm)
		minimums[l.setting] = l.mm
	}
	for _, rule := range fabRules() {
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
func localClearances(node *sexpr.Node) []edit {
	var edits []edit
	for _, child := range node.Items {
		switch child.Head() {
		case "footprint", "module", "pad", "zone", "connect_pads", "padstack", "layer":
			edits = append(edits, localClearances(child)...)
		case "clearance":
			if node.Head() == "connect_pads" {
				// A zone with none would get KiCad's default.
				edits = append(edits, edit{child, "(clearance 0)"})
			} else {
				edits = append(edits, edit{child, ""})
			}
		}
	}
	return edits
}
