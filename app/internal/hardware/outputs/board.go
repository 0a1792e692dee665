package outputs

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/gerber"
)

const edgeCuts = "Edge.Cuts"

// board is a layout in the terms of its manufacturing files.
type board struct {
	layout *design.Layout
	holes  []hole
	// edge is the outline, with a width that lets it be compared as a picture.
	edge []gerber.Shape
	// frame is where files are compared. A drawing sheet lies beyond it.
	frame box
}

type hole struct {
	gerber.Hole
	ref, net string
}

const edgeWidth = 0.1

func newBoard(l *design.Layout) board {
	b := board{layout: l, frame: box{}.Grown(1000)}
	for _, s := range l.Outline {
		b.edge = append(b.edge, strokes(gerber.Shape{Width: edgeWidth}, s.Points())...)
	}
	all := slices.Clone(b.edge)
	for _, f := range l.Footprints {
		for _, pad := range f.Pads {
			all = append(all, gerber.Shape{From: pad.At, To: pad.At})
			if !strings.HasSuffix(pad.Kind, "thru_hole") || min(pad.Drill.X, pad.Drill.Y) <= 0 {
				continue
			}
			x, y := max(pad.Drill.X-pad.Drill.Y, 0)/2, max(pad.Drill.Y-pad.Drill.X, 0)/2
			h := gerber.Hole{From: point{X: -x, Y: -y}.Around(pad.At, pad.Angle), To: point{X: x, Y: y}.Around(pad.At, pad.Angle), Diameter: min(pad.Drill.X, pad.Drill.Y), Plating: gerber.Plated}
			if pad.Kind == "np_thru_hole" {
				h.Plating = gerber.Bare
			}
			b.holes = append(b.holes, hole{h, f.Ref, pad.Net})
		}
	}
	for _, via := range l.Vias {
		b.holes = append(b.holes, hole{gerber.Hole{From: via.At, To: via.At, Diameter: via.Drill, Plating: gerber.Plated}, "", via.Net})
	}
	if len(b.edge) > 0 {
		b.frame = extent(all...).Grown(3)
	}
	return b
}

func strokes(pen gerber.Shape, path []point) (shapes []gerber.Shape) {
	for i := 1; i < len(path); i++ {
		pen.From, pen.To = path[i-1], path[i]
		shapes = append(shapes, pen)
	}
	return shapes
}

func (b board) isCopper(layer string) bool { return b.layout.Depth(layer) >= 0 }
func (b board) isInner(layer string) bool {
	return b.layout.Depth(layer) > 0 && b.layout.Depth(layer) < len(b.layout.Copper)-1
}

// padShapes returns the pads on a layer, but for those that left is true of.
func (b board) padShapes(layer string, left func(design.Pad) bool) (shapes []gerber.Shape) {
	inner := b.isInner(layer)
	for _, f := range b.layout.Footprints {
		for _, pad := range f.Pads {
			// A plated hole has its pad on every inner layer, whichever it lists.
			if (slices.Contains(pad.Layers, layer) || pad.Kind == "thru_hole" && inner) && !left(pad) {
				for _, outline := range pad.Outlines {
					if len(outline) > 2 {
						shapes = append(shapes, gerber.Shape{Corners: outline, Flashed: true, Ref: f.Ref, Net: pad.Net})
					}
				}
			}
		}
	}
	return shapes
}

// viaShapes returns the vias that pass a copper layer.
func (b board) viaShapes(layer string) (shapes []gerber.Shape) {
	for _, via := range b.layout.Vias {
		if b.layout.Spans(via, layer) {
			shapes = append(shapes, gerber.Shape{From: via.At, To: via.At, Width: via.Diameter, Flashed: true, Net: via.Net})
		}
	}
	return shapes
}

// drawn returns a layer's pours, drawings and tracks, in that order, so that the most telling is on top.
func (b board) drawn(layer string) (shapes []gerber.Shape) {
	for _, zone := range b.layout.Zones {
		for _, fill := range zone.Fills[layer] {
			if corners := ring(fill); len(corners) > 2 {
				shapes = append(shapes, gerber.Shape{Corners: corners, Net: zone.Net})
				if zone.Rim > 0 {
					shapes = append(shapes, strokes(gerber.Shape{Width: zone.Rim, Net: zone.Net}, append(slices.Clip(corners), corners[0]))...)
				}
			}
		}
	}
	shapes = append(shapes, shapesOf(b.layout.Drawings, layer)...)
	for _, track := range b.layout.Tracks {
		if track.Layer == layer {
			shapes = append(shapes, strokes(gerber.Shape{Width: track.Width, Net: track.Net}, track.Points())...)
		}
	}
	return shapes
}

func shapesOf(drawings []design.Drawing, layer string) (shapes []gerber.Shape) {
	for _, d := range drawings {
		if d.Layer != layer {
			continue
		}
		var inside []point
		for _, s := range d.Path {
			path := s.Points()
			if inside = append(inside, path...); d.Width > 0 {
				shapes = append(shapes, strokes(gerber.Shape{Width: d.Width, Ref: d.Ref, Net: d.Net}, path)...)
			}
		}
		if inside = ring(inside); d.Filled && len(inside) > 2 {
			shapes = append(shapes, gerber.Shape{Corners: inside, Ref: d.Ref, Net: d.Net})
		}
	}
	return shapes
}

// unfilled returns the zones on a layer that were saved with no fill, which a plug-in may fill as it plots.
func (b board) unfilled(layer string) (shapes []gerber.Shape) {
	for _, zone := range b.layout.Zones {
		if !zone.Keepout && len(zone.Fills) == 0 && len(zone.Outline) > 2 && slices.Contains(zone.Layers, layer) {
			shapes = append(shapes, gerber.Shape{Corners: zone.Outline})
		}
	}
	return shapes
}
