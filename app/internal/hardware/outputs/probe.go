package outputs

import (
	"context"
	"math"
	"slices"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/gerber"
	"fanout/helpers/say"
)

// A difference counts if a disc of one of these radii fits in it. Curves are written as polygons, which stray by
// up to 5 µm, and a pour's edge moves a little each time that it is filled.
const (
	fine   = 0.01
	coarse = 0.03
)

// difference is one way in which files and a board disagree.
type difference struct {
	what     say.Text
	ref, net string
	at       *design.Place
	// vague marks one at the edge of a pour, which is mostly the result of another.
	vague bool
}

func placeOf(p point, layer string) *design.Place {
	return &design.Place{X: math.Round(p.X*1000) / 1000, Y: math.Round(p.Y*1000) / 1000, Layer: layer}
}

func isPour(s gerber.Shape) bool { return s.Corners != nil && !s.Flashed }

var compass = [8]point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: .7071, Y: .7071}, {X: -.7071, Y: .7071}, {X: .7071, Y: -.7071}, {X: -.7071, Y: -.7071}}

func toward(p, way point, by float64) point { return point{X: p.X + way.X*by, Y: p.Y + way.Y*by} }

// probes visits points at a depth inside a shape's edge, until visit returns false. For a pour, and for a shape
// that erases, it also visits those outside, where the other picture may have filled a gap.
func probes(s gerber.Shape, depth float64, visit func(point) bool) {
	outside := isPour(s) || s.Clear
	edge := func(a, b point, offsets ...float64) bool {
		length := a.Distance(b)
		if length < 1e-6 {
			return true
		}
		normal, steps := point{X: (a.Y - b.Y) / length, Y: (b.X - a.X) / length}, min(math.Ceil(length/0.4), 2000)
		for i := 0.5; i < steps; i++ {
			for _, offset := range offsets {
				if !visit(toward(design.Between(a, b, i/steps), normal, offset)) {
					return false
				}
			}
		}
		return true
	}
	if s.Corners == nil {
		reach := max(s.Width/2-depth, 0)
		for _, way := range compass {
			if !visit(toward(s.From, way, reach)) || s.From != s.To && !visit(toward(s.To, way, reach)) {
				return
			}
		}
		edge(s.From, s.To, reach, -reach)
		return
	}
	last, offsets := s.Corners[len(s.Corners)-1], []float64{lo.Ternary(design.Clockwise(s.Corners), depth, -depth)}
	if outside {
		offsets = append(offsets, -offsets[0])
	}
	for _, corner := range s.Corners {
		if !edge(last, corner, offsets...) {
			return
		}
		last = corner
	}
}

// sheet is one layer, as the board has it and as a file does.
type sheet struct {
	layer       string
	board, file []gerber.Shape
	frame       box
	// Nothing is compared under ignored, and under spare the file may have a pour.
	ignored, spare []gerber.Shape
	// rough allows every shape what a pour is allowed.
	rough        bool
	lacks, extra say.Text
}

// compare looks along the edges of every shape that only one side has. How a picture is cut into shapes does not matter.
func (s sheet) compare(ctx context.Context) []difference {
	ownBoard, ownFile, found := s.cancel()
	if len(ownBoard)+len(ownFile) == 0 {
		return found
	}
	board, file, ignored := newCanvas(s.board, s.frame), newCanvas(s.file, s.frame), newCanvas(s.ignored, s.frame)
	spare := newCanvas(s.spare, s.frame)
	look := func(shapes []gerber.Shape, own, other *canvas) {
		for _, shape := range shapes {
			if ctx.Err() != nil || len(found) > 5000 {
				return
			}
			radius := fine
			if isPour(shape) || s.rough {
				radius = coarse
			}
			probes(shape, radius*1.1, func(p point) bool {
				theirs := other.at(p)
				if theirs != nil && !isPour(shape) && !shape.Clear || !s.frame.Holds(p) {
					return true
				}
				ours := own.at(p)
				if (ours == nil) == (theirs == nil) || ignored.at(p) != nil || slices.ContainsFunc(compass[:], func(way point) bool {
					q := toward(p, way, radius)
					return (own.at(q) == nil) != (ours == nil) || (other.at(q) == nil) != (theirs == nil)
				}) {
					return true
				}
				what, there := s.extra, file.at(p)
				if there == nil {
					what, there = s.lacks, board.at(p)
				} else if isPour(*there) && spare.at(p) != nil {
					return true
				}
				found = append(found, difference{what, there.Ref, there.Net, placeOf(p, s.layer), isPour(*there)})
				return false
			})
		}
	}
	look(ownBoard, board, file)
	look(ownFile, file, board)
	return found
}

// cancel returns the shapes that only one side has, and the tracks that only differ in width.
func (s sheet) cancel() (ownBoard, ownFile []gerber.Shape, found []difference) {
	ends := func(shape gerber.Shape) [2][2]int32 {
		a, b := square(shape.From, 0.002), square(shape.To, 0.002)
		if slices.Compare(a[:], b[:]) > 0 {
			a, b = b, a
		}
		return [2][2]int32{a, b}
	}
	strokes, pours, met := make(map[[2][2]int32][]int, len(s.board)), map[int][]int{}, make([]bool, len(s.board))
	for i, shape := range s.board {
		if shape.Corners == nil {
			strokes[ends(shape)] = append(strokes[ends(shape)], i)
		} else if isPour(shape) {
			pours[len(shape.Corners)] = append(pours[len(shape.Corners)], i)
		}
	}
	widths := map[int]float64{}
	for _, shape := range s.file {
		matched := false
		switch {
		case shape.Clear:
		case isPour(shape):
			corners := ring(shape.Corners)
			for _, i := range pours[len(corners)] {
				if slices.EqualFunc(corners, s.board[i].Corners, func(p, q point) bool { return near(p, q, 0.002) }) {
					met[i], matched = true, true
				}
			}
		case shape.Corners != nil:
		default:
			for _, i := range strokes[ends(shape)] {
				if math.Abs(s.board[i].Width-shape.Width) < 0.002 {
					met[i], matched = true, true
				} else if shape.From != shape.To && !shape.Flashed {
					widths[i] = shape.Width
				}
			}
		}
		if !matched {
			ownFile = append(ownFile, shape)
		}
	}
	for i, shape := range s.board {
		if width, other := widths[i]; other && !met[i] && shape.Net != "" {
			found = append(found, difference{what: say.F("a track is %.4g mm wide on the board and %.4g mm in the file", shape.Width, width), net: shape.Net, at: placeOf(design.Between(shape.From, shape.To, 0.5), s.layer)})
		} else if !met[i] {
			ownBoard = append(ownBoard, shape)
		}
	}
	return ownBoard, ownFile, found
}

// ring returns a polygon's corners with none repeated.
func ring(corners []point) []point {
	corners = slices.Compact(slices.Clone(corners))
	if n := len(corners); n > 1 && corners[0] == corners[n-1] {
		return corners[:n-1]
	}
	return corners
}

// openings compares a mask or a stencil, whose margins are the plot's to choose: each pad must have
// an opening, and each opening must be at something that the board has on that layer.
func (s sheet) openings(ctx context.Context) (found []difference) {
	file, allowed := newCanvas(s.file, s.frame), newCanvas(slices.Concat(s.board, s.ignored), s.frame)
	for _, shape := range s.board {
		b := bounds(shape)
		open := file.at(b.Centre()) != nil || !s.frame.Holds(b.Centre())
		if !open {
			probes(shape, min(b.Size().X, b.Size().Y, 0.8)/4, func(p point) bool {
				open = open || file.at(p) != nil
				return !open
			})
		}
		if !open {
			found = append(found, difference{what: s.lacks, ref: shape.Ref, at: placeOf(b.Centre(), s.layer)})
		}
	}
	for i, shape := range s.file {
		b := file.boxes[i]
		if ctx.Err() != nil || len(found) > 5000 {
			break
		} else if !shape.Clear && s.frame.Holds(b.Centre()) && allowed.at(b.Centre()) == nil && !slices.ContainsFunc(allowed.boxes, b.Grown(0.3).Meets) {
			found = append(found, difference{what: s.extra, ref: shape.Ref, at: placeOf(b.Centre(), s.layer)})
		}
	}
	return found
}
