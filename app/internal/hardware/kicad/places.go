package kicad

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
)

// figure is an item of a DRC report as it lies on the board. The report gives only one point of it, such as a track's start.
type figure struct {
	// at stands for the whole. If the item is not found, it is all that is known.
	at design.Point
	// lines are its edges, or its middle line.
	lines [][]design.Point
	solid bool
	layer string
	// small marks what is found by its point alone, such as a pad.
	small bool
}

// place is where two items come closest, or where one is.
func (v violation) place(l *design.Layout) *design.Place {
	var figures []figure
	for _, i := range v.Items {
		if i.Description != "PCB" {
			figures = append(figures, i.figure(l, v.Type))
		}
	}
	if len(figures) == 0 {
		return nil
	}
	a, b := figures[0], figures[min(1, len(figures)-1)]
	if b.small && !a.small {
		a, b = b, a
	}
	at := a.at
	if inside := b.solid && a.small && design.Inside(a.at, b.lines...); len(figures) > 1 && !inside {
		p, q := closest(a.edges(), b.edges())
		// Between items that are far apart, as the ends of a missing connection are, there is nothing to see.
		if p.Distance(q) < 1 {
			at = design.Between(p, q, 0.5)
		} else if !a.small {
			at = p
		}
	}
	layers := slices.DeleteFunc([]string{a.layer, b.layer}, func(layer string) bool { return layer == "Edge.Cuts" })
	if strings.HasPrefix(v.Type, "silk") {
		layers = slices.DeleteFunc(layers, func(layer string) bool { return !strings.HasSuffix(layer, ".SilkS") })
	}
	return &design.Place{X: round(at.X), Y: round(at.Y), Layer: cmp.Or(layers...)}
}

func (f figure) edges() [][]design.Point {
	if len(f.lines) == 0 {
		return [][]design.Point{{f.at, f.at}}
	}
	return f.lines
}

func (f *figure) addPolygons(polygons ...[]design.Point) {
	for _, polygon := range polygons {
		if len(polygon) > 0 {
			f.lines, f.solid = append(f.lines, append(slices.Clip(polygon), polygon[0])), true
		}
	}
}

// figure finds an item by its words and its point, since the ids of an older board's items are made up as it is loaded.
func (i item) figure(l *design.Layout, rule string) figure {
	f := figure{at: i.Pos, layer: i.layer(l)}
	words := strings.ToLower(i.Description)
	starts := func(kinds ...string) bool {
		return slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(words, kind) })
	}
	switch {
	case starts("track"):
		i.track(l, rule, &f)
	case starts("via"):
		f.small, f.layer = true, ""
	case starts("micro via", "blind", "buried"):
		f.small = true
	case starts("pad", "pth pad", "npth pad", "smd pad"):
		f.small = true
		if owner := i.owner(l); owner != nil {
			for _, pad := range owner.Pads {
				if same(pad.At, i.Pos) {
					f.addPolygons(pad.Outlines...)
				}
			}
		}
	case starts("zone", "rule area"):
		i.zone(l, &f)
	case starts("pcb text") || starts("footprint text") || strings.Contains(words, "field "):
		// KiCad names no layer for a footprint's text, and checks it on the silkscreen.
		if owner := i.owner(l); f.layer == "" && owner != nil {
			f.layer = map[bool]string{false: "F.SilkS", true: "B.SilkS"}[owner.Layer == "B.Cu"]
		}
		f.small = true
	case starts("footprint"):
		if owner := i.owner(l); owner != nil {
			f.layer = owner.Layer
			f.addDrawings(l, func(d design.Drawing) bool { return d.Ref == owner.Ref && strings.HasSuffix(d.Layer, ".CrtYd") })
		}
	default:
		f.addDrawings(l, func(d design.Drawing) bool {
			return d.Layer == f.layer && slices.ContainsFunc(d.Path, func(s design.Segment) bool { return givenBy(s, i.Pos) })
		})
	}
	return f
}

func (f *figure) addDrawings(l *design.Layout, wanted func(design.Drawing) bool) {
	for _, d := range l.Drawings {
		if wanted(d) {
			for _, s := range d.Path {
				f.lines = append(f.lines, s.Points())
			}
		}
	}
}

func same(p, q design.Point) bool { return math.Abs(p.X-q.X) < 0.002 && math.Abs(p.Y-q.Y) < 0.002 }

// givenBy reports whether a point is a segment's start or, as KiCad gives an arc, its centre.
func givenBy(s design.Segment, p design.Point) bool {
	return same(s.Start, p) || s.Mid != nil && math.Abs(p.Distance(s.Start)-p.Distance(*s.Mid))+math.Abs(p.Distance(s.Start)-p.Distance(s.End)) < 0.004
}

// layer is KiCad's name for the first that the item is said to be on, which goes by the designer's label.
func (i item) layer(l *design.Layout) (name string) {
	on := strings.LastIndex(i.Description, " on ")
	if on < 0 {
		return ""
	}
	said, longest := strings.ToLower(strings.Replace(i.Description[on+len(" on "):], "Courtyard", "CrtYd", 1)), 0
	for _, layer := range l.Layers {
		for _, label := range []string{layer.Label, layer.Name} {
			if len(label) > longest && strings.HasPrefix(said, strings.ToLower(label)) {
				name, longest = layer.Name, len(label)
			}
		}
	}
	return name
}

// owner is the footprint that the item names, or of several with that designator the nearest.
func (i item) owner(l *design.Layout) (nearest *design.Footprint) {
	words := i.Description + " "
	for n := range l.Footprints {
		f := &l.Footprints[n]
		named := strings.Contains(words, " of "+f.Ref+" ") || i.Description == "Footprint "+f.Ref
		if named && (nearest == nil || f.At.Distance(i.Pos) < nearest.At.Distance(i.Pos)) {
			nearest = f
		}
	}
	return nearest
}

// track tells those that start at one point apart by their length. One stands for its middle, or for its loose end.
func (i item) track(l *design.Layout, rule string, f *figure) {
	_, length, _ := strings.Cut(i.Description, ", length ")
	off := func(t *design.Track) float64 { return math.Abs(t.Length() - number(strings.TrimSuffix(length, " mm"))) }
	var found *design.Track
	for n := range l.Tracks {
		if t := &l.Tracks[n]; t.Layer == f.layer && givenBy(t.Segment, i.Pos) && (found == nil || off(t) < off(found)) {
			found = t
		}
	}
	if found == nil {
		return
	}
	f.lines = [][]design.Point{found.Points()}
	f.at = *cmp.Or(found.Mid, &design.Point{X: (found.Start.X + found.End.X) / 2, Y: (found.Start.Y + found.End.Y) / 2})
	if rule == "track_dangling" {
		if f.at = found.Start; gapAt(l, found, found.End) > gapAt(l, found, found.Start) {
			f.at = found.End
		}
	}
}

// gapAt is the distance from a track's end to the other copper of its net.
func gapAt(l *design.Layout, t *design.Track, end design.Point) float64 {
	var areas figure
	var lines [][]design.Point
	for n := range l.Tracks {
		if other := &l.Tracks[n]; other != t && other.Net == t.Net && other.Layer == t.Layer {
			lines = append(lines, other.Points())
		}
	}
	for _, via := range l.Vias {
		if via.Net == t.Net {
			lines = append(lines, []design.Point{via.At, via.At})
		}
	}
	for _, f := range l.Footprints {
		for _, pad := range f.Pads {
			if pad.Net == t.Net && slices.Contains(pad.Layers, t.Layer) {
				areas.addPolygons(pad.Outlines...)
			}
		}
	}
	for _, zone := range l.Zones {
		if zone.Net == t.Net {
			areas.addPolygons(zone.Fills[t.Layer]...)
		}
	}
	if design.Inside(end, areas.lines...) {
		return 0
	}
	p, q := closest([][]design.Point{{end, end}}, append(lines, areas.lines...))
	return p.Distance(q)
}

// zone is given by a corner of its outline. One on several layers is on none in particular.
func (i item) zone(l *design.Layout, f *figure) {
	for _, zone := range l.Zones {
		ofNet := zone.Net == "" || strings.Contains(netName(i.Description), "["+zone.Net+"]")
		if len(zone.Outline) == 0 || !same(zone.Outline[0], i.Pos) || !ofNet || f.layer != "" && !slices.Contains(zone.Layers, f.layer) {
			continue
		}
		for _, layer := range zone.Layers {
			f.addPolygons(zone.Fills[layer]...)
		}
		if len(f.lines) == 0 {
			f.addPolygons(zone.Outline)
		}
		if len(zone.Layers) > 1 {
			f.layer = ""
		}
		return
	}
}

// stretch is a straight line with the box around it.
type stretch struct{ from, to, low, high design.Point }

func stretches(lines [][]design.Point) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		for _, line := range lines {
			for n, to := range line[1:] {
				from := line[n]
				if !yield(stretch{from, to, design.Point{X: min(from.X, to.X), Y: min(from.Y, to.Y)}, design.Point{X: max(from.X, to.X), Y: max(from.Y, to.Y)}}) {
					return
				}
			}
		}
	}
}

// closest returns the points of two sets of lines that are nearest each other. They are infinitely far apart if a set is empty.
func closest(a, b [][]design.Point) (p, q design.Point) {
	// A zone has too many lines to list for each finding.
	if size := func(lines [][]design.Point) int {
		return lo.SumBy(lines, func(line []design.Point) int { return len(line) })
	}; size(b) > size(a) {
		q, p = closest(b, a)
		return p, q
	}
	least := math.Inf(1)
	q.X = least
	try := func(on, other design.Point) {
		if d := on.Distance(other); d < least {
			p, q, least = on, other, d
		}
	}
	others := slices.Collect(stretches(b))
	for s := range stretches(a) {
		for n := range others {
			t := &others[n]
			if t.low.X-s.high.X >= least || s.low.X-t.high.X >= least || t.low.Y-s.high.Y >= least || s.low.Y-t.high.Y >= least {
				continue
			}
			// Lines are closest where they cross, or else at an end of one.
			x, y := t.to.X-t.from.X, t.to.Y-t.from.Y
			if share := ((t.from.X-s.from.X)*y - (t.from.Y-s.from.Y)*x) / ((s.to.X-s.from.X)*y - (s.to.Y-s.from.Y)*x); share >= 0 && share <= 1 {
				crossing := design.Between(s.from, s.to, share)
				try(crossing, design.Nearest(crossing, t.from, t.to))
			}
			try(s.from, design.Nearest(s.from, t.from, t.to))
			try(s.to, design.Nearest(s.to, t.from, t.to))
			try(design.Nearest(t.from, s.from, s.to), t.from)
			if try(design.Nearest(t.to, s.from, s.to), t.to); least < 1e-6 {
				return p, q
			}
		}
	}
	return p, q
}
