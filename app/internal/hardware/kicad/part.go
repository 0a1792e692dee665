package kicad

import (
	"cmp"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
)

func footprintPart(footprint *sexpr.Node, variant string, project projectFile) part {
	p := part{Ref: footprintText(footprint, "Reference"), Value: footprintText(footprint, "Value"), Footprint: footprint.Arg(0), Description: footprint.Property("Description").Arg(1)}
	for _, property := range footprint.Children("property") {
		p.Fields = append(p.Fields, field{Name: property.Arg(0), Text: property.Arg(1)})
	}
	attr, differs := footprint.Child("attr"), variantOf(footprint, variant)
	is := func(flag string, usually bool) bool {
		return differs.Flag(flag) || usually && differs.Child(flag) == nil
	}
	p.dnp, p.excluded = is("dnp", attr.Flag("dnp")), is("exclude_from_bom", attr.Flag("exclude_from_bom") || attr.Flag("virtual"))
	p.setFields(differs, project.Variables)
	return p
}

// field returns the first of the squashed names, separated by spaces, that has a value.
func (p part) field(names string) string {
	for name := range strings.FieldsSeq(names) {
		if text := p.firstValue(func(f field) bool { return f.key == name }); text != "" {
			return text
		}
	}
	return ""
}

// fieldFor takes a short name, such as MP, last: symbols often bring those from their library.
func (p part) fieldFor(role design.Role) string {
	named := func(letters int) string {
		return p.firstValue(func(f field) bool { return len(design.Squash(f.Name)) >= letters && design.RoleOf(f.Name) == role })
	}
	return cmp.Or(named(4), named(3), named(0))
}

func (p part) firstValue(wanted func(field) bool) string {
	for _, f := range p.Fields {
		text := strings.TrimSpace(f.Text)
		if wanted(f) && !slices.Contains([]string{"", "~", "-", "--", "?", "n/a", "tbd"}, strings.ToLower(text)) {
			return text
		}
	}
	return ""
}

func (p part) model() *design.Part {
	for i, f := range p.Fields {
		p.Fields[i].key = design.Squash(strings.ReplaceAll(f.Name, "#", "no"))
	}
	component := design.Component{
		Ref: p.Ref, Value: p.Value, Footprint: p.Footprint,
		Description:  cmp.Or(p.Description, p.Library.Description),
		Manufacturer: cmp.Or(p.field("manufacturer"), p.fieldFor(design.ManufacturerField)),
		MPN:          cmp.Or(p.field("mpn mpn1 manufacturerpartnumber"), p.fieldFor(design.MPNField), p.field("partnumber partno pn")),
		LCSC:         p.field("lcsc lcscno lcscpart lcscpartno lcscpartnumber lcscpn lcscid jlc jlcpart jlcpartno jlcpn jlcpcb jlcpcbpart jlcpcbpartno jlcpcbpartnumber jlcpcbpn"),
		DNP:          p.dnp, Fields: map[string]string{},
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
	symbol := strings.TrimPrefix(p.Library.Name+":"+p.Library.Part, ":")
	return &design.Part{Component: component, Excluded: p.excluded, Symbol: symbol, Datasheet: p.field("datasheet"), At: design.Place{Sheet: p.Sheet.Name}}
}
