package layoutrules

import (
	"math"

	"fanout/app/internal/hardware/copper"
	"fanout/app/internal/hardware/design"
)

// pour is a zone's fill on one layer.
type pour struct {
	*design.Zone
	layer string
	box   design.Box
	holds func(design.Point) bool
}

func poursOf(l *design.Layout) (pours []*pour) {
	for i, zone := range l.Zones {
		for _, layer := range l.Copper {
			if fills := zone.Fills[layer.Name]; len(fills) > 0 {
				pours = append(pours, &pour{&l.Zones[i], layer.Name, design.Bounds(fills...), copper.Covering(fills...)})
			}
		}
	}
	return pours
}

// buries reports whether a point is in the fill by more than the rounding of curves could explain.
func (p *pour) buries(at design.Point) bool {
	const by = 0.02
	return p.holds(at) && p.holds(design.Point{X: at.X - by, Y: at.Y}) && p.holds(design.Point{X: at.X + by, Y: at.Y}) &&
		p.holds(design.Point{X: at.X, Y: at.Y - by}) && p.holds(design.Point{X: at.X, Y: at.Y + by})
}

// along visits points of a track's middle line that are at most a step apart, with the length that each stands for.
func along(s design.Segment, step float64, visit func(at design.Point, length float64)) {
	points := s.Points()
	for i := 1; i < len(points); i++ {
		a, b := points[i-1], points[i]
		steps := min(math.Ceil(a.Distance(b)/step), 2000)
		for k := 0.5; k < steps; k++ {
			visit(design.Between(a, b, k/steps), a.Distance(b)/steps)
		}
	}
}

// grid returns about so many points that are spread evenly in a polygon, and the area that each stands for.
func grid(polygon []design.Point, count float64) (points []design.Point, each float64) {
	box := design.Bounds(polygon)
	side := math.Sqrt(count)
	w, h := (box.Max.X-box.Min.X)/side, (box.Max.Y-box.Min.Y)/side
	for i := 0.5; i < side; i++ {
		for j := 0.5; j < side; j++ {
			if at := (design.Point{X: box.Min.X + i*w, Y: box.Min.Y + j*h}); design.Inside(at, polygon) {
				points = append(points, at)
			}
		}
	}
	return points, w * h
}
