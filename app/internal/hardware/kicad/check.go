package kicad

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"fanout/app/internal/hardware/design"
)

// Check runs the named checks (erc, drc, parity, dfm, manufacturing), and returns
// one result for each, in order. With no names it runs all that apply to the board's files.
func (c *CLI) Check(ctx context.Context, project string, b Board, names ...string) []design.Check {
	if len(names) == 0 {
		names = applicable(b)
	}
	board := sync.OnceValues(func() (*layout, error) { return openLayout(ctx, b) })
	rules := sync.OnceValues(func() (design.Check, design.Check) { return c.drc(ctx, b, board) })
	checks := make([]design.Check, len(names))
	var group sync.WaitGroup
	for i, name := range names {
		group.Go(func() {
			var err error
			switch name {
			case "erc":
				checks[i], err = c.erc(ctx, b)
			case "drc":
				checks[i], _ = rules()
			case "parity":
				_, checks[i] = rules()
			case "dfm":
				checks[i], err = c.dfm(ctx, project, b, board)
			case "manufacturing":
				checks[i], err = c.manufacturing(ctx, project, b, board)
			default:
				err = fmt.Errorf("there is no KiCad check %q; there are erc, drc, parity, dfm and manufacturing", name)
			}
			if err != nil {
				checks[i] = design.NotRun(b.Name, name, err)
			}
		})
	}
	group.Wait()
	return checks
}

func applicable(b Board) []string {
	switch {
	case b.PCB == "":
		return []string{"erc"}
	case b.Schematic == "":
		return []string{"drc", "dfm", "manufacturing"}
	}
	return []string{"erc", "drc", "parity", "dfm", "manufacturing"}
}

func (c *CLI) erc(ctx context.Context, b Board) (design.Check, error) {
	p, s, _, err := c.wholeSchematic(ctx, b)
	if err != nil {
		return design.Check{}, err
	}
	r, _, err := c.report(ctx, p, job{args: []string{"sch", "erc"}, files: s.copy, input: s.input, libraries: true})
	if err != nil {
		return design.Check{}, err
	}
	if len(r.Sheets) == 0 {
		return design.Check{}, fmt.Errorf("the ERC report of kicad-cli %s lists no sheets", p.version)
	}
	findings := ercFindings(r, s)
	notes := slices.Concat(s.notes(), ruleNotes(b, s.project.ERC.Severities, nil), c.libraryNote(p, findings))
	return design.Ran(b.Name, "erc", source(p, s.path), findings, notes...), nil
}

// drc gives both results from one run. A schematic that cannot be read costs only parity.
func (c *CLI) drc(ctx context.Context, b Board, board func() (*layout, error)) (drc, parity design.Check) {
	neither := func(err error) (design.Check, design.Check) {
		return design.NotRun(b.Name, "drc", err), design.NotRun(b.Name, "parity", err)
	}
	l, err := board()
	if err != nil {
		return neither(err)
	}
	p, err := c.program(ctx)
	if err != nil {
		return neither(err)
	}
	j := job{args: []string{"pcb", "drc"}, files: maps.Clone(l.files), input: l.path, libraries: true}
	_, s, list, noParity := c.wholeSchematic(ctx, b)
	if noParity == nil {
		maps.Copy(j.files, s.copy)
		j.args = append(j.args, "--schematic-parity")
	}
	r, log, err := c.report(ctx, p, j)
	if err == nil && r.Violations == nil {
		err = fmt.Errorf("the DRC report of kicad-cli %s has no list of violations", p.version)
	}
	if err != nil {
		return neither(err)
	}

	refs := boardRefs(l)
	severities := l.project.Board.DesignSettings.Severities
	if err := c.customRulesLoad(ctx, p, l); err != nil {
		drc = design.NotRun(b.Name, "drc", err)
	} else {
		findings := boardFindings(slices.Concat(r.Violations, r.Unconnected), refs)
		notes := slices.Concat(unsaved(l.files, ".kicad_pcb"), ruleNotes(b, severities, isParityRule), c.libraryNote(p, findings), cappedNote(findings), unfilledNote(l))
		drc = design.Ran(b.Name, "drc", source(p, l.path), findings, notes...)
	}

	// When kicad-cli skips parity, it says so only in its log, and reports an empty list.
	if noParity == nil && (r.Parity == nil || strings.Contains(log, "Failed to fetch schematic netlist") || strings.Contains(log, "parity tests require")) {
		noParity = errors.New("kicad-cli could not compare the board with the schematic: " + lastLines(log))
	}
	if noParity == nil && len(s.misannotated()) > 0 {
		noParity = fmt.Errorf("designators are unnumbered or used twice (%s), so parts cannot be matched; annotate the schematic in KiCad", some(s.misannotated(), 10))
	}
	if noParity != nil {
		return drc, design.NotRun(b.Name, "parity", noParity)
	}
	for _, symbol := range s.symbols() {
		refs[symbol.ref] = true
	}
	findings := boardFindings(withValues(r.Parity, list.Parts), refs)
	notes := slices.Concat(unsaved(j.files, ".kicad_pcb", ".kicad_sch"), ruleNotes(b, severities, func(rule string) bool { return !isParityRule(rule) }), cappedNote(findings))
	if slices.ContainsFunc(findings, func(f design.Finding) bool { return !f.Waived }) {
		notes = append(notes, "The board differs from the schematic, even where KiCad calls that a warning: review each difference before ordering.")
	}
	return drc, design.Ran(b.Name, "parity", source(p, l.path)+" and "+filepath.Base(s.path), findings, notes...)
}

// withValues mends "Value (R2) doesn't match symbol value (110)", in which kicad-cli
// gives the designator for the board's value, and the board's value for the symbol's.
func withValues(parity []violation, parts []part) []violation {
	const form = "Value (%s) doesn't match symbol value (%s)"
	wrong := regexp.MustCompile(`(?s)^Value \((.*?)\) doesn't match symbol value \((.*)\)\.?$`)
	for i, v := range parity {
		said := wrong.FindStringSubmatch(v.Description)
		if said == nil || len(v.Items) == 0 || v.Items[0].Description != "Footprint "+said[1] {
			continue
		}
		if at := slices.IndexFunc(parts, func(p part) bool { return p.Ref == said[1] }); at >= 0 && parts[at].Value != said[2] {
			parity[i].Description = fmt.Sprintf(form, said[2], parts[at].Value)
		}
	}
	return parity
}

// customRulesLoad finds out whether KiCad accepts the .kicad_dru: kicad-cli drops every
// rule of a file with a mistake in it, and says nothing. A last rule that one
// track must break shows whether the file was read to its end.
func (c *CLI) customRulesLoad(ctx context.Context, p program, l *layout) error {
	stem := stemOf(l.path)
	rules := l.files[stem+".kicad_dru"]
	if !regexp.MustCompile(`(?m)^[^#\n]*\(\s*rule`).Match(rules) {
		return nil
	}
	// The report does not name the rule, so its width is one that nobody would choose.
	const probe = "5.4321"
	files := contents{
		stem + ".kicad_dru": fmt.Appendf(slices.Clone(rules), "\n(rule probe (constraint track_width (min %smm)))\n", probe),
		stem + ".kicad_pro": marshal(object{"meta": object{"version": 1}, "text_variables": l.project.Variables}),
		l.path: fmt.Appendf(nil, `(kicad_pcb (version %s) (generator "fanout") %s (segment (start 0 0) (end 9 0) (width 1) (layer "F.Cu")))`,
			l.root.Value("version"), l.root.Child("layers").Raw()),
	}
	r, _, err := c.report(ctx, p, job{args: []string{"pcb", "drc"}, files: files, input: l.path})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(r.Violations, func(v violation) bool { return strings.Contains(v.Description, probe) }) {
		return fmt.Errorf("kicad-cli %s cannot read the custom rules in %s.kicad_dru, and would ignore them all; use Check Rule Syntax in KiCad's Board Setup", p.version, filepath.Base(stem))
	}
	return nil
}

func source(p program, path string) string {
	return fmt.Sprintf("kicad-cli %s on %s", p.version, filepath.Base(path))
}

func isParityRule(rule string) bool {
	return slices.Contains([]string{"duplicate_footprints", "extra_footprint", "missing_footprint", "net_conflict", "footprint_symbol_mismatch", "footprint_symbol_field_mismatch", "footprint_filters_mismatch"}, rule)
}

func ruleNotes(b Board, severities map[string]string, skip func(rule string) bool) []string {
	if b.Project == "" {
		return []string{"There is no .kicad_pro, so KiCad's default rules were used, which may not be the designer's."}
	}
	var ignored []string
	for _, rule := range slices.Sorted(maps.Keys(severities)) {
		if severities[rule] == "ignore" && (skip == nil || !skip(rule)) {
			ignored = append(ignored, rule)
		}
	}
	if len(ignored) == 0 {
		return nil
	}
	return []string{"Set to ignore in the project, so not checked: " + strings.Join(ignored, ", ") + "."}
}

func (c *CLI) libraryNote(p program, findings []design.Finding) []string {
	n := 0
	for _, finding := range findings {
		if strings.HasPrefix(finding.Rule, "lib_") || finding.Rule == "footprint_link_issues" {
			n++
		}
	}
	if n == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Library-dependent: %s (lib_*, footprint_link_issues) may differ on another machine. This run used %s.", count(n, "finding"), c.settings(p).origin)}
}

// cappedNote warns where KiCad stopped counting: it lists 199 of a kind, or 499 of the commonest two.
func cappedNote(findings []design.Finding) []string {
	counts := map[string]int{}
	for _, finding := range findings {
		counts[finding.Rule]++
	}
	var capped []string
	for _, rule := range slices.Sorted(maps.Keys(counts)) {
		if n := counts[rule]; n >= 499 || n >= 199 && rule != "clearance" && rule != "unconnected_items" {
			capped = append(capped, rule)
		}
	}
	if len(capped) == 0 {
		return nil
	}
	return []string{"KiCad limits how many findings of a kind it lists; there may be more of: " + strings.Join(capped, ", ") + "."}
}

func unfilledNote(l *layout) []string {
	n := 0
	for _, zone := range l.root.Children("zone") {
		if zone.Child("keepout") == nil && zone.Child("filled_polygon") == nil {
			n++
		}
	}
	if n == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Zones are checked as saved, and %s had no fill: fill zones in KiCad and save.", count(n, "zone"))}
}
