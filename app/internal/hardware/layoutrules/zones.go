package layoutrules

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/partdata"
	"fanout/helpers/say"
)

var (
	refill    = say.F("Fill all zones in KiCad (the B key), save the board, and make its manufacturing files again.")
	fillsRule = say.F("the fills as the board file has them")
)

// zonesAreFilled: a zone has a fill wherever there is room for one, and something of its net to join. One refill mends all, so all are one finding.
func zonesAreFilled(r *review) {
	f := fault{fix: refill, source: fillsRule}
	var names, stranded []string
	area := 0.0
	for i := range r.layout.Zones {
		zone := &r.layout.Zones[i]
		if zone.Keepout || zone.Net == "" || design.Area(zone.Outline) < 4 || slices.ContainsFunc(r.pours, func(p *pour) bool { return p.Zone == zone }) {
			continue
		}
		for _, layer := range r.layout.Copper {
			if !slices.Contains(zone.Layers, layer.Name) {
				continue
			}
			bare := func(at design.Point) bool { return design.Inside(at, zone.Outline) && !r.taken(at, layer.Name) }
			points, each := grid(zone.Outline, 100)
			room, joins := lo.Filter(points, func(at design.Point, _ int) bool { return bare(at) }), false
			if len(room) <= len(points)/2 && float64(len(room))*each < 400 {
				continue
			}
			for _, via := range r.layout.Vias {
				joins = joins || via.Net == zone.Net && r.layout.Spans(via, layer.Name) && bare(via.At)
			}
			for _, of := range r.layout.Footprints {
				for _, pad := range of.Pads {
					if pad.Net != zone.Net || !slices.Contains(pad.Layers, layer.Name) || !bare(pad.At) {
						continue
					} else if joins = true; r.Part(of.Ref) != nil && r.alone(pad) {
						f.refs, stranded = append(f.refs, of.Ref), append(stranded, of.Ref+"."+pad.Number)
					}
				}
			}
			if !joins || len(room) == 0 {
				continue
			} else if names == nil {
				f.at = place(room[len(room)/2], layer.Name)
			}
			names, f.nets, area = append(names, fmt.Sprintf("%s (%s)", zone.Net, layer.Name)), append(f.nets, zone.Net), area+float64(len(room))*each
		}
	}
	if names == nil {
		return
	}
	r.unfilled, f.figure, f.certain = f.nets, fmt.Sprint(names), stranded != nil
	f.says = say.F("Zones have no fill, and about %.0f mm² of copper would be missing from the board: %s.", area, design.Some(lo.Uniq(names), 6))
	if f.certain {
		f.says = say.Sentences(f.says, say.F("Nothing else joins these pads: %s.", design.Some(lo.Uniq(stranded), 6)))
	}
	r.found(f)
}

// taken reports whether another zone's fill, or a keep-out, leaves no room at a point.
func (r *review) taken(at design.Point, layer string) bool {
	return slices.ContainsFunc(r.pours, func(p *pour) bool { return p.layer == layer && p.holds(at) }) || slices.ContainsFunc(r.layout.Zones, func(z design.Zone) bool {
		return slices.Contains(z.Forbids, "copperpour") && slices.Contains(z.Layers, layer) && design.Inside(at, z.Outline)
	})
}

// alone reports whether no track, via, fill or other pad of its net comes near a pad.
func (r *review) alone(pad design.Pad) bool {
	near := design.Bounds(pad.Outlines...).Grown(0.1)
	meets := func(width float64, points ...design.Point) bool {
		return design.Bounds(points).Grown(width / 2).Meets(near)
	}
	others := 0
	for _, of := range r.layout.Footprints {
		others += design.Count(of.Pads, func(p design.Pad) bool { return p.Net == pad.Net && design.Bounds(p.Outlines...).Meets(near) })
	}
	return others == 1 && !slices.ContainsFunc(r.pours, func(p *pour) bool {
		return p.Net == pad.Net && slices.Contains(pad.Layers, p.layer) && p.box.Meets(near)
	}) &&
		!slices.ContainsFunc(r.layout.Tracks, func(t design.Track) bool { return t.Net == pad.Net && meets(t.Width, t.Points()...) }) &&
		!slices.ContainsFunc(r.layout.Vias, func(v design.Via) bool { return v.Net == pad.Net && meets(v.Diameter, v.At) })
}

// fillsAreFresh: no fill lies on another net's copper, or outside its zone. All such are one finding too.
func fillsAreFresh(r *review) {
	f := fault{fix: refill, source: fillsRule}
	var places []string
	for _, p := range r.pours {
		r.overlaps(p, func(at design.Point, net, ref string, what say.Text) {
			// Copper of no net shorts nothing by itself.
			if shorts := net != "" && p.Net != "" && !design.IsUnconnected(net); places == nil || shorts && !f.certain {
				f.at, f.certain = place(at, p.layer), shorts
				f.says = say.F("The fill of %s on %s lies on %s, where it should keep clear. The zone was not refilled after a change.", lo.CoalesceOrEmpty(p.Net, "-"), p.layer, what)
			}
			f.refs, f.nets, places = append(f.refs, ref), append(f.nets, p.Net, net), append(places, fmt.Sprint(p.Net, net, ref, p.layer))
		})
	}
	if len(places) > 1 {
		f.says = say.Sentences(f.says, say.F("Fills lie on other copper in %d places in all.", len(places)))
	}
	for _, p := range r.pours {
		if at, by := p.stray(); by > 0 && places == nil {
			f.at, f.nets, places = place(at, p.layer), []string{p.Net}, []string{p.Net, whole(by)}
			f.says = say.F("The fill of %s on %s reaches %s outside its zone's outline. The zone was not refilled after a change.", lo.CoalesceOrEmpty(p.Net, "-"), p.layer, mm(by))
		}
	}
	if f.figure = fmt.Sprint(places); places != nil {
		r.found(f)
	}
}

// overlaps visits each pad, via and track of another net that a fill lies on.
func (r *review) overlaps(p *pour, visit func(at design.Point, net, ref string, what say.Text)) {
	for _, of := range r.layout.Footprints {
		// A net tie's pads are meant to meet the other net.
		if part := r.Part(of.Ref); part != nil && part.Is(partdata.Jumper) {
			continue
		}
		for _, pad := range of.Pads {
			if pad.Net == p.Net || pad.Kind == "np_thru_hole" || !p.box.Grown(pad.Size.X+pad.Size.Y).Holds(pad.At) || !slices.Contains(pad.Layers, p.layer) {
				continue
			}
			// A pad of no net may be part of one that has: a thermal pad's pieces, or a logo.
			if pad.Net == "" && pad.Number == "" {
				continue
			}
			points := []design.Point{pad.At}
			// A hole may have no ring on a layer where nothing joins it.
			if pad.Kind != "thru_hole" {
				points = append(points, slices.Concat(pad.Outlines...)...)
			}
			if at, found := lo.Find(points, p.buries); found {
				visit(at, pad.Net, of.Ref, say.F("the pad %s.%s (%s)", of.Ref, pad.Number, lo.CoalesceOrEmpty(pad.Net, "-")))
			}
		}
	}
	for _, via := range r.layout.Vias {
		if via.Net != p.Net && p.buries(via.At) && r.layout.Spans(via, p.layer) {
			visit(via.At, via.Net, "", say.F("a via of %s", lo.CoalesceOrEmpty(via.Net, "-")))
		}
	}
	for _, track := range r.layout.Tracks {
		if track.Layer != p.layer || track.Net == p.Net || !p.box.Grown(track.Length()).Holds(track.Start) {
			continue
		}
		found := false
		along(track.Segment, 0.25, func(at design.Point, _ float64) {
			if !found && p.buries(at) {
				found = true
				visit(at, track.Net, "", say.F("a track of %s", lo.CoalesceOrEmpty(track.Net, "-")))
			}
		})
	}
}

// stray returns the corner of a fill that is farthest outside its zone. Rounded corners stray a little, and count as none.
func (p *pour) stray() (at design.Point, by float64) {
	for _, fill := range p.Fills[p.layer] {
		for i := 0; i < len(fill) && len(p.Outline) > 2; i += 1 + len(fill)*len(p.Outline)/50000 {
			if distance := design.Distance(fill[i], p.Outline); distance > max(by, 0.5) {
				at, by = fill[i], distance
			}
		}
	}
	return at, by
}
