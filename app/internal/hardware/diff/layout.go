package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// Footprint is a change to a part on the board. It is Flipped rather than Moved, and Moved rather than Turned, if it was several.
// It is Changed if it is another footprint, or has other pads.
type Footprint struct {
	Ref    string     `json:"ref"`
	Change Change     `json:"change"`
	From   *Placement `json:"from,omitempty"`
	To     *Placement `json:"to,omitempty"`
}

// Placement is which footprint a part has, and where.
type Placement struct {
	Name  string  `json:"name"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Angle float64 `json:"angle"`
	Layer string  `json:"layer"`
}

func placement(f design.Footprint) *Placement {
	return &Placement{f.Name[strings.Index(f.Name, ":")+1:], f.At.X, f.At.Y, f.Angle, f.Layer}
}

// slack is the most that saving a file again can move a point, in millimetres, or turn it, in degrees.
const slack = 0.0005

func (p *Placement) distance(q *Placement) float64 { return math.Hypot(q.X-p.X, q.Y-p.Y) }
func (p *Placement) turn(q *Placement) float64     { return math.Remainder(q.Angle-p.Angle, 360) }

func (d *Diff) compareLayouts(before, after *design.Design) {
	was, is := before.Layout, after.Layout
	switch {
	case before.LayoutError != nil && after.LayoutError != nil:
		d.Missed(say.F("The board file was not compared: %v", after.LayoutError))
	case after.LayoutError != nil:
		d.broken = say.F("The board file cannot be read after the change: %v", after.LayoutError)
		d.Layout, d.Partial = append(d.Layout, d.broken), true
	case before.LayoutError != nil:
		d.Layout, d.Partial = append(d.Layout, say.F("The board file could not be read before the change: %v", before.LayoutError)), true
	case was == is:
	case was == nil:
		d.Layout = append(d.Layout, say.F("The board file is new"))
	case is == nil:
		d.Layout = append(d.Layout, say.F("The board file is deleted"))
	default:
		nets := d.comparePads(d.compareFootprints(was, is), strings.HasSuffix(after.File, ".kicad_pcb"))
		d.compareCopper(was, is, nets)
	}
}

func (d *Diff) compareFootprints(was, is *design.Layout) []pair[design.Footprint] {
	// The board may have its new designators, or not yet.
	annotated := func(f design.Footprint, earlier bool) string { return later(d.refs, f.Ref, earlier) + "\n" }
	asItWas := func(f design.Footprint, _ bool) string { return f.Ref + "\n" }
	place := func(f design.Footprint, _ bool) string { return placement(f).Name + f.Layer + spot(f.At) }
	kept, removed, added := match(was.Footprints, is.Footprints,
		func(f design.Footprint, earlier bool) string { return annotated(f, earlier) + place(f, earlier) },
		func(f design.Footprint, earlier bool) string { return asItWas(f, earlier) + place(f, earlier) },
		annotated, asItWas, place)
	for _, f := range removed {
		d.Footprints = append(d.Footprints, Footprint{f.Ref, Removed, placement(f), nil})
	}
	for _, f := range added {
		d.Footprints = append(d.Footprints, Footprint{f.Ref, Added, nil, placement(f)})
	}
	for _, p := range kept {
		from, to := placement(p.was), placement(p.is)
		note := func(change Change) { d.Footprints = append(d.Footprints, Footprint{p.is.Ref, change, from, to}) }
		switch {
		case from.Layer != to.Layer:
			note(Flipped)
		case from.distance(to) > slack:
			note(Moved)
		case math.Abs(from.turn(to)) > slack:
			note(Turned)
		}
		if from.Name != to.Name || !samePads(p.was, p.is) {
			note(Changed)
		}
	}
	slices.SortStableFunc(d.Footprints, func(a, b Footprint) int { return text.Natural(a.Ref, b.Ref) })
	return kept
}

// samePads compares the pads as they lie in their footprints, wherever those are.
func samePads(was, is design.Footprint) bool {
	within := func(f design.Footprint, pad design.Pad) design.Point {
		at := f.Local(pad.At)
		return design.Point{X: at.X, Y: lo.Ternary(f.Layer == "B.Cu", -at.Y, at.Y)}
	}
	return len(was.Pads) == len(is.Pads) && lo.EveryBy(was.Pads, func(a design.Pad) bool {
		return slices.ContainsFunc(is.Pads, func(b design.Pad) bool {
			return a.Number == b.Number && a.Kind == b.Kind && max(a.Size.Distance(b.Size), a.Drill.Distance(b.Drill), within(was, a).Distance(within(is, b))) < 4*slack
		})
	})
}

// comparePads returns the later name of each net of the board. Without a schematic the pads are the pins, and have been told of.
func (d *Diff) comparePads(footprints []pair[design.Footprint], told bool) map[string]string {
	var joints []joint
	var names []string
	for _, f := range footprints {
		pads, _, _ := match(f.was.Pads, f.is.Pads,
			func(pad design.Pad, _ bool) string { return pad.Number + "\n" + pad.Net },
			func(pad design.Pad, _ bool) string { return pad.Number })
		for _, pad := range pads {
			name := f.is.Ref + "." + pad.is.Number
			own := func(net string) string {
				return lo.Ternary(net == "" || design.IsUnconnected(net), "unconnected-"+name, net)
			}
			joints, names = append(joints, joint{Link: design.Link{From: own(pad.was.Net), To: own(pad.is.Net)}, ref: f.is.Ref}), append(names, name)
		}
	}
	same := sameNets(joints, func(l design.Link) bool { return design.IsUnconnected(l.From) || design.IsUnconnected(l.To) })
	moved := lo.Uniq(lo.Filter(names, func(_ string, i int) bool { return !same[joints[i].Link] }))
	if slices.SortFunc(moved, text.Natural); len(moved) > 0 && !told {
		d.Layout = append(d.Layout, say.Count(len(moved), "On the board, %d pad is on another net: %s", "On the board, %d pads are on other nets: %s", design.Some(moved, 6)))
	}
	return lo.MapEntries(same, func(l design.Link, _ bool) (string, string) { return l.From, l.To })
}

// item is a piece of a board, with all that it is known by.
type item struct{ net, shape string }

func (d *Diff) compareCopper(was, is *design.Layout, nets map[string]string) {
	differ := func(list func(*design.Layout) []item) (added, removed int, on []string) {
		_, gone, come := match(list(was), list(is),
			func(i item, earlier bool) string { return later(nets, i.net, earlier) + "\n" + i.shape },
			func(i item, _ bool) string { return i.net + "\n" + i.shape })
		on = lo.Uniq(lo.Compact(append(
			lo.Map(come, func(i item, _ int) string { return netName(i.net) }),
			lo.Map(gone, func(i item, _ int) string { return netName(later(nets, i.net, true)) })...)))
		slices.SortFunc(on, text.Natural)
		return len(come), len(gone), on
	}
	for _, kind := range []struct {
		name say.Text
		list func(*design.Layout) []item
	}{{say.F("Tracks"), tracks}, {say.F("Vias"), vias}, {say.F("Zones"), zones}, {say.F("Drawings"), drawings}} {
		if added, removed, on := differ(kind.list); len(on) > 0 {
			d.Layout = append(d.Layout, say.F("%s: %d added and %d removed, on %s", kind.name, added, removed, design.Some(on, 6)))
		} else if added+removed > 0 {
			d.Layout = append(d.Layout, say.F("%s: %d added and %d removed", kind.name, added, removed))
		}
	}
	added, removed, _ := differ(func(l *design.Layout) []item {
		return lo.Map(l.Outline, func(s design.Segment, _ int) item { return item{shape: stretch(s)} })
	})
	poured := filled(was)
	d.Layout = append(d.Layout, lo.Compact([]say.Text{
		design.If(math.Abs(filled(is)-poured) > poured/1000, say.F("The zones are filled differently")),
		design.If(added+removed > 0, say.F("The board's outline changed")),
		design.If(stack(was) != stack(is), say.F("The stack-up changed")),
		design.If(len(was.Classes) > 0 && len(is.Classes) > 0 && !slices.Equal(was.Classes, is.Classes), say.F("The net classes changed")),
	})...)
}

func microns(mm float64) int { return int(math.Round(mm*1000 + 1e-4)) }

func spot(p design.Point) string { return fmt.Sprint(" ", microns(p.X), microns(p.Y)) }

// stretch is the same for a segment that is written from its other end.
func stretch(s design.Segment) string {
	a, b := spot(s.Start), spot(s.End)
	return fmt.Sprint(min(a, b), max(a, b), " ", math.Round(s.Length()*50))
}

func tracks(l *design.Layout) []item {
	return lo.Map(l.Tracks, func(t design.Track, _ int) item {
		return item{t.Net, fmt.Sprint(t.Layer, microns(t.Width), stretch(t.Segment))}
	})
}

func vias(l *design.Layout) []item {
	return lo.Map(l.Vias, func(v design.Via, _ int) item {
		return item{v.Net, fmt.Sprint(v.From, v.To, microns(v.Diameter), microns(v.Drill), spot(v.At))}
	})
}

// zones leaves out those of footprints, which go where these go. So does drawings.
func zones(l *design.Layout) []item {
	return lo.FilterMap(l.Zones, func(z design.Zone, _ int) (item, bool) {
		corners := lo.Map(z.Outline, func(p design.Point, _ int) string { return spot(p) })
		return item{z.Net, fmt.Sprint(slices.Sorted(slices.Values(z.Layers)), z.Keepout, z.Forbids, corners)}, z.Ref == ""
	})
}

func drawings(l *design.Layout) []item {
	return lo.FilterMap(l.Drawings, func(g design.Drawing, _ int) (item, bool) {
		if g.Ref != "" || g.Layer == "Edge.Cuts" {
			return item{}, false
		}
		return item{g.Net, fmt.Sprint(g.Layer, microns(g.Width), g.Filled, lo.Map(g.Path, func(s design.Segment, _ int) string { return stretch(s) }))}, true
	})
}

// filled is the area of all pours.
func filled(l *design.Layout) (area float64) {
	for _, z := range l.Zones {
		for _, polygon := range lo.Flatten(lo.Values(z.Fills)) {
			area += design.Area(polygon)
		}
	}
	return area
}

func stack(l *design.Layout) string {
	return fmt.Sprint(microns(l.Thickness), len(l.Copper), lo.FilterMap(l.Stackup, func(layer design.Layer, _ int) (string, bool) {
		return fmt.Sprint(cmp.Or(layer.Material, layer.Type), microns(layer.Thickness), layer.Permittivity), layer.Thickness > 0
	}))
}
