package zener

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/say"
)

// netlist is what "pcb build --netlist" prints. Instances are by their paths, and a component's children are its ports.
type netlist struct {
	Instances map[string]struct {
		Kind       string
		Designator string `json:"reference_designator"`
		Attributes map[string]attribute
		Children   map[string]string
	}
	Nets map[string]struct {
		Name, Kind string
		Ports      []string
		Properties map[string]attribute
	}
}

type attribute struct {
	String  string
	Boolean bool
	Array   []attribute
}

type builtWiring struct {
	scratchRun
	design *design.Design
}

// Wired returns a board's Design with its nets, which only pcb can give. It runs again only if the workspace has changed.
func (p *PCB) Wired(ctx context.Context, b design.Board) (*design.Design, error) {
	if known, ok := p.wirings.Load(b.Zen); ok && b.Files == nil && known.(builtWiring).holds(ctx, b) {
		return known.(builtWiring).design, nil
	}
	var list netlist
	run, err := p.runOnCopy(ctx, b, &list, "build", "--offline", "--netlist")
	if err != nil {
		return nil, err
	}
	d := list.design(b)
	// As in Load, LCSC numbers come from the source.
	if r, unread := read(ctx, b.Zen, opener(b)); unread == nil {
		written := r.design(b)
		for _, part := range d.Parts {
			if in := declared(written, part.Fields[design.InstanceField]); in != nil {
				part.LCSC = in.LCSC
			}
		}
	}
	d.File, d.Source = b.Name, say.Plain("pcb "+run.version)
	if b.Files == nil {
		p.wirings.Store(b.Zen, builtWiring{run, d})
	}
	return d, nil
}

func (l netlist) design(b design.Board) *design.Design {
	netOf := map[string]string{}
	for _, net := range l.Nets {
		for _, port := range net.Ports {
			netOf[port] = net.Name
		}
	}
	var parts []*design.Part
	var pins []design.Pin
	for _, id := range slices.Sorted(maps.Keys(l.Instances)) {
		instance := l.Instances[id]
		if instance.Kind != "Component" {
			continue
		}
		_, name, _ := strings.Cut(id, "<root>.")
		text := func(key string) string { return instance.Attributes[key].String }
		part := &design.Part{Symbol: text("symbol_name"), Datasheet: text("datasheet"), File: b.Name, Excluded: instance.Attributes["skip_bom"].Boolean, Component: design.Component{
			Ref: cmp.Or(instance.Designator, name), Value: cmp.Or(text("value"), text("mpn")), Footprint: strings.TrimSuffix(path.Base("/"+text("footprint")), ".kicad_mod"),
			Description: text("description"), Manufacturer: text("manufacturer"), MPN: text("mpn"), DNP: instance.Attributes["dnp"].Boolean, Fields: map[string]string{design.InstanceField: name},
		}}
		part.Footprint = strings.TrimPrefix(part.Footprint, "/")
		parts = append(parts, part)
		types := pinTypes(text("__symbol_value"))
		for port, child := range instance.Children {
			for _, pad := range l.Instances[child].Attributes["pads"].Array {
				net := cmp.Or(netOf[child], "unconnected-("+part.Ref+"-Pad"+pad.String+")")
				pins = append(pins, design.Pin{Ref: part.Ref, Number: pad.String, Name: port, Net: net, Type: cmp.Or(types[pad.String], "passive")})
			}
		}
	}
	d := design.New(parts, pins)
	for _, net := range l.Nets {
		if wired := d.Net(net.Name); wired != nil {
			wired.Supply, wired.Ground = net.Kind == "Power" || net.Kind == "Ground", net.Kind == "Ground"
			wired.Volts = design.ParseValue(net.Properties["voltage"].String).Volts
		}
	}
	return d
}

// pinTypes reads each pin's type from a KiCad symbol, by number.
func pinTypes(symbol string) map[string]string {
	types := map[string]string{}
	if root, err := sexpr.Parse([]byte(symbol)); err == nil {
		for _, body := range append(root.Children("symbol"), root) {
			for _, pin := range body.Children("pin") {
				types[pin.Value("number")] = pin.Arg(0)
			}
		}
	}
	return types
}
