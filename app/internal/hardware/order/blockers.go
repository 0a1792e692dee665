package order

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// Blocker is one reason not to order a board.
type Blocker struct {
	// Check and Title are those of the check that raised it, or "package" for what only the export sees.
	Check string   `json:"check"`
	Title say.Text `json:"title"`
	// Rule is the finding's, or "not-checked".
	Rule    string        `json:"rule"`
	Message say.Text      `json:"message"`
	Refs    []string      `json:"refs"`
	At      *design.Place `json:"at,omitempty"`
}

func blocks(c design.Check) bool { return c.Name == "drc" || c.Name == "parity" || c.Name == "circuit" }

// Blockers returns the errors of DRC, parity and circuit that are not waived, and each of those checks that could not run. It is never nil.
func Blockers(checks []design.Check) []Blocker {
	blockers := []Blocker{}
	for _, c := range checks {
		if !blocks(c) {
			continue
		}
		if c.Status == design.NotChecked {
			blockers = append(blockers, Blocker{c.Name, c.Title, string(design.NotChecked), say.F("could not be checked: %s", c.Reason), []string{}, nil})
		}
		for _, f := range c.Findings {
			if f.Level() == string(design.Error) {
				blockers = append(blockers, Blocker{c.Name, c.Title, f.Rule, f.Message, f.Refs, f.At})
			}
		}
	}
	return blockers
}

// blockers are the faults that would make the files wrong, though the checks may pass.
func (s source) blockers(a assembly) (blockers []Blocker) {
	add := func(rule string, refs []string, message say.Text) {
		blockers = append(blockers, Blocker{"package", say.F("Order package"), rule, message, append([]string{}, refs...), nil})
	}
	if a.shared != nil {
		add("duplicate-designator", a.shared, say.F("parts to be placed are unnumbered or share a designator (%s); give each its own", design.Some(a.shared, 10)))
	}
	// A KiCad design has parity for this.
	if s.board.Zen != "" && a.absent != nil {
		add("layout-outdated", a.absent, say.F("the layout lacks %s; update it with pcb layout", design.Some(a.absent, 10)))
	}
	if unfilled, pours := s.unfilled(); pours > 0 && len(unfilled) == pours {
		add("zones-unfilled", nil, say.F("no zone is filled, so the Gerbers would have no planes; fill the zones in KiCad (B) and save"))
	}
	return blockers
}

// unfilled names the copper zones that were saved without a fill. One among others may simply have no room.
func (s source) unfilled() (names []string, pours int) {
	for _, zone := range s.footprints.Layout.Zones {
		copper := slices.ContainsFunc(s.footprints.Layout.Copper, func(l design.Layer) bool { return slices.Contains(zone.Layers, l.Name) })
		if zone.Keepout || !copper {
			continue
		}
		if pours++; len(zone.Fills) == 0 {
			names = append(names, strings.TrimSpace(zone.Net+" "+strings.Join(zone.Layers, "+")))
		}
	}
	return names, pours
}

func (s source) zoneNotes() []say.Text {
	unfilled, _ := s.unfilled()
	return []say.Text{design.If(unfilled != nil, say.F("These zones were saved without a fill, and have no copper in the Gerbers: %s.", design.Some(unfilled, 10)))}
}

// checkNotes tells of the checks that do not block, but did not pass either.
func checkNotes(checks []design.Check) (notes []say.Text) {
	for _, c := range checks {
		for _, f := range c.Findings {
			// The Gerbers have the fills as they were saved.
			if f.Rule == "zone-fill" && !f.Waived {
				notes = append(notes, f.Message)
			}
			// What is placed rests on a guess here.
			if c.Name == "bom" && !f.Waived && slices.Contains([]string{"dnp-unclear", "dnp-assumed", "variants"}, f.Rule) {
				notes = append(notes, say.F("Check what is fitted: %s.", lo.Ternary(len(f.Refs) == 0, f.Message, say.F("%s: %s", design.Some(f.Refs, 10), f.Message))))
			}
		}
		switch warnings := c.Count(design.Warning); {
		case c.Optional:
			notes = append(notes, say.F("%s was not checked; see the Board tab or run fanout check.", c.Title))
		case c.Status == design.NotChecked && !blocks(c):
			notes = append(notes, say.F("%s was not checked: %s", c.Title, c.Reason))
		case c.Status == design.Failed && !blocks(c):
			notes = append(notes, say.F("%s failed with %s, but does not block the package; see the Board tab or run fanout check.", c.Title, say.Count(c.Count(design.Error), "%d error", "%d errors")))
		case warnings > 0 && slices.Contains([]string{"parity", "dfm", "layout", "pins"}, c.Name):
			notes = append(notes, say.F("%s has %s; see the Board tab or run fanout check.", c.Title, say.Count(warnings, "%d warning", "%d warnings")))
		}
	}
	return append(notes, design.If(!ran(checks, "parity"), say.F("The board's connections were not compared with a schematic.")))
}
