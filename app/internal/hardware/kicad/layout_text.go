package kicad

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
)

// readLettering notes the room that a text, a dimension, a table or the like may take, on the layers that shape the board.
func (r *layoutReader) readLettering(item *sexpr.Node, of *design.Footprint) {
	layer := item.Value("layer")
	if layer == "" || slices.ContainsFunc([]string{".SilkS", ".Fab", ".CrtYd", ".User"}, func(end string) bool { return strings.HasSuffix(layer, end) }) {
		return
	}
	// add takes a rectangle about a point of the footprint.
	add := func(at design.Point, angle, left, right, half float64) {
		at = at.Around(of.At, of.Angle)
		d, corners := design.Drawing{Ref: of.Ref, Layer: layer, Filled: true}, []design.Point{{X: -left, Y: -half}, {X: right, Y: -half}, {X: right, Y: half}, {X: -left, Y: half}}
		for i, corner := range corners {
			d.Path = append(d.Path, design.Segment{Start: corner.Around(at, angle), End: corners[(i+1)%4].Around(at, angle)})
		}
		r.Lettering = append(r.Lettering, d)
	}
	at, effects := item.Child("at"), item.Child("effects")
	switch head := item.Head(); head {
	case "gr_text", "fp_text", "property":
		if item.Flag("hide") || effects.Flag("hide") {
			return
		}
		words := item.Arg(1)
		if head == "gr_text" {
			words = item.Arg(0)
		}
		// The font's size is its height, then its width. No glyph is over 1.4 wide, and a variable may be long.
		size, longest, lines := pointOf(effects.Child("font").Child("size")), 0, strings.Split(words, "\n")
		for _, line := range lines {
			longest = max(longest, utf8.RuneCountInString(line)+20*strings.Count(line, "${")+4*strings.Count(line, "\t"))
		}
		justify, margin := effects.Child("justify"), size.X/2+effects.Child("font").Number("thickness")
		left, half := 0.7*size.Y*float64(longest), 0.85*size.X*float64(len(lines))
		right := left
		if justify.Flag("left") || justify.Flag("right") {
			// A footprint's text may be turned over to stay upright.
			if left, right = 2*left, 2*right; head == "gr_text" && justify.Flag("left") != justify.Flag("mirror") {
				left = 0
			} else if head == "gr_text" {
				right = 0
			}
		}
		if justify.Flag("top") || justify.Flag("bottom") {
			half *= 2
		}
		add(pointOf(at), number(at.Arg(2)), left+margin, right+margin, half+margin/2)
	case "target", "barcode":
		size := max(number(item.Child("size").Arg(0)), number(item.Child("size").Arg(1)))
		add(pointOf(at), 0, size, size, size)
	case "gr_text_box", "fp_text_box", "table_cell", "dimension":
		points := corners(item)
		if len(points) == 0 {
			points = []design.Point{pointOf(item.Child("start")), pointOf(item.Child("end"))}
		}
		box, margin := design.Bounds(points), 1+math.Abs(item.Number("height"))
		add(design.Point{X: box.Min.X, Y: box.Centre().Y}, of.Angle, margin, box.Size().X+margin, box.Size().Y/2+margin)
	}
	for _, inner := range slices.Concat(item.Children("gr_text"), item.Child("cells").Args()) {
		r.readLettering(inner, of)
	}
}
