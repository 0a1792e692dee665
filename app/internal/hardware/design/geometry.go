package design

import (
	"math"
	"slices"
)

// Box is an upright rectangle.
type Box struct{ Min, Max Point }

// Bounds returns the box around some polygons. That of none holds and meets nothing.
func Bounds(polygons ...[]Point) Box {
	b := Box{Point{X: math.Inf(1), Y: math.Inf(1)}, Point{X: math.Inf(-1), Y: math.Inf(-1)}}
	for _, polygon := range polygons {
		for _, p := range polygon {
			if !b.Holds(p) {
				b.Min.X, b.Min.Y, b.Max.X, b.Max.Y = min(b.Min.X, p.X), min(b.Min.Y, p.Y), max(b.Max.X, p.X), max(b.Max.Y, p.Y)
			}
		}
	}
	return b
}

// Grown is the box with a margin.
func (b Box) Grown(by float64) Box {
	return Box{Point{X: b.Min.X - by, Y: b.Min.Y - by}, Point{X: b.Max.X + by, Y: b.Max.Y + by}}
}

// Size is its width and height, which are zero if it is empty.
func (b Box) Size() Point { return Point{max(b.Max.X-b.Min.X, 0), max(b.Max.Y-b.Min.Y, 0)} }

// Area is zero if it is empty.
func (b Box) Area() float64 { return b.Size().X * b.Size().Y }

// Centre is the origin if it is empty.
func (b Box) Centre() Point {
	if b.Min.X > b.Max.X {
		return Point{}
	}
	return Between(b.Min, b.Max, 0.5)
}

// Holds reports whether a point is in the box or on its edge.
func (b Box) Holds(p Point) bool { return b.Meets(Box{p, p}) }

// Meets reports whether two boxes have a point in common.
func (b Box) Meets(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X && b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

// Inside reports whether a point is in any of some polygons. A fill's holes, which KiCad joins to its edge by slits, are outside.
func Inside(p Point, polygons ...[]Point) bool {
	return slices.ContainsFunc(polygons, func(corners []Point) (inside bool) {
		before := len(corners) - 1
		for i, corner := range corners {
			inside, before = inside != Crosses(p, corners[before], corner), i
		}
		return inside
	})
}

// Crosses reports whether a ray from p to the right meets the line from a to b.
func Crosses(p, a, b Point) bool {
	if a.Y > b.Y {
		a, b = b, a // so that both sides of a slit round alike
	}
	return a.Y <= p.Y && p.Y < b.Y && p.X < a.X+(p.Y-a.Y)*(b.X-a.X)/(b.Y-a.Y)
}

// Nearest returns the point of the line from a to b that is nearest to p.
func Nearest(p, a, b Point) Point { return Between(a, b, Share(p, a, b)) }

// Share is how far along the line from a to b its nearest point to p is, from 0 to 1.
func Share(p, a, b Point) float64 {
	x, y := b.X-a.X, b.Y-a.Y
	if x == 0 && y == 0 {
		return 0
	}
	return min(max(((p.X-a.X)*x+(p.Y-a.Y)*y)/(x*x+y*y), 0), 1)
}

// Between is the point that is a share of the way from a to b.
func Between(a, b Point, share float64) Point {
	return Point{X: a.X + (b.X-a.X)*share, Y: a.Y + (b.Y-a.Y)*share}
}

// Distance is that from a point to the nearest of some polygons: zero inside one, and infinite if there are none.
func Distance(p Point, polygons ...[]Point) float64 {
	if Inside(p, polygons...) {
		return 0
	}
	return ToEdge(p, polygons...)
}

// ToEdge is the distance from a point, inside or outside, to the nearest edge of some polygons.
func ToEdge(p Point, polygons ...[]Point) float64 {
	least := math.Inf(1)
	for _, polygon := range polygons {
		for i, a := range polygon {
			least = min(least, p.Squared(Nearest(p, a, polygon[(i+1)%len(polygon)])))
		}
	}
	return math.Sqrt(least)
}

// Squared is the square of the distance to another point, which is quicker to compare.
func (p Point) Squared(q Point) float64 { return (p.X-q.X)*(p.X-q.X) + (p.Y-q.Y)*(p.Y-q.Y) }

// Area is that of a polygon.
func Area(corners []Point) float64 { return math.Abs(signedArea(corners)) }

// Clockwise says which way a polygon goes round, as a board is seen from above.
func Clockwise(corners []Point) bool { return signedArea(corners) >= 0 }

func signedArea(corners []Point) (area float64) {
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		area += a.X*b.Y - b.X*a.Y
	}
	return area / 2
}

// Local is a place on the board as seen from the footprint, before that is turned.
func (f *Footprint) Local(p Point) Point {
	return Point{p.X - f.At.X, p.Y - f.At.Y}.Around(Point{}, -f.Angle)
}

// PadBounds is the box around the centres of its pads, as seen from the footprint.
func (f *Footprint) PadBounds() Box {
	centres := make([]Point, len(f.Pads))
	for i, pad := range f.Pads {
		centres[i] = f.Local(pad.At)
	}
	return Bounds(centres)
}
