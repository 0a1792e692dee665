package design

import (
	"math"
	"slices"
)

// Layout is a board file. Lengths are millimetres and places are the board's, with Y downwards.
// Angles are degrees anticlockwise as seen from the top. Layers have KiCad's names, such as F.Cu.
type Layout struct {
	Thickness float64
	// Layers are those in use, and Copper the copper ones, top first. Stackup is empty unless the designer gave one.
	Layers, Copper, Stackup []Layer
	Outline                 []Segment
	// Classes start with the default. ClassOf has each net that is in another.
	Classes    []NetClass
	ClassOf    map[string]string
	Footprints []Footprint
	Tracks     []Track
	Vias       []Via
	Zones      []Zone
	// Drawings are those of the board and of its footprints, on every layer.
	Drawings []Drawing
	// Lettering has a rectangle with room to spare for each text, dimension or table, but for those on silkscreen and documentation layers.
	Lettering []Drawing
	// PlotFolder is the absolute path that the board plots to, or "".
	PlotFolder string
}

// Depth is a layer's place in Copper, or -1.
func (l *Layout) Depth(layer string) int {
	return slices.IndexFunc(l.Copper, func(each Layer) bool { return each.Name == layer })
}

// Spans reports whether a via is on a layer.
func (l *Layout) Spans(via Via, layer string) bool {
	from, to, depth := l.Depth(via.From), l.Depth(via.To), l.Depth(layer)
	return depth >= 0 && min(from, to) <= depth && depth <= max(from, to)
}

// Layer is one of a board's layers. Label is the designer's name for it. The stack-up gives the rest.
type Layer struct {
	Name, Label, Type, Material string
	Thickness, Permittivity     float64
}

// NetClass is the rules for some nets. The tags are the names in a .kicad_pro.
type NetClass struct {
	Name        string
	Clearance   float64
	TrackWidth  float64 `json:"track_width"`
	ViaDiameter float64 `json:"via_diameter"`
	ViaDrill    float64 `json:"via_drill"`
	PairWidth   float64 `json:"diff_pair_width"`
	PairGap     float64 `json:"diff_pair_gap"`
}

// Point is a place, or a size.
type Point struct{ X, Y float64 }

// Distance is that to another point.
func (p Point) Distance(q Point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

// Around returns where a point that is given from an origin lands when it is turned about that.
func (p Point) Around(origin Point, angle float64) Point {
	sin, cos := math.Sincos(angle * math.Pi / 180)
	return Point{origin.X + p.X*cos + p.Y*sin, origin.Y - p.X*sin + p.Y*cos}
}

// Segment is a line, or an arc through Mid.
type Segment struct {
	Start, End Point
	Mid        *Point
}

// Length is measured along an arc.
func (s Segment) Length() float64 {
	if s.Mid == nil {
		return s.Start.Distance(s.End)
	}
	// The chords to and from Mid meet at half the angle that the arc turns through.
	a, b := Point{s.Mid.X - s.Start.X, s.Mid.Y - s.Start.Y}, Point{s.End.X - s.Mid.X, s.End.Y - s.Mid.Y}
	half := math.Atan2(math.Abs(a.X*b.Y-a.Y*b.X), a.X*b.X+a.Y*b.Y)
	if math.Sin(half) < 1e-9 {
		return s.Start.Distance(s.End)
	}
	return s.Start.Distance(s.End) * half / math.Sin(half)
}

// Points returns its ends and, for an arc, enough between them that no chord strays by more than about 2 µm.
func (s Segment) Points() []Point {
	if s.Mid == nil {
		return []Point{s.Start, s.End}
	}
	a, b := Point{s.Mid.X - s.Start.X, s.Mid.Y - s.Start.Y}, Point{s.End.X - s.Start.X, s.End.Y - s.Start.Y}
	cross, aa, bb := 2*(a.X*b.Y-a.Y*b.X), a.X*a.X+a.Y*a.Y, b.X*b.X+b.Y*b.Y
	spoke := Point{(a.Y*bb - b.Y*aa) / cross, (b.X*aa - a.X*bb) / cross}
	radius := math.Hypot(spoke.X, spoke.Y)
	if !(radius < 1e6) {
		return []Point{s.Start, *s.Mid, s.End}
	}
	centre, turn := Point{s.Start.X - spoke.X, s.Start.Y - spoke.Y}, s.Length()/radius
	steps := min(max(int(turn*math.Sqrt(radius/0.016))+1, 2), 128)
	points := append(make([]Point, 0, steps+1), s.Start)
	for i := 1; i < steps; i++ {
		points = append(points, spoke.Around(centre, -math.Copysign(turn, cross)*180/math.Pi*float64(i)/float64(steps)))
	}
	return append(points, s.End)
}

// Footprint is a part on the board. Layer is F.Cu or B.Cu.
type Footprint struct {
	Ref, Value, Name, Layer string
	At                      Point
	Angle                   float64
	Pads                    []Pad
	// Attributes are KiCad's words: smd, through_hole, board_only, exclude_from_pos_files, exclude_from_bom and dnp.
	Attributes []string
}

// Drawing is a line or a shape. Ref is its footprint's designator, if it has one.
type Drawing struct {
	Ref, Layer, Net string
	Path            []Segment
	Width           float64
	Filled          bool
}

// Outlines returns polygons that together cover it: its inside if it is filled, and each stretch of its line.
func (d Drawing) Outlines() (outlines [][]Point) {
	var inside []Point
	for _, s := range d.Path {
		points := s.Points()
		inside = append(inside, points[1:]...)
		for i := 1; i < len(points) && d.Width > 0; i++ {
			from, to := points[i-1], points[i]
			heading := math.Atan2(from.Y-to.Y, to.X-from.X) * 180 / math.Pi
			var stroke []Point
			for end, at := range []Point{to, from} {
				for step := range 13 {
					stroke = append(stroke, Point{Y: d.Width / 2}.Around(at, heading+float64(180*end+15*step)))
				}
			}
			outlines = append(outlines, stroke)
		}
	}
	if d.Filled && len(inside) > 2 {
		outlines = append(outlines, inside)
	}
	return outlines
}

// Pad is a pad of a footprint. Kind is smd, thru_hole, np_thru_hole or connect. Size and Drill are before it is turned.
type Pad struct {
	Number, Net, Kind, Shape string
	Layers                   []string
	At, Size, Drill          Point
	Angle                    float64
	// Outlines are polygons on the board that together cover its copper. Only a custom pad has several.
	Outlines [][]Point
}

// Track is a piece of copper of one width.
type Track struct {
	Segment
	Net, Layer string
	Width      float64
}

// Via joins the copper layers between From and To.
type Via struct {
	Net, From, To   string
	At              Point
	Diameter, Drill float64
}

// Zone is a pour, or a rule area if Keepout is set. Fills are its polygons as they were saved, by layer.
type Zone struct {
	Net     string
	Layers  []string
	Keepout bool
	// Ref is its footprint's designator, if it has one. Forbids are what a rule area keeps out: tracks, vias, pads, copperpour and footprints.
	Ref     string
	Forbids []string
	Outline []Point
	Fills   map[string][][]Point
	// Rim is the width of a line that goes round each fill and is part of it, as KiCad 5 saved them.
	Rim float64
}
