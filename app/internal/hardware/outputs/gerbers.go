package outputs

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/gerber"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// plot is a Gerber file of a layer that is compared.
type plot struct {
	file
	layer string
	*gerber.Image
	found []difference
}

var (
	innerName      = plain.Pattern(`in(\d+)cu$|cuin(\d+)$`)
	innerExtension = plain.Pattern(`(?i)\.g[lp]?\d+l?$`)
	innerFunction  = plain.Pattern(`^Copper,L(\d+),`)
)

// layerOf goes by what a Gerber says it is, then by its name, then by its extension. An inner layer may be one that the board lacks.
func (b board) layerOf(f file, all []file) string {
	copper := b.layout.Copper
	inner := func(n int) string {
		if n > 0 && n < len(copper)-1 {
			return copper[n].Name
		}
		return "In" + strconv.Itoa(n) + ".Cu"
	}
	top, bottom := "F.Cu", "B.Cu"
	if len(copper) > 0 {
		top, bottom = copper[0].Name, copper[len(copper)-1].Name
	}
	if m := innerFunction().FindStringSubmatch(f.function); m != nil {
		if n, _ := strconv.Atoi(m[1]); n == 1 {
			return top
		} else if !strings.Contains(f.function, ",Bot") {
			return inner(n - 1)
		}
		return bottom
	} else if f.function != "" {
		function, _, _ := strings.Cut(strings.ToLower(f.function), ",")
		side := map[bool]string{true: "F.", false: "B."}[strings.Contains(f.function, ",Top")]
		return map[string]string{"soldermask": side + "Mask", "paste": side + "Paste", "profile": edgeCuts}[function]
	}
	name, longest, best := words(design.Stem(f.name)), 0, ""
	for _, layer := range b.layout.Layers {
		for _, label := range []string{layer.Name, layer.Label} {
			if len(label) > longest && strings.HasSuffix(name, words(label)) {
				longest, best = len(label), layer.Name
			}
		}
	}
	if best != "" {
		return map[bool]string{true: best}[b.isCopper(best) || best == edgeCuts || strings.HasSuffix(best, ".Mask") || strings.HasSuffix(best, ".Paste")]
	} else if m := innerName().FindStringSubmatch(design.Squash(name)); m != nil {
		n, _ := strconv.Atoi(m[1] + m[2])
		return inner(n)
	} else if innerExtension().MatchString(f.name) {
		// KiCad has numbered them from .g1 and from .g2.
		return inner(1 + design.Count(all, func(g file) bool {
			return innerExtension().MatchString(g.name) && text.Natural(path.Ext(g.name), path.Ext(f.name)) < 0
		}))
	}
	return map[string]string{
		".gtl": top, ".gbl": bottom, ".gts": "F.Mask", ".gbs": "B.Mask", ".gtp": "F.Paste", ".gbp": "B.Paste", ".gm1": edgeCuts, ".gko": edgeCuts, ".gml": edgeCuts,
	}[strings.ToLower(path.Ext(f.name))]
}

func (c *comparison) gerbers(ctx context.Context, v *verdict) {
	plots := c.readPlots(v)
	if v.unread != nil {
		return
	}
	// A stencil or a drawing alone is no set for a bare board.
	if !slices.ContainsFunc(plots, func(p *plot) bool { return strings.HasSuffix(p.layer, ".Cu") || c.isCopper(p.layer) }) {
		v.files = nil
		return
	}
	ours, theirs := c.anchors(plots)
	shift, met := align(ours, theirs)
	v.shift, v.likeness = shift, likeness(met, ours, theirs)
	if c.isPanel(plots, len(theirs) > len(ours)*3/2) {
		if v.claim == named || 2*met >= len(ours) || strings.Contains(words(v.files[0].project), words(filepath.Base(design.Stem(c.PCB)))) {
			v.unread = errPanel
		}
		return
	} else if v.claim != named && v.likeness < 0.5 {
		return
	}
	each(plots, func(_ int, p *plot) {
		defer c.turn()()
		p.found, p.Image = c.compare(ctx, p, shift), nil
	})
	var found, paste []difference
	for _, p := range plots {
		if strings.HasSuffix(p.layer, ".Paste") {
			paste = append(paste, p.found...)
		} else {
			found = append(found, p.found...)
		}
	}
	c.differs(v, design.Error, "gerbers-stale", found)
	if len(found) == 0 {
		c.differs(v, design.Warning, "gerbers-paste", paste)
	}
	var missing []string
	for _, layer := range slices.Concat(c.Layout.Copper, []design.Layer{{Name: "F.Mask"}, {Name: "B.Mask"}, {Name: edgeCuts}}) {
		used := layer.Name == edgeCuts || slices.ContainsFunc(c.Layout.Layers, func(l design.Layer) bool { return l.Name == layer.Name })
		if used && !slices.ContainsFunc(plots, func(p *plot) bool { return p.layer == layer.Name }) {
			missing = append(missing, layer.Name)
		}
	}
	if len(missing) > 0 {
		v.add(design.Error, "gerbers-incomplete", say.F("There is no %s among %s", strings.Join(missing, ", "), c.name(v)))
	}
	if slices.ContainsFunc(c.Layout.Copper, func(l design.Layer) bool { return len(c.unfilled(l.Name)) > 0 }) {
		v.notes = append(v.notes, say.F("The board has zones that were saved with no fill, so copper that the files have there was not compared."))
	}
}

// readPlots returns the copper first, from the top.
func (c *comparison) readPlots(v *verdict) (plots []*plot) {
	for _, f := range v.files {
		if layer := c.layerOf(f, v.files); layer != "" || isZip(f.name) {
			plots = append(plots, &plot{file: f, layer: layer})
		}
	}
	slices.SortStableFunc(plots, func(a, b *plot) int { return cmp.Compare(uint(c.layout.Depth(a.layer)), uint(c.layout.Depth(b.layer))) })
	faults := make([]error, len(plots))
	each(plots, func(i int, p *plot) {
		defer c.turn()()
		data, err := p.read()
		if err == nil {
			p.Image, err = gerber.Read(data)
		}
		if err != nil {
			faults[i] = say.Errorf("%s: %w", p.name, err)
		}
	})
	if v.unread = cmp.Or(faults...); len(plots) == 0 && len(v.files) > 2 && !slices.ContainsFunc(v.files, func(f file) bool { return f.function != "" }) {
		v.unread = say.Errorf("their names do not say which layers they are")
	}
	return plots
}

// anchors returns the points by which to find the files' origin: the outer layers' pads and vias, or else the outline's corners.
func (b board) anchors(plots []*plot) (ours, theirs []point) {
	for _, p := range plots {
		if b.isCopper(p.layer) && !b.isInner(p.layer) {
			theirs = append(theirs, p.Flashes...)
			for _, via := range b.viaShapes(p.layer) {
				ours = append(ours, via.From)
			}
			for _, f := range b.layout.Footprints {
				for _, pad := range f.Pads {
					if slices.Contains(pad.Layers, p.layer) && pad.Kind != "np_thru_hole" {
						ours = append(ours, pad.At)
					}
				}
			}
			// KiCad 5 draws a rounded pad as a region.
			for _, s := range p.Shapes {
				if isPour(s) && len(s.Corners) < 100 {
					theirs = append(theirs, bounds(s).Centre())
				}
			}
		}
	}
	for _, p := range plots {
		if p.layer == edgeCuts && len(ours) < 3 {
			for _, s := range b.layout.Outline {
				ours = append(ours, s.Start, s.End)
			}
			for _, s := range p.Shapes {
				theirs = append(theirs, s.From, s.To)
			}
		}
	}
	return ours, theirs
}

func (b board) isPanel(plots []*plot, morePads bool) bool {
	return slices.ContainsFunc(plots, func(p *plot) bool {
		return p.Repeated || p.layer == edgeCuts && morePads && len(b.edge) > 0 && extent(p.Shapes...).Area() > 1.8*extent(b.edge...).Area()
	})
}

func (c *comparison) compare(ctx context.Context, p *plot, shift point) []difference {
	for i, s := range p.Shapes {
		p.Shapes[i].From, p.Shapes[i].To = plus(s.From, shift), plus(s.To, shift)
		for n, corner := range s.Corners {
			s.Corners[n] = plus(corner, shift)
		}
	}
	s := sheet{layer: p.layer, file: p.Shapes, frame: c.frame, ignored: shapesOf(c.Layout.Lettering, p.layer)}
	if p.layer == edgeCuts {
		return c.compareEdge(ctx, s)
	}
	// The outline may be plotted on every layer.
	edge := newCanvas(c.edge, c.frame)
	s.file = slices.DeleteFunc(s.file, func(shape gerber.Shape) bool {
		return shape.Corners == nil && !shape.Flashed && shape.Net == "" && edge.at(shape.From) != nil && edge.at(shape.To) != nil && edge.at(design.Between(shape.From, shape.To, 0.5)) != nil
	})
	s.ignored = slices.Concat(s.ignored, shapesOf(c.Layout.Drawings, edgeCuts), shapesOf(c.Layout.Lettering, edgeCuts))
	for _, h := range c.holes {
		s.ignored = append(s.ignored, gerber.Shape{From: h.From, To: h.To, Width: h.Diameter + 2*fine})
	}
	switch {
	case c.isCopper(p.layer):
		return c.compareCopper(ctx, s, p.Flashes, shift)
	case strings.HasSuffix(p.layer, ".Cu"):
		return []difference{{what: say.F("%s is of a copper layer that the board does not have", p.name)}}
	case strings.HasSuffix(p.layer, ".Mask"):
		s.lacks, s.extra = say.F("the file has no opening"), say.F("the file has an opening that the board has not")
	default:
		s.lacks, s.extra = say.F("the file has no paste"), say.F("the file has paste that the board has not")
	}
	s.board, s.ignored = c.padShapes(p.layer, func(pad design.Pad) bool { return min(pad.Size.X, pad.Size.Y) < 0.1 }), append(s.ignored, c.drawn(p.layer)...)
	s.ignored = append(s.ignored, c.padShapes(p.layer, func(pad design.Pad) bool { return min(pad.Size.X, pad.Size.Y) >= 0.1 })...)
	return s.openings(ctx)
}

func (c *comparison) compareCopper(ctx context.Context, s sheet, flashes []point, shift point) []difference {
	// KiCad can leave a pad or a via off the inner layers where nothing joins it.
	inner, flashed := c.isInner(s.layer), newSpots(flashes)
	s.board = c.drawn(s.layer)
	joined := newCanvas(s.board, c.frame)
	unused := func(at point) bool { return inner && flashed.find(minus(at, shift), nil) < 0 && joined.at(at) == nil }
	vias := slices.DeleteFunc(c.viaShapes(s.layer), func(via gerber.Shape) bool { return unused(via.From) })
	optional := c.padShapes(s.layer, func(pad design.Pad) bool { return !unused(pad.At) })
	s.board = slices.Concat(s.board, vias, c.padShapes(s.layer, func(pad design.Pad) bool { return unused(pad.At) }))
	s.ignored = append(s.ignored, optional...)
	s.spare = c.unfilled(s.layer)
	s.lacks, s.extra = say.F("the file lacks copper"), say.F("the file has copper that the board has not")
	return s.compare(ctx)
}

// compareEdge compares the middles of the lines, which is where a board is cut.
func (c *comparison) compareEdge(ctx context.Context, s sheet) []difference {
	var lines []gerber.Shape
	for _, shape := range s.file {
		path := []point{shape.From, shape.To}
		if shape.Corners != nil {
			path = append(shape.Corners, shape.Corners[0])
		}
		// Some plots mark the holes on this layer.
		if !shape.Flashed {
			lines = append(lines, strokes(gerber.Shape{Width: edgeWidth}, path)...)
		}
	}
	s.board, s.file, s.rough = c.edge, lines, true
	s.lacks, s.extra = say.F("the file lacks the board's edge"), say.F("the file has an edge that the board has not")
	return s.compare(ctx)
}
