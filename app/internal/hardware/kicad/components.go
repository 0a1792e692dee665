package kicad

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/bom"
	"fanout/app/internal/hardware/design"
)

// Components returns the parts for a BOM, in order of designator. Parts that are
// not fitted are marked; those excluded from the BOM, and power symbols, are left out.
// The variant "" is the default design.
func (c *CLI) Components(ctx context.Context, b Board, variant string) (components []design.Component, notes []string, err error) {
	var parts []part
	if b.Schematic == "" && b.PCB != "" {
		parts, notes, err = boardParts(ctx, b, variant)
	} else {
		parts, notes, err = c.schematicParts(ctx, b, variant)
	}
	if err != nil {
		return nil, nil, err
	}
	slices.SortStableFunc(parts, func(a, b part) int { return natural(a.Ref, b.Ref) })
	var excluded []string
	for _, p := range parts {
		if p.is("exclude_from_bom") {
			excluded = append(excluded, p.Ref)
			continue
		}
		components = append(components, p.component())
	}
	if len(excluded) > 0 {
		notes = append(notes, "Excluded from the BOM in KiCad: "+some(excluded, 20)+".")
	}
	return components, notes, nil
}

func (c *CLI) schematicParts(ctx context.Context, b Board, variant string) ([]part, []string, error) {
	_, s, list, err := c.wholeSchematic(ctx, b)
	if err != nil {
		return nil, nil, err
	}
	// KiCad merges symbols of one sheet that share a designator, which would shorten the BOM.
	exported, drawn := map[string]int{}, map[[2]string]int{}
	for _, p := range list.Parts {
		exported[p.Ref]++
	}
	for _, symbol := range s.symbols() {
		key := [2]string{symbol.ref, symbol.unit}
		if drawn[key]++; drawn[key] > max(exported[symbol.ref], 1) && !isVirtual(symbol.ref) {
			return nil, nil, fmt.Errorf("%s: several parts share a designator (%s), so the BOM would be short; annotate the schematic in KiCad", b.Name, some(s.misannotated(), 10))
		}
	}
	variant, notes, err := chooseVariant(variant, s.variants())
	if variant != "" {
		list.Parts = s.inVariant(list.Parts, variant)
	}
	return list.Parts, append(notes, s.notes()...), err
}

func boardParts(ctx context.Context, b Board, variant string) ([]part, []string, error) {
	l, err := openLayout(ctx, b)
	if err != nil {
		return nil, nil, err
	}
	variant, notes, err := chooseVariant(variant, variantNames(l.root.Child("variants")))
	if err != nil {
		return nil, nil, err
	}
	var parts []part
	for _, footprint := range footprints(l.root) {
		p := part{Ref: footprintText(footprint, "Reference"), Value: footprintText(footprint, "Value"), Footprint: footprint.Arg(0), Description: footprint.Property("Description").Arg(1)}
		for _, property := range footprint.Children("property") {
			p.Fields = append(p.Fields, field{Name: property.Arg(0), Text: property.Arg(1)})
		}
		attr, differs := footprint.Child("attr"), variantOf(footprint, variant)
		for flag, on := range map[string]bool{"dnp": attr.Flag("dnp"), "exclude_from_bom": attr.Flag("exclude_from_bom") || attr.Flag("virtual")} {
			p.set(flag, differs.Flag(flag) || on && differs.Child(flag) == nil)
		}
		p.setFields(differs, l.project.Variables)
		parts = append(parts, p)
	}
	notes = append(notes, unsaved(l.files, ".kicad_pcb")...)
	return parts, append(notes, fmt.Sprintf("There is no schematic: the parts are the footprints of %s.", filepath.Base(b.PCB))), nil
}

// field returns the first of the squashed names, separated by spaces, that has a value.
func (p part) field(names string) string {
	for name := range strings.FieldsSeq(names) {
		if text := p.firstValue(func(field string) bool { return design.Squash(strings.ReplaceAll(field, "#", "no")) == name }); text != "" {
			return text
		}
	}
	return ""
}

// fieldFor takes a short name, such as MP, last: symbols often bring those from their library.
func (p part) fieldFor(role design.Role) string {
	named := func(letters int) string {
		return p.firstValue(func(field string) bool { return design.RoleOf(field) == role && len(design.Squash(field)) >= letters })
	}
	return cmp.Or(named(4), named(3), named(0))
}

func (p part) firstValue(wanted func(field string) bool) string {
	for _, f := range p.Fields {
		text := strings.TrimSpace(f.Text)
		if wanted(f.Name) && !slices.Contains([]string{"", "~", "-", "--", "?", "n/a", "tbd"}, strings.ToLower(text)) {
			return text
		}
	}
	return ""
}

func (p part) component() design.Component {
	component := design.Component{
		Ref: p.Ref, Value: p.Value, Footprint: p.Footprint,
		Description:  cmp.Or(p.Description, p.Library.Description),
		Manufacturer: cmp.Or(p.field("manufacturer"), p.fieldFor(design.ManufacturerField)),
		MPN:          cmp.Or(p.field("mpn mpn1 manufacturerpartnumber"), p.fieldFor(design.MPNField), p.field("partnumber partno pn")),
		LCSC:         p.field("lcsc lcscno lcscpart lcscpartno lcscpartnumber lcscpn lcscid jlc jlcpart jlcpartno jlcpn jlcpcb jlcpcbpart jlcpcbpartno jlcpcbpartnumber jlcpcbpn"),
		DNP:          p.is("dnp"), Fields: map[string]string{},
	}
	for _, f := range p.Fields {
		component.Fields[f.Name] = f.Text
	}
	for _, name := range []string{"alternates", "alternatives", "alternate", "alternatempn", "altmpn", "mpn2", "mpn3"} {
		// An MPN may hold a comma, but not a comma and a space.
		for alternate := range strings.SplitSeq(strings.ReplaceAll(p.field(name), ", ", ";"), ";") {
			if alternate = strings.TrimSpace(alternate); alternate != "" {
				component.Alternates = append(component.Alternates, alternate)
			}
		}
	}
	return component
}

// withFitting returns the parts with notFitted set as their BOM has it.
func withFitting(parts []part) []part {
	components := make([]design.Component, len(parts))
	for i, p := range parts {
		components[i] = p.component()
	}
	omitted := map[string]bool{}
	for _, line := range bom.FromComponents(components).Lines {
		for _, ref := range line.NotFitted {
			omitted[ref] = true
		}
	}
	parts = slices.Clone(parts)
	for i, p := range parts {
		parts[i].notFitted = omitted[p.Ref]
	}
	return parts
}
