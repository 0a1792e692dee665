package kicad

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
)

// layoutReader fills a Layout from a board file of KiCad 5 or later.
type layoutReader struct {
	*design.Layout
	// nets has the names by number. KiCad 10 writes the names themselves.
	nets map[string]string
	pins []design.Pin
}

// readLayout also returns the pads as pins, which are the circuit of a board that has no schematic.
func readLayout(root *sexpr.Node, dir string, project projectFile) (*design.Layout, []design.Pin) {
	r := layoutReader{Layout: &design.Layout{Thickness: root.Child("general").Number("thickness")}, nets: map[string]string{}}
	for _, net := range root.Children("net") {
		r.nets[net.Arg(0)] = netName(net.Arg(1))
	}
	r.readLayers(root)
	if plot := root.Child("setup").Child("pcbplotparams").Value("outputdirectory"); plot != "" {
		r.PlotFolder = resolve(dir, anchor(plot, dir))
	}
	for _, item := range root.Items {
		switch item.Head() {
		case "footprint", "module":
			r.readFootprint(item)
		case "segment", "arc":
			r.Tracks = append(r.Tracks, design.Track{Segment: segments(item)[0], Net: r.net(item), Layer: item.Value("layer"), Width: item.Number("width")})
		case "via":
			layers := item.Child("layers")
			r.Vias = append(r.Vias, design.Via{Net: r.net(item), From: layers.Arg(0), To: layers.Arg(1), At: pointOf(item.Child("at")), Diameter: item.Number("size"), Drill: item.Number("drill")})
		default:
			r.readArea(item, design.Point{}, 0)
		}
	}
	r.readClasses(project)
	return r.Layout, r.pins
}

func pointOf(node *sexpr.Node) design.Point {
	return design.Point{X: number(node.Arg(0)), Y: number(node.Arg(1))}
}

func (r *layoutReader) net(item *sexpr.Node) string {
	if name, numbered := r.nets[item.Value("net")]; numbered {
		return name
	}
	return netName(cmp.Or(item.Child("net").Arg(1), item.Value("net")))
}

// netName spells a net as the netlist does, so that the Design's nets and its layout's have the same names.
func netName(written string) string { return strings.ReplaceAll(written, "{slash}", "/") }

func (r *layoutReader) readLayers(root *sexpr.Node) {
	for _, row := range root.Child("layers").Args() {
		layer := design.Layer{Name: row.Arg(0), Label: cmp.Or(row.Arg(2), row.Arg(0)), Type: row.Arg(1)}
		r.Layers = append(r.Layers, layer)
		if slices.Contains([]string{"signal", "power", "mixed", "jumper"}, layer.Type) && (strings.HasSuffix(layer.Name, ".Cu") || row.Arg(2) == "" && number(row.Head()) < 32) {
			r.Copper = append(r.Copper, layer)
		}
	}
	// KiCad 9 numbers the bottom before the inner layers.
	if i := slices.IndexFunc(r.Copper, func(layer design.Layer) bool { return layer.Name == "B.Cu" }); i >= 0 {
		r.Copper = slices.Concat(r.Copper[:i], r.Copper[i+1:], r.Copper[i:i+1])
	}
	for _, row := range root.Child("setup").Child("stackup").Children("layer") {
		layer := design.Layer{Name: row.Arg(0), Type: row.Value("type"), Material: row.Value("material"), Permittivity: row.Number("epsilon_r")}
		// A dielectric may be of several plies.
		for _, ply := range row.Children("thickness") {
			layer.Thickness += number(ply.Arg(0))
		}
		r.Stackup = append(r.Stackup, layer)
	}
}

// layersOf spells out *.Cu and F&B.Cu.
func (r *layoutReader) layersOf(item *sexpr.Node) (names []string) {
	for _, layer := range cmp.Or(item.Child("layers"), item.Child("layer")).Args() {
		switch side, kind, _ := strings.Cut(layer.Text(), "."); {
		case layer.Text() == "*.Cu":
			for _, copper := range r.Copper {
				names = append(names, copper.Name)
			}
		case side == "*" || side == "F&B":
			names = append(names, "F."+kind, "B."+kind)
		default:
			names = append(names, layer.Text())
		}
	}
	return names
}

// readFootprint need not mirror one on the bottom: the file has its pads' places mirrored, and their angles from the board.
func (r *layoutReader) readFootprint(node *sexpr.Node) {
	at := node.Child("at")
	f := design.Footprint{Ref: footprintText(node, "Reference"), Value: footprintText(node, "Value"), Name: node.Arg(0), Layer: node.Value("layer"), At: pointOf(at), Angle: number(at.Arg(2))}
	first := len(r.pins)
	for _, item := range node.Items {
		if item.Head() != "pad" {
			r.readArea(item, f.At, f.Angle)
			continue
		}
		at, drill := item.Child("at"), item.Child("drill")
		pad := design.Pad{
			Number: item.Arg(0), Kind: item.Arg(1), Shape: item.Arg(2), Net: r.net(item), Layers: r.layersOf(item),
			At: pointOf(at).Around(f.At, f.Angle), Angle: number(at.Arg(2)), Size: pointOf(item.Child("size")),
			Drill: design.Point{X: number(drill.Arg(0)), Y: number(drill.Arg(0))},
		}
		if drill.Arg(0) == "oval" {
			pad.Drill = design.Point{X: number(drill.Arg(1)), Y: number(cmp.Or(drill.Arg(2), drill.Arg(1)))}
		}
		f.Pads = append(f.Pads, pad)
		// Several pads may be one pin.
		if pad.Number != "" && !slices.ContainsFunc(r.pins[first:], func(pin design.Pin) bool { return pin.Number == pad.Number }) {
			net := cmp.Or(pad.Net, "unconnected-("+f.Ref+"-Pad"+pad.Number+")")
			r.pins = append(r.pins, newPin(f.Ref, pad.Number, item.Value("pinfunction"), item.Value("pintype"), net))
		}
	}
	r.Footprints = append(r.Footprints, f)
}

// readArea reads a zone, or a drawing of the outline. A footprint's drawings are given from its origin, but its zones are not.
func (r *layoutReader) readArea(item *sexpr.Node, origin design.Point, angle float64) {
	if item.Head() == "zone" {
		zone := design.Zone{Net: r.net(item), Layers: r.layersOf(item), Keepout: item.Child("keepout") != nil, Outline: corners(item.Child("polygon")), Fills: map[string][][]design.Point{}}
		for _, fill := range item.Children("filled_polygon") {
			layer := cmp.Or(fill.Value("layer"), item.Value("layer"))
			zone.Fills[layer] = append(zone.Fills[layer], corners(fill))
		}
		r.Zones = append(r.Zones, zone)
	} else if item.Value("layer") == "Edge.Cuts" {
		for _, s := range segments(item) {
			if s.Start, s.End = s.Start.Around(origin, angle), s.End.Around(origin, angle); s.Mid != nil {
				s.Mid = new(s.Mid.Around(origin, angle))
			}
			r.Outline = append(r.Outline, s)
		}
	}
}

// corners gives an arc in a polygon by its three points.
func corners(polygon *sexpr.Node) (points []design.Point) {
	for _, corner := range polygon.Child("pts").Args() {
		if corner.Head() == "arc" {
			points = append(points, pointOf(corner.Child("start")), pointOf(corner.Child("mid")), pointOf(corner.Child("end")))
		} else {
			points = append(points, pointOf(corner))
		}
	}
	return points
}

// segments returns the lines and arcs of a track or a drawing.
func segments(item *sexpr.Node) (path []design.Segment) {
	start, end := pointOf(cmp.Or(item.Child("start"), item.Child("center"))), pointOf(item.Child("end"))
	// turned is where end lands when it goes clockwise about start.
	turned := func(by float64) design.Point {
		return design.Point{X: end.X - start.X, Y: end.Y - start.Y}.Around(start, -by)
	}
	var points []design.Point
	switch kind := item.Head(); kind[strings.Index(kind, "_")+1:] {
	case "segment", "line":
		points = []design.Point{start, end}
	case "arc":
		if item.Child("mid") == nil {
			// KiCad 5 gave the centre, one end and the angle.
			return []design.Segment{{Start: end, Mid: new(turned(item.Number("angle") / 2)), End: turned(item.Number("angle"))}}
		}
		return []design.Segment{{Start: start, Mid: new(pointOf(item.Child("mid"))), End: end}}
	case "circle":
		return []design.Segment{{Start: end, Mid: new(turned(90)), End: turned(180)}, {Start: turned(180), Mid: new(turned(270)), End: end}}
	case "rect":
		points = []design.Point{start, {X: end.X, Y: start.Y}, end, {X: start.X, Y: end.Y}, start}
	case "poly":
		points = corners(item)
		points = append(points, points[:min(1, len(points))]...)
	case "curve":
		const steps = 64
		for i, c := 0.0, corners(item); i <= steps && len(c) == 4; i++ {
			t, u := i/steps, 1-i/steps
			along := func(a, b, c, d float64) float64 { return u*u*u*a + 3*u*u*t*b + 3*u*t*t*c + t*t*t*d }
			points = append(points, design.Point{X: along(c[0].X, c[1].X, c[2].X, c[3].X), Y: along(c[0].Y, c[1].Y, c[2].Y, c[3].Y)})
		}
	}
	for i := 1; i < len(points); i++ {
		path = append(path, design.Segment{Start: points[i-1], End: points[i]})
	}
	return path
}

// readClasses gives a net the first class that claims it: by name in KiCad 6, and since then by a wildcard or a regular expression.
func (r *layoutReader) readClasses(project projectFile) {
	r.ClassOf = map[string]string{}
	nets := slices.Collect(maps.Values(r.nets))
	for _, pin := range r.pins {
		nets = append(nets, pin.Net)
	}
	for _, rule := range slices.Backward(project.Nets.Patterns) {
		for _, expr := range []string{rule.Pattern, strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(rule.Pattern))} {
			pattern, err := regexp.Compile("^(?:" + expr + ")$")
			for _, net := range nets {
				if err == nil && net != "" && pattern.MatchString(net) {
					r.ClassOf[net] = rule.Netclass
				}
			}
		}
	}
	for net, classes := range project.Nets.Assignments {
		// KiCad 9 allows several.
		if list, ok := classes.([]any); ok && len(list) > 0 {
			classes = list[0]
		}
		r.ClassOf[netName(net)], _ = classes.(string)
	}
	for _, class := range project.Nets.Classes {
		r.Classes = append(r.Classes, class.NetClass)
		for _, net := range class.Nets {
			r.ClassOf[netName(net)] = class.Name
		}
	}
	maps.DeleteFunc(r.ClassOf, func(_, class string) bool { return class == "" || class == "Default" })
}

// footprintText returns the Reference or Value, which before KiCad 8 was an fp_text.
func footprintText(footprint *sexpr.Node, name string) string {
	for _, label := range footprint.Children("fp_text") {
		if strings.EqualFold(label.Arg(0), name) {
			return label.Arg(1)
		}
	}
	return footprint.Property(name).Arg(1)
}
