package drawing

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

type colour = color.NRGBA

func rgb(hex uint32) colour {
	return colour{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func css(c colour) string { return fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A) }

func faded(c colour, opacity float64) colour {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

// The colours are for a light ground.
var (
	paper, ink, grey      = rgb(0xffffff), rgb(0x14181f), rgb(0x7b828c)
	topCopper, lowCopper  = rgb(0xd2402f), rgb(0x2f6fd0)
	innerCopper           = []colour{rgb(0x1f9148), rgb(0xd97706), rgb(0x0e9aa7), rgb(0x7d8a12), rgb(0x8a5a3c), rgb(0x5b5fc7)}
	nearPad, farPad, vias = rgb(0xe6b84a), rgb(0x9fc0ea), rgb(0x555c66)
	farInk, keepout       = rgb(0x17479a), rgb(0x7c3aed)
	highlight             = rgb(0xe0119d)
)

// Highlight is the colour of what is lit, as in CSS.
var Highlight = css(highlight)[:len("#rrggbb")]

// coat is some shapes in their colour.
type coat struct {
	shapes
	colour colour
}

// Key explains a colour, which is given as in CSS.
type Key struct {
	Name   say.Text `json:"name"`
	Colour string   `json:"colour"`
	colour colour
}

// scene is all that is drawn but text, in the order of drawing.
type scene struct {
	coats  []coat
	legend []Key
}

// paint adds a coat, and a key for it if it has a name.
func (s *scene) paint(what shapes, c colour, name say.Text) {
	if !what.empty() {
		s.coats = append(s.coats, coat{what, c})
		s.explain(c, name)
	}
}

func (s *scene) explain(c colour, name say.Text) {
	if !name.IsZero() && !slices.ContainsFunc(s.legend, func(k Key) bool { return k.Name.String() == name.String() }) {
		s.legend = append(s.legend, Key{name, css(c), c})
	}
}

// kind is a sort of thing on a layer, or with no layer, through the board.
type kind struct{ layer, what string }

// copper sorts what is on the chosen layers: that of the lit net, or all the rest.
func (p *plan) copper(lit bool) map[kind]*shapes {
	sorted := map[kind]*shapes{}
	var unwanted shapes
	into := func(net, layer, what string) *shapes {
		if lit != (net == p.net && net != "") || layer != "" && !p.shows(layer) {
			return &unwanted
		} else if sorted[kind{layer, what}] == nil {
			sorted[kind{layer, what}] = &shapes{}
		}
		return sorted[kind{layer, what}]
	}
	for _, zone := range p.Zones {
		for _, layer := range zone.Layers {
			if fills := zone.Fills[layer]; zone.Keepout {
				into("", layer, "keepout").border(zone.Outline)
			} else if len(fills) == 0 {
				into(zone.Net, layer, "tracks").border(zone.Outline)
			} else {
				s := into(zone.Net, layer, "zones")
				s.polygons = append(s.polygons, fills...)
			}
		}
	}
	for _, track := range p.Tracks {
		into(track.Net, track.Layer, "tracks").path(track.Width, track.Segment)
	}
	for _, d := range p.Drawings {
		into(d.Net, d.Layer, "tracks").drawing(d)
	}
	for _, f := range p.parts {
		for _, pad := range f.Pads {
			for _, layer := range pad.Layers {
				s := into(pad.Net, layer, "pads")
				s.polygons = append(s.polygons, pad.Outlines...)
			}
		}
	}
	for _, via := range p.Vias {
		if p.reaches(via) {
			into(via.Net, "", "vias").stroke(via.Diameter, via.At)
		}
	}
	return sorted
}

// reaches reports whether a via passes through any of the chosen layers.
func (p *plan) reaches(via design.Via) bool {
	return slices.ContainsFunc(p.layers, func(layer design.Layer) bool { return p.Spans(via, layer.Name) })
}

func (p *plan) colourOf(index int) colour {
	switch name := p.layers[index].Name; {
	case p.Depth(name) < 0 && strings.HasSuffix(name, ".SilkS"):
		return faded(ink, 0.45)
	case p.Depth(name) < 0:
		return faded(innerCopper[len(innerCopper)-1-index%len(innerCopper)], 0.7)
	case p.side(name) == Top:
		return topCopper
	case p.side(name) == Bottom:
		return lowCopper
	default:
		return innerCopper[(p.Depth(name)-1)%len(innerCopper)]
	}
}

// sees reports whether a part's side is among the chosen layers.
func (p *plan) sees(f *part) bool {
	return slices.ContainsFunc(p.layers, func(layer design.Layer) bool {
		return p.side(layer.Name) != "" && p.side(layer.Name) == Bottom == f.bottom
	})
}

func (p *plan) scene() (s scene) {
	for i, layer := range p.layers {
		s.explain(p.colourOf(i), say.Plain(Title(layer)))
	}
	var courtyards, edge, holes, rims, frames, tints, flags shapes
	strength := 1.0
	if p.net != "" {
		strength = 0.3
	}
	p.paintCopper(&s, false, strength)
	if p.net != "" {
		p.paintCopper(&s, true, 1)
	}
	for _, via := range p.Vias {
		if p.reaches(via) {
			holes.stroke(via.Drill, via.At)
		}
	}
	for _, f := range p.parts {
		for _, d := range f.courtyard {
			if p.sees(f) {
				courtyards.path(0, d.Path...)
			}
		}
		if f.lit {
			frames.stroke(0.05, f.box.ring()...)
			tints.polygons = append(tints.polygons, f.box.ring())
		}
		for _, pad := range f.Pads {
			if pad.Drill.X > 0 {
				holes.hole(pad)
				pad.Drill = point{X: pad.Drill.X + 0.12, Y: pad.Drill.Y + 0.12}
				rims.hole(pad)
			}
			if slices.ContainsFunc(f.flags, func(m Mark) bool { return m.Pad == pad.Number }) {
				flags.polygons = append(flags.polygons, pad.Outlines...)
			}
		}
	}
	edge.path(0.15, p.Outline...)
	s.paint(courtyards, faded(grey, 0.6), say.Text{})
	s.paint(flags, highlight, say.F("Flagged pad"))
	s.paint(rims, faded(vias, strength), say.Text{})
	s.paint(holes, paper, say.Text{})
	s.paint(edge, ink, say.Text{})
	if p.around != nil {
		s.explain(highlight, say.Plain(p.around.Ref))
	}
	s.paint(tints, faded(highlight, 0.09), say.Text{})
	s.paint(frames, highlight, say.Text{})
	return s
}

// paintCopper goes from the far layers to the near. Zones are pale, and lie under all the rest, so that they hide nothing.
func (p *plan) paintCopper(s *scene, lit bool, strength float64) {
	sorted := p.copper(lit)
	paint := func(k kind, c colour, name say.Text) {
		// A faded colour would pass for a zone of the lit net.
		if strength < 1 {
			c.R, c.G, c.B = grey.R, grey.G, grey.B
		}
		if sorted[k] != nil {
			s.paint(*sorted[k], faded(c, strength), design.If(strength == 1, name))
		}
	}
	stacked := float64(design.Count(p.layers, func(layer design.Layer) bool { return sorted[kind{layer.Name, "zones"}] != nil }))
	// Greyed zones are less pale, so that the gaps in the plane under a lit net can be seen.
	pale := 0.3
	if strength < 1 {
		pale = 0.7
	}
	for i, layer := range slices.Backward(p.layers) {
		paint(kind{layer.Name, "zones"}, faded(p.colourOf(i), pale/max(1, stacked*0.7)), say.Text{})
	}
	for i, layer := range slices.Backward(p.layers) {
		paint(kind{layer.Name, "keepout"}, keepout, say.F("Rule area"))
		paint(kind{layer.Name, "tracks"}, p.colourOf(i), say.Text{})
		switch pads := (kind{layer.Name, "pads"}); {
		case p.Depth(layer.Name) < 0:
			paint(pads, p.colourOf(i), say.Text{})
		case lit:
			paint(pads, highlight, say.F("Pads of %s", p.net))
		case p.side(layer.Name) != "" && p.side(layer.Name) == Bottom != p.mirrored:
			paint(pads, farPad, say.F("Pad on the far side"))
		default:
			paint(pads, nearPad, say.F("Pad"))
		}
	}
	paint(kind{"", "vias"}, vias, say.F("Via"))
}
