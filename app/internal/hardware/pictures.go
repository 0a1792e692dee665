package hardware

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/drawing"
	"fanout/helpers/say"
)

// Picture is one that the Board tab can show.
type Picture struct {
	// ID is a sheet's path, as in design.Place, or a layer's name, or all.
	ID string `json:"id"`
	// View is schematic, top, inner, bottom, all or silkscreen.
	View  string   `json:"view"`
	Title say.Text `json:"title"`
}

// Wish asks for a board's picture by its ID, with a part or a net lit. Without an ID, it gets the one that shows that best.
type Wish struct {
	Path    string `json:"path"`
	Picture string `json:"picture,omitempty"`
	Part    string `json:"part,omitempty"`
	Net     string `json:"net,omitempty"`
}

// Drawn is a picture, drawn for a light backing.
type Drawn struct {
	Picture
	SVG []byte `json:"-"`
	// X, Y, Width and Height are the area shown, in the millimetres of design.Place.
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Mirrored says that X is at the right edge, as the bottom is seen from below.
	Mirrored bool          `json:"mirrored"`
	Legend   []drawing.Key `json:"legend,omitempty"`
	// Focus is where the part or net is, if the picture has it. Unlit says why the design does not.
	Focus *drawing.Box `json:"focus,omitempty"`
	Unlit say.Text     `json:"unlit,omitzero"`
}

// Names are those in a board's schematic or layout that have a place to show.
type Names struct {
	Board string   `json:"board"`
	Parts []string `json:"parts"`
	Nets  []string `json:"nets"`
}

// Gallery is a board's pictures, with one of them drawn.
type Gallery struct {
	Pictures []Picture `json:"pictures"`
	Shown    Drawn     `json:"shown"`
	Names    Names     `json:"names"`
	// Problem says why some pictures are missing.
	Problem say.Text `json:"problem,omitzero"`
}

// Drawable returns the one KiCad board at a path, or the layout of the Zener board.
func (w *Workbench) Drawable(ctx context.Context, path string) (design.Board, error) {
	found, err := w.Find(nil, path)
	if err != nil {
		return design.Board{}, err
	}
	if sources := WithParts(found); len(sources) == 1 && isZener(sources[0]) {
		pcb, err := w.Zener.Layout(ctx, sources[0])
		if err != nil {
			return design.Board{}, err
		}
		return w.KiCadBoard(pcb)
	}
	return w.one(say.F("KiCad board"), path, WithParts(slices.DeleteFunc(found, isZener)))
}

// subject is what could be read of a board. Its schematic or its layout may be nil.
type subject struct {
	design.Board
	schematic *design.Design
	layout    *design.Layout
}

func (w *Workbench) subject(ctx context.Context, b design.Board) (s subject, err error) {
	var unread error
	if s.Board = b; b.Schematic != "" {
		s.schematic, err = w.Load(ctx, b, "")
	}
	if b.PCB != "" || b.Schematic == "" {
		if s.layout, unread = w.KiCad.Layout(ctx, b); unread == nil && len(s.layout.Copper) == 0 {
			s.layout, unread = nil, say.Errorf("%s has no copper layers", filepath.Base(b.PCB))
		}
	}
	return s, cmp.Or(err, unread)
}

func (s subject) names() Names {
	n := Names{Board: s.Name, Parts: []string{}, Nets: []string{}}
	if s.layout != nil {
		n.Parts, n.Nets = append(n.Parts, drawing.Parts(s.layout)...), append(n.Nets, drawing.Nets(s.layout)...)
	}
	if s.schematic != nil {
		for _, part := range s.schematic.Parts {
			n.Parts = append(n.Parts, part.Ref)
		}
		for _, net := range s.schematic.Nets {
			n.Nets = append(n.Nets, net.Name)
		}
	}
	slices.Sort(n.Parts)
	slices.Sort(n.Nets)
	n.Parts, n.Nets = slices.Compact(n.Parts), slices.DeleteFunc(slices.Compact(n.Nets), design.IsUnconnected)
	return n
}

// mostNamed bounds the boards that are loaded only to make links.
const mostNamed = 6

// Names lists those of the project's boards. A Zener board has them by its layout, so that pcb is not run.
func (w *Workbench) Names(ctx context.Context) ([]Names, error) {
	found, err := w.Find(nil, "")
	boards, all := WithParts(slices.DeleteFunc(found, isZener)), []Names{}
	for _, b := range boards[:min(len(boards), mostNamed)] {
		s, _ := w.subject(ctx, b) // what cannot be read has no names
		all = append(all, s.names())
	}
	return all, err
}

func (s subject) pictures() (list []Picture) {
	if s.schematic != nil {
		for _, sheet := range s.schematic.Sheets {
			list = append(list, Picture{sheet, "schematic", say.Plain(cmp.Or(strings.Trim(sheet, "/"), filepath.Base(design.Stem(s.Schematic))))})
		}
	}
	if s.layout == nil {
		return list
	}
	for i, layer := range s.layout.Copper {
		switch i {
		case 0:
			list = append(list, Picture{layer.Name, drawing.Top, say.F("Top")})
		case len(s.layout.Copper) - 1:
			list = append(list, Picture{layer.Name, drawing.Bottom, say.F("Bottom")})
		default:
			list = append(list, Picture{layer.Name, "inner", say.Plain(drawing.Title(layer))})
		}
	}
	return append(list, Picture{drawing.All, drawing.All, say.F("All copper")},
		Picture{"F.SilkS", "silkscreen", say.F("Silkscreen, top")}, Picture{"B.SilkS", "silkscreen", say.F("Silkscreen, bottom")})
}

// drawnAt lists where the schematic has a part, or the parts on a net.
func (s subject) drawnAt(wish Wish) (places []design.Place) {
	if s.schematic == nil {
		return nil
	} else if part := s.schematic.Part(wish.Part); part != nil {
		return []design.Place{part.At}
	} else if net := s.schematic.Net(wish.Net); net != nil {
		for _, pin := range net.Pins {
			places = append(places, s.schematic.Part(pin.Ref).At)
		}
	}
	return slices.Compact(places)
}

func (s subject) laidOut(wish Wish) bool {
	return s.layout != nil && (wish.Part == "" || slices.Contains(drawing.Parts(s.layout), wish.Part)) && (wish.Net == "" || slices.Contains(drawing.Nets(s.layout), wish.Net))
}

// best is the ID of a part's side or a net's layer, or else of its sheet. With nothing lit it is that of the top.
func (s subject) best(wish Wish) string {
	if !s.laidOut(wish) {
		if places := s.drawnAt(wish); len(places) > 0 {
			return places[0].Sheet
		}
		return ""
	}
	layers, _ := drawing.LayersFor(s.layout, drawing.View{Around: wish.Part, Net: wish.Net}) // the names are known to be there
	if wish.Net != "" && len(layers) > 1 {
		return drawing.All
	}
	return layers[0]
}

// Gallery draws a picture of a KiCad board, or of the layout of a Zener one. If the schematic or
// the layout cannot be read, it has the pictures of the other. One that has gone gives way to the best.
func (w *Workbench) Gallery(ctx context.Context, wish Wish) (Gallery, error) {
	b, err := w.Drawable(ctx, wish.Path)
	if err != nil {
		return Gallery{}, err
	}
	s, err := w.subject(ctx, b)
	g := Gallery{Pictures: s.pictures(), Names: s.names(), Problem: say.Of(err)}
	if len(g.Pictures) == 0 {
		return g, cmp.Or(err, say.Errorf("%s has nothing to draw", b.Name))
	}
	var unlit error
	if wish.Part != "" {
		wish.Net = ""
		wish.Part, unlit = design.Match(say.F("part"), wish.Part, g.Names.Parts, nil)
	} else if wish.Net != "" {
		wish.Net, unlit = design.Match(say.F("net"), wish.Net, g.Names.Nets, nil)
	}
	index := slices.IndexFunc(g.Pictures, func(p Picture) bool { return p.ID == wish.Picture })
	if index < 0 {
		best := s.best(wish)
		index = max(0, slices.IndexFunc(g.Pictures, func(p Picture) bool { return p.ID == best }))
	}
	g.Shown = Drawn{Picture: g.Pictures[index], Unlit: say.Of(unlit)}
	switch g.Shown.View {
	case "schematic":
		err = w.drawSheet(ctx, s, wish, &g.Shown)
	case "silkscreen":
		err = w.drawSilkscreen(ctx, s, &g.Shown)
	default:
		err = drawCopper(s, wish, &g.Shown)
	}
	return g, err
}

func (w *Workbench) drawSheet(ctx context.Context, s subject, wish Wish, d *Drawn) error {
	plots, err := w.KiCad.SheetPlots(ctx, s.Board)
	plot := plots[d.ID]
	const radius, reach = 7, 25
	for _, at := range s.drawnAt(wish) {
		if at.Sheet != d.ID {
			continue
		}
		plot.Body += fmt.Sprintf(`<circle cx="%g" cy="%g" r="%d" fill="%s" fill-opacity="0.1" stroke="%[4]s" stroke-width="0.5"/>`, at.X, at.Y, radius, drawing.Highlight)
		near := drawing.Box{Left: at.X - reach, Top: at.Y - reach, Right: at.X + reach, Bottom: at.Y + reach}
		d.Focus = cmp.Or(d.Focus, &near)
		d.Focus.Cover(near)
	}
	d.frame(drawing.Box{Right: plot.Size.X, Bottom: plot.Size.Y}, plot.Body)
	return err
}

func (w *Workbench) drawSilkscreen(ctx context.Context, s subject, d *Drawn) error {
	plot, err := w.KiCad.SilkscreenPlot(ctx, s.Board, d.ID)
	area := drawing.Extent(s.layout)
	if d.Mirrored = d.ID == "B.SilkS"; d.Mirrored {
		plot.Body = fmt.Sprintf(`<g transform="translate(%.4f 0) scale(-1 1)">%s</g>`, area.Left+area.Right, plot.Body)
	}
	d.frame(area, plot.Body)
	return err
}

func drawCopper(s subject, wish Wish, d *Drawn) error {
	view := drawing.View{Layers: []string{d.View}}
	if d.View == "inner" {
		view.Layers[0] = d.ID
	}
	if s.laidOut(wish) {
		view.Around, view.Net = wish.Part, wish.Net
	}
	drawn, err := drawing.SVG(s.layout, view)
	if d.Mirrored, d.Legend = drawn.Mirrored, drawn.Legend; view.Around+view.Net != "" {
		d.Focus = &drawn.Focus
	}
	d.frame(drawing.Extent(s.layout), string(drawn.Body))
	return err
}

// frame makes the picture show an area of some SVG elements.
func (d *Drawn) frame(area drawing.Box, body string) {
	d.X, d.Y, d.Width, d.Height = area.Left, area.Top, area.Width(), area.Height()
	d.SVG = fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%.4fmm" height="%.4fmm" viewBox="%.4f %.4f %.4f %.4f">%s</svg>`,
		d.Width, d.Height, d.X, d.Y, d.Width, d.Height, body)
}
