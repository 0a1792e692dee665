// Package drawing draws a board's layers in 2D: as a PNG for a model, and as an SVG for the window.
package drawing

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// View says what to draw. With nothing set, it is the whole of the top.
type View struct {
	// Layers are KiCad's names, the designer's labels, or top, bottom and all. Without any, those of Around or Net are drawn.
	Layers []string
	// From is Top or Bottom, the side that the board is seen from. Without it, the layers decide.
	From string
	// Around is a part to light and enlarge, and Net a net.
	Around, Net string
	// Quadrant enlarges a quarter of what would be shown, from 1 to 4 in reading order.
	Quadrant int
	Marks    []Mark
}

// Mark lights a part. If Pad is set, the pad with that number is flagged with the short Label, or else with its number.
type Mark struct{ Ref, Pad, Label string }

// The names that stand for several layers. A side is its copper and its silkscreen, and All is the copper layers.
const (
	Top    = "top"
	Bottom = "bottom"
	All    = "all"
)

// plan is a View whose names have been found on the board.
type plan struct {
	*design.Layout
	// layers start with the nearest to the eye.
	layers   []design.Layer
	mirrored bool
	parts    []*part
	around   *part
	net      string
}

// part is a footprint with the area that it takes.
type part struct {
	*design.Footprint
	box       Box
	courtyard []design.Drawing
	bottom    bool
	lit       bool
	flags     []Mark
}

func newPlan(l *design.Layout, v View) (p *plan, err error) {
	if l == nil || len(l.Copper) == 0 {
		return nil, say.Errorf("the board has no copper layers to draw")
	} else if v.Quadrant < 0 || v.Quadrant > 4 {
		return nil, say.Errorf("quadrant must be 1 to 4")
	}
	p = &plan{Layout: l}
	p.findParts()
	if v.Around != "" {
		if p.around, err = p.light(v.Around); err != nil {
			return nil, err
		}
	}
	for _, mark := range v.Marks {
		marked, err := p.light(mark.Ref)
		if err != nil {
			return nil, err
		} else if mark.Pad == "" {
			continue
		} else if !slices.ContainsFunc(marked.Pads, func(pad design.Pad) bool { return pad.Number == mark.Pad }) {
			return nil, say.Errorf("%s has no pad %q", marked.Ref, mark.Pad)
		}
		marked.flags = append(marked.flags, mark)
	}
	if v.Net != "" {
		if p.net, err = design.Match(say.F("net"), v.Net, Nets(l), nil); err != nil {
			return nil, err
		}
	}
	if len(v.Layers) == 0 {
		v.Layers = p.usualLayers()
	}
	if err = p.choose(v.Layers); v.From != "" {
		p.mirrored = v.From == Bottom
	}
	return p, err
}

// Parts are the designators of the footprints, in natural order.
func Parts(l *design.Layout) (refs []string) {
	for _, f := range l.Footprints {
		if f.Ref != "" {
			refs = append(refs, f.Ref)
		}
	}
	slices.SortFunc(refs, text.Natural)
	return slices.Compact(refs)
}

// Nets are the names of those that have copper, in natural order.
func Nets(l *design.Layout) []string {
	nets := map[string]bool{}
	for _, f := range l.Footprints {
		for _, pad := range f.Pads {
			nets[pad.Net] = true
		}
	}
	for _, track := range l.Tracks {
		nets[track.Net] = true
	}
	for _, zone := range l.Zones {
		nets[zone.Net] = true
	}
	delete(nets, "")
	return slices.SortedFunc(maps.Keys(nets), text.Natural)
}

func (p *plan) findParts() {
	byRef := map[string][]*part{}
	for i := range p.Footprints {
		f := &part{Footprint: &p.Footprints[i], box: nothing, bottom: p.side(p.Footprints[i].Layer) == Bottom}
		for _, pad := range f.Pads {
			f.box.Cover(padBox(pad))
		}
		p.parts, byRef[f.Ref] = append(p.parts, f), append(byRef[f.Ref], f)
	}
	for _, d := range p.Drawings {
		if owners := byRef[d.Ref]; d.Ref != "" && len(owners) > 0 && len(d.Path) > 0 && strings.HasSuffix(d.Layer, ".CrtYd") {
			// Holes and logos often share a designator.
			owner := slices.MinFunc(owners, func(a, b *part) int {
				return cmp.Compare(a.At.Distance(d.Path[0].Start), b.At.Distance(d.Path[0].Start))
			})
			owner.courtyard = append(owner.courtyard, d)
			for _, line := range polylines(d.Path) {
				owner.box.add(line...)
			}
		}
	}
	for _, f := range p.parts {
		if f.box.empty() {
			f.box = at(f.At, 1, 1)
		}
	}
}

func (p *plan) light(asked string) (*part, error) {
	ref, err := design.Match(say.F("part"), asked, Parts(p.Layout), nil)
	if err != nil {
		return nil, err
	}
	found := p.parts[slices.IndexFunc(p.parts, func(f *part) bool { return f.Ref == ref })]
	found.lit = true
	return found, nil
}

// side is Top or Bottom, or "" for a layer that is on neither. KiCad 5 let the designer rename the copper.
func (p *plan) side(layer string) string {
	switch {
	case strings.HasPrefix(layer, "F.") || layer == p.Copper[0].Name:
		return Top
	case strings.HasPrefix(layer, "B.") || layer == p.Copper[len(p.Copper)-1].Name:
		return Bottom
	}
	return ""
}

// usualLayers are the part's side and the layers that the net runs on.
func (p *plan) usualLayers() (names []string) {
	if p.around != nil {
		names = []string{map[bool]string{false: Top, true: Bottom}[p.around.bottom]}
	}
	for _, layer := range p.Copper {
		if p.net != "" && p.runsOn(layer.Name) {
			names = append(names, layer.Name)
		}
	}
	if names == nil {
		return []string{Top}
	}
	return names
}

func (p *plan) runsOn(layer string) bool {
	return slices.ContainsFunc(p.Tracks, func(t design.Track) bool { return t.Net == p.net && t.Layer == layer }) ||
		slices.ContainsFunc(p.Zones, func(z design.Zone) bool { return z.Net == p.net && slices.Contains(z.Layers, layer) }) ||
		slices.ContainsFunc(p.parts, func(f *part) bool {
			return slices.ContainsFunc(f.Pads, func(pad design.Pad) bool {
				return pad.Net == p.net && pad.Drill.X == 0 && slices.Contains(pad.Layers, layer)
			})
		})
}

// choose finds layers by their names. The board is seen from below if the first that is on a side is on the bottom.
func (p *plan) choose(names []string) error {
	for _, name := range names {
		found := p.named(name)
		if found == nil {
			var others []design.Layer
			for _, layer := range p.Layers {
				if p.Depth(layer.Name) < 0 {
					others = append(others, layer)
				}
			}
			return say.Errorf("there is no layer %q; there are top, bottom, all, %s", name, titles(slices.Concat(p.Copper, others)))
		}
		for _, layer := range found {
			if !p.shows(layer.Name) {
				p.layers = append(p.layers, layer)
			}
		}
	}
	if i := slices.IndexFunc(p.layers, func(layer design.Layer) bool { return p.side(layer.Name) != "" }); i >= 0 {
		p.mirrored = p.side(p.layers[i].Name) == Bottom
	}
	return nil
}

func (p *plan) named(name string) []design.Layer {
	want := design.Squash(name)
	find := func(is func(design.Layer) bool) []design.Layer {
		if i := slices.IndexFunc(p.Layers, is); i >= 0 {
			return p.Layers[i : i+1]
		}
		return nil
	}
	byName := func(name string) []design.Layer { return find(func(l design.Layer) bool { return l.Name == name }) }
	switch want {
	case "":
		return nil
	case Top:
		return slices.Concat(p.Copper[:1], byName("F.SilkS"))
	case Bottom:
		return slices.Concat(p.Copper[len(p.Copper)-1:], byName("B.SilkS"))
	case All:
		return p.Copper
	}
	if exact := byName(name); exact != nil {
		return exact
	}
	return find(func(l design.Layer) bool {
		return slices.Contains([]string{design.Squash(l.Name), design.Squash(l.Label), design.Squash(strings.TrimSuffix(l.Name, ".Cu"))}, want)
	})
}

func (p *plan) shows(layer string) bool {
	return slices.ContainsFunc(p.layers, func(each design.Layer) bool { return each.Name == layer })
}

// Title is a layer's name, with the designer's if that says more.
func Title(layer design.Layer) string {
	if layer.Label == "" || layer.Label == layer.Name || !strings.HasSuffix(layer.Name, ".Cu") && strings.HasPrefix(layer.Label, layer.Name[:min(3, len(layer.Name))]) {
		return layer.Name
	}
	return layer.Name + " (" + layer.Label + ")"
}

func titles(layers []design.Layer) string {
	var names []string
	for _, layer := range layers {
		names = append(names, Title(layer))
	}
	return strings.Join(names, ", ")
}

// Extent is the whole board with a margin, and any copper or part that lies off it.
func Extent(l *design.Layout) Box {
	b := nothing
	for _, line := range polylines(l.Outline) {
		b.add(line...)
	}
	for _, f := range l.Footprints {
		for _, pad := range f.Pads {
			b.Cover(padBox(pad))
		}
	}
	for _, track := range l.Tracks {
		b.add(track.Start, track.End)
	}
	for _, via := range l.Vias {
		b.add(via.At)
	}
	if b.empty() {
		b = Box{Right: 20, Bottom: 20}
	}
	return b.grown(1 + max(b.Width(), b.Height())/50)
}

// focus is the part or the net with enough around it to tell where it is, or else the whole board.
func (p *plan) focus() Box {
	b := nothing
	switch {
	case p.around != nil:
		b = p.around.box.grown(4)
	case p.net != "":
		for _, shapes := range p.copper(true) {
			b.Cover(shapes.box())
		}
		b = b.grown(2.5)
	}
	if b.empty() {
		return Extent(p.Layout)
	}
	return at(b.middle(), max(b.Width(), b.Height()*0.6, 12), max(b.Height(), b.Width()*0.5, 10))
}

// quarter overlaps its neighbours, so that a part on the line is whole in one of them.
func (p *plan) quarter(b Box, number int) Box {
	if number == 0 {
		return b
	}
	const size = 0.56
	column, row := (number-1)%2, (number-1)/2
	if p.mirrored {
		column = 1 - column
	}
	left, top := b.Left+float64(column)*(1-size)*b.Width(), b.Top+float64(row)*(1-size)*b.Height()
	return Box{left, top, left + size*b.Width(), top + size*b.Height()}
}
