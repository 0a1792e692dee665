package layoutrules

import (
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/circuit"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/partdata"
	"fanout/helpers/say"
)

// Copper within edgeMm of an area's edge is not counted, nor is less than speckMm2 in all.
const edgeMm, speckMm2 = 0.4, 0.5

// clearing is an area that should have no copper on any layer.
type clearing struct {
	outline []design.Point
	// keepout is nil if the area is the antenna's own, from the part's data.
	keepout *design.Zone
	source  say.Text
}

func antennaOf(p *circuit.Part) (partdata.Antenna, bool) {
	return fact(p, func(p partdata.Part) []partdata.Antenna { return p.Antennas })
}

// antennasAreClear: no layer has copper under a module's antenna, or in the keep-out that its footprint has for that.
func antennasAreClear(r *review) {
	for _, p := range r.Parts {
		antenna, known := antennaOf(p)
		radio := known || len(p.Pins) > 7 && p.Mentions("rf module,wroom,wrover,wifi,wi fi,bluetooth,ble.,zigbee,antenna,esp32,esp8266") || design.Family(p.Ref) == "AE" || design.Family(p.Ref) == "ANT"
		of := r.footprint(p.Ref)
		if !radio || antenna.External || of == nil {
			continue
		}
		clearings := r.keepouts(of)
		if outline := antennaOutline(of, antenna); outline != nil {
			clearings = append([]clearing{{outline: outline, source: antenna.Text()}}, clearings...)
		} else if clearings == nil && p.Active() && r.isModule(p) {
			r.cannotJudge(say.F("Neither the footprint nor the part's data says where an antenna is in"), p.Ref)
		}
		for _, c := range clearings {
			if f, area := r.copperIn(c, of); area > speckMm2 {
				r.found(f)
				break
			}
		}
	}
}

// keepouts returns those of a footprint that are for its antenna: on both faces, or clear of its pads. The rest guard test points under its body.
func (r *review) keepouts(of *design.Footprint) (clearings []clearing) {
	body := of.PadBounds()
	for i, zone := range r.layout.Zones {
		if zone.Ref != of.Ref || !slices.Contains(zone.Forbids, "copperpour") || !slices.ContainsFunc(zone.Layers, func(name string) bool { return strings.HasSuffix(name, ".Cu") }) {
			continue
		}
		box := design.Bounds(lo.Map(zone.Outline, func(at design.Point, _ int) design.Point { return of.Local(at) }))
		if !body.Grown(1.5).Holds(box.Centre()) || lo.Every(zone.Layers, []string{"F.Cu", "B.Cu"}) {
			clearings = append(clearings, clearing{zone.Outline, &r.layout.Zones[i], say.F("the keep-out of the footprint %s", of.Name)})
		}
	}
	return clearings
}

// antennaOutline places an antenna by its module's pads, so that it does not matter how the footprint was drawn, turned or flipped.
func antennaOutline(of *design.Footprint, a partdata.Antenna) []design.Point {
	if len(a.Pads) != 2 || a.Width <= 0 || a.End <= a.Start {
		return nil
	}
	// A pin may have a hole beside its surface pad, so both must be of one kind.
	first, _ := lo.Find(of.Pads, func(pad design.Pad) bool { return pad.Number == a.Pads[0] })
	second, has := lo.Find(of.Pads, func(pad design.Pad) bool { return pad.Number == a.Pads[1] && pad.Kind == first.Kind })
	if !has || first.At == second.At {
		return nil
	}
	frame := &design.Footprint{Pads: of.Pads, At: first.At, Angle: math.Atan2(second.At.Y-first.At.Y, first.At.X-second.At.X) * 180 / math.Pi}
	pads := frame.PadBounds()
	// A board that carries the module has its name too, but not its pads.
	if across := pads.Max.Y - pads.Min.Y; across > a.Width+6 || pads.Max.X > max(a.Start, 0)+2 || a.Start > 0 && first.Kind == "thru_hole" && first.At.Distance(second.At) > 2.2 {
		return nil
	}
	middle := (pads.Min.Y + pads.Max.Y) / 2
	corners := []design.Point{{X: a.Start, Y: middle - a.Width/2}, {X: a.End, Y: middle - a.Width/2}, {X: a.End, Y: middle + a.Width/2}, {X: a.Start, Y: middle + a.Width/2}}
	return lo.Map(corners, func(at design.Point, _ int) design.Point { return at.Around(frame.At, frame.Angle) })
}

// copperIn measures the copper of all layers in an area, but for the module's own.
func (r *review) copperIn(c clearing, module *design.Footprint) (f fault, area float64) {
	f = fault{refs: []string{module.Ref}, source: c.source, fix: say.F("Clear that area on every copper layer with a keep-out, or let the antenna overhang the board's edge.")}
	box := design.Bounds(c.outline)
	within := func(at design.Point) bool {
		return box.Holds(at) && design.Inside(at, c.outline) && design.ToEdge(at, c.outline) > edgeMm
	}
	forbidden := func(kind string) bool { return c.keepout == nil || slices.Contains(c.keepout.Forbids, kind) }
	var layers []string
	add := func(at design.Point, layer, net string, more float64) {
		if area == 0 {
			f.at = place(at, layer)
		}
		area, layers, f.nets = area+more, append(layers, layer), append(f.nets, net)
	}
	points, each := grid(c.outline, 1600)
	points = lo.Filter(points, func(at design.Point, _ int) bool { return within(at) })
	for _, p := range r.pours {
		if held := lo.Filter(points, func(at design.Point, _ int) bool { return p.holds(at) }); len(held) > 0 {
			add(held[len(held)/2], p.layer, p.Net, each*float64(len(held)))
		}
	}
	for _, track := range r.layout.Tracks {
		if forbidden("tracks") && box.Grown(track.Length()).Holds(track.Start) {
			along(track.Segment, 0.25, func(at design.Point, length float64) {
				if within(at) {
					add(at, track.Layer, track.Net, length*track.Width)
				}
			})
		}
	}
	for _, via := range r.layout.Vias {
		if forbidden("vias") && within(via.At) {
			add(via.At, via.From, via.Net, math.Pi*via.Diameter*via.Diameter/2)
		}
	}
	for _, of := range r.layout.Footprints {
		for _, pad := range of.Pads {
			layer, plated := lo.Find(pad.Layers, func(name string) bool { return strings.HasSuffix(name, ".Cu") })
			if forbidden("pads") && plated && of.Ref != module.Ref && pad.Kind != "np_thru_hole" && within(pad.At) {
				add(pad.At, layer, pad.Net, pad.Size.X*pad.Size.Y)
				f.refs = append(f.refs, of.Ref)
			}
		}
	}
	layers = lo.Uniq(layers)
	f.figure, f.says = whole(area), say.F("About %.1f mm² of copper lies under the antenna of %s, on %s. There should be none on any layer.", area, module.Ref, strings.Join(layers, ", "))
	if c.keepout != nil {
		f.says = say.F("About %.1f mm² of copper lies in the keep-out for the antenna of %s, on %s. There should be none on any layer.", area, module.Ref, strings.Join(layers, ", "))
	}
	return f, area
}
