package drawing

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strconv"

	"fanout/app/internal/hardware/design"
)

// Vector is the whole board, for a viewer that zooms and adds the scale and the legend itself.
type Vector struct {
	// Body is SVG elements, in the board's millimetres. If it is Mirrored, they have been turned over within the Extent.
	Body     []byte
	Mirrored bool
	Legend   []Key
	// Focus is the area to zoom to, to see what is lit.
	Focus Box
}

// In millimetres: the smallest designator, and a line that has no width.
const leastVectorText, hairline = 0.4, 0.04

// LayersFor names the layers that a view would draw, the nearest first.
func LayersFor(l *design.Layout, v View) ([]string, error) {
	p, err := newPlan(l, v)
	if err != nil {
		return nil, err
	}
	return p.names(), nil
}

// SVG draws a view of a board.
func SVG(l *design.Layout, v View) (Vector, error) {
	p, err := newPlan(l, v)
	if err != nil {
		return Vector{}, err
	}
	w := &svg{area: Extent(l), mirrored: p.mirrored}
	s, t := p.scene(), p.letter(w.area, leastVectorText)
	// In a Japanese locale, WebKitGTK draws an image's text only in a font that is named and installed.
	w.WriteString(`<g stroke-linecap="round" stroke-linejoin="round" font-family="Inter,Helvetica,Arial,Liberation Sans,DejaVu Sans,Noto Sans,sans-serif" font-weight="600" text-anchor="middle">`)
	backs := coat{colour: faded(paper, 0.8)}
	for _, l := range t.labels {
		if l.backed {
			backs.polygons = append(backs.polygons, l.box().ring())
		}
	}
	for _, c := range append(s.coats, coat{t.leaders, ink}, backs) {
		w.paint(c)
	}
	for _, l := range t.labels {
		w.write(l)
	}
	w.WriteString("</g>")
	return Vector{w.Bytes(), p.mirrored, s.legend, p.quarter(p.focus(), v.Quadrant)}, nil
}

type svg struct {
	bytes.Buffer
	area     Box
	mirrored bool
}

func (w *svg) point(p point) {
	if w.mirrored {
		p.X = w.area.Left + w.area.Right - p.X
	}
	for _, mm := range [2]float64{p.X, p.Y} {
		w.Write(append(strconv.AppendFloat(w.AvailableBuffer(), math.Round(mm*1000)/1000, 'f', -1, 64), ' '))
	}
}

func (w *svg) paint(c coat) {
	if len(c.polygons) > 0 {
		fmt.Fprintf(w, `<path fill="%s" d="`, css(c.colour))
		for _, polygon := range c.polygons {
			corners := slices.All(polygon)
			// Overlapping polygons add up only if they all go the same way round.
			if !design.Clockwise(polygon) {
				corners = slices.Backward(polygon)
			}
			if len(polygon) > 0 {
				w.WriteByte('M')
			}
			for _, p := range corners {
				w.point(p)
			}
		}
		w.WriteString(`"/>`)
	}
	var widths []float64
	for _, l := range c.lines {
		if !slices.Contains(widths, l.width) {
			widths = append(widths, l.width)
		}
	}
	for _, width := range widths {
		fmt.Fprintf(w, `<path fill="none" stroke="%s" stroke-width="%.4g" d="`, css(c.colour), max(width, hairline))
		for _, l := range c.lines {
			if l.width != width {
				continue
			}
			w.WriteByte('M')
			for _, p := range l.points {
				w.point(p)
			}
			// A dot is drawn only if the pen moves.
			w.WriteString("h.0001")
		}
		w.WriteString(`"/>`)
	}
}

// write sets text large and shrinks it, since browsers round or refuse sizes under a pixel.
func (w *svg) write(l label) {
	w.WriteString(`<text transform="translate(`)
	w.point(l.at)
	fmt.Fprintf(w, `) rotate(%d) scale(%.4g)" y="%g" font-size="100" textLength="%.0f" lengthAdjust="spacingAndGlyphs" fill="%s">`,
		map[bool]int{true: -90}[l.turned], l.size/100, capHeight*50, textWidth(l.text)*100, css(l.colour))
	_ = xml.EscapeText(w, []byte(l.text)) // a buffer takes all
	w.WriteString("</text>")
}
