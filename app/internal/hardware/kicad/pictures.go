package kicad

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/say"
)

// Picture is a sheet, or a side of the board, drawn for a light backing.
type Picture struct {
	// View is schematic, top or bottom.
	View string `json:"view"`
	// Sheet is the sheet's path, as in design.Place. It is empty for the board.
	Sheet string   `json:"sheet"`
	Title say.Text `json:"title"`
	SVG   []byte   `json:"-"`
	// X, Y, Width and Height are the area shown, in the millimetres of design.Place.
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Mirrored says that X is at the right edge, as the bottom is seen from below.
	Mirrored bool `json:"mirrored"`
}

// Pictures draws every sheet, then the board's top and bottom. If the schematic or
// the board cannot be drawn, it returns the pictures of the other with the error.
func (c *CLI) Pictures(ctx context.Context, b design.Board) (pictures []Picture, failed error) {
	if b.Schematic != "" {
		pictures, failed = c.sheetPictures(ctx, b)
	}
	if b.PCB != "" {
		sides, err := c.sidePictures(ctx, b)
		return append(pictures, sides...), cmp.Or(failed, err)
	}
	return pictures, failed
}

func (c *CLI) sheetPictures(ctx context.Context, b design.Board) (pictures []Picture, err error) {
	s, err := c.schematic(ctx, b, "")
	if err != nil {
		return nil, err
	}
	out, err := c.run(ctx, job{args: []string{"sch", "export", "svg", "--no-background-color"}, files: s.copy, input: s.input})
	if err != nil {
		return nil, err
	}
	if len(out.files) != len(s.design.Sheets) {
		return nil, say.Errorf("kicad-cli drew %d of the %d sheets of %s; give each sheet a name of its own", len(out.files), len(s.design.Sheets), b.Name)
	}
	// The log has the files in page order, which serves where KiCad has changed a name to suit the disk.
	plotted := regexp.MustCompile(`(?m)([^/\\]+\.svg)'\.\r?$`).FindAllStringSubmatch(out.log, -1)
	stem := filepath.Base(design.Stem(s.input))
	for i, sheet := range s.design.Sheets {
		svg := out.files[stem+strings.ReplaceAll(strings.TrimSuffix(sheet, "/"), "/", "-")+".svg"]
		if svg == nil && len(plotted) == len(s.design.Sheets) {
			svg = out.files[plotted[i][1]]
		}
		page, body, ok := splitSVG(svg)
		if !ok {
			return nil, say.Errorf("kicad-cli %s gave no picture of sheet %s", out.version, sheet)
		}
		pictures = append(pictures, frame(Picture{View: "schematic", Sheet: sheet, Title: say.Plain(cmp.Or(strings.Trim(sheet, "/"), stem))}, page, body))
	}
	return pictures, nil
}

func (c *CLI) sidePictures(ctx context.Context, b design.Board) ([]Picture, error) {
	l, err := c.layout(ctx, b, "")
	if err != nil {
		return nil, err
	}
	var bodies []string
	var page box
	area := box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for _, layers := range []string{"F.Cu,F.Mask,F.SilkS,Edge.Cuts", "B.Cu,B.Mask,B.SilkS,Edge.Cuts"} {
		// On the whole page, unmirrored, the picture's coordinates are the board's.
		args := []string{"pcb", "export", "svg", "--mode-single", "--layers", layers, "--page-size-mode", "1", "--exclude-drawing-sheet"}
		out, err := c.run(ctx, job{args: args, files: l.files, input: b.PCB, output: "side.svg"})
		if err != nil {
			return nil, err
		}
		whole, body, ok := splitSVG(out.files["side.svg"])
		if !ok {
			return nil, say.Errorf("kicad-cli %s gave no picture of %s", out.version, filepath.Base(b.PCB))
		}
		page, bodies = whole, append(bodies, recolour(body))
		area.addDrawing(body)
	}
	if area.left > area.right {
		area = page
	}
	margin := 1 + max(area.right-area.left, area.bottom-area.top)/50
	area = box{area.left - margin, area.top - margin, area.right + margin, area.bottom + margin}
	return []Picture{
		frame(Picture{View: "top", Title: say.F("Top")}, area, bodies[0]),
		frame(Picture{View: "bottom", Title: say.F("Bottom"), Mirrored: true}, area, bodies[1]),
	}, nil
}

// SchematicPDF plots the schematic, and returns the sheet path of each page.
func (c *CLI) SchematicPDF(ctx context.Context, b design.Board) (pdf []byte, sheets []string, err error) {
	s, err := c.schematic(ctx, b, "")
	if err != nil {
		return nil, nil, err
	}
	out, err := c.run(ctx, job{args: []string{"sch", "export", "pdf", "--no-background-color"}, files: s.copy, input: s.input, output: "schematic.pdf"})
	return bytes.Clone(out.files["schematic.pdf"]), s.design.Sheets, err
}

// Render draws the top or bottom of the board in 3D, with the models that are installed.
func (c *CLI) Render(ctx context.Context, b design.Board, side string) (png []byte, err error) {
	l, err := c.layout(ctx, b, "")
	if err != nil {
		return nil, err
	}
	// The project's own models are read where they are, and may change unseen.
	var edits []design.Patch
	for _, model := range l.models {
		if path := anchor(model.Text, filepath.Dir(b.PCB)); path != model.Text && disk.Has(path) {
			edits = append(edits, design.Patch{Start: model.Start, End: model.End, Text: sexpr.Quote(path)})
		}
	}
	files := maps.Clone(l.files)
	files[b.PCB] = design.Apply(files[b.PCB], edits)
	args := []string{"pcb", "render", "--side", side, "--width", "1400", "--height", "1000", "--background", "opaque"}
	out, err := c.run(ctx, job{args: args, files: files, input: b.PCB, output: "board.png", uncached: len(edits) > 0})
	return bytes.Clone(out.files["board.png"]), err
}

// box is an area in millimetres.
type box struct{ left, top, right, bottom float64 }

func (b *box) add(x, y float64) {
	*b = box{min(b.left, x), min(b.top, y), max(b.right, x), max(b.bottom, y)}
}

// splitSVG returns a plot's page and what is drawn on it, without the title, which holds the time.
func splitSVG(svg []byte) (page box, body string, ok bool) {
	match := regexp.MustCompile(`viewBox="\S+ \S+ (\S+) ([^"\s]+)"[^>]*>\s*(?:<title>[^<]*</title>)?`).FindSubmatchIndex(svg)
	end := strings.LastIndex(string(svg), "</svg>")
	if match == nil || end < match[1] {
		return box{}, "", false
	}
	return box{right: number(string(svg[match[2]:match[3]])), bottom: number(string(svg[match[4]:match[5]]))}, string(svg[match[1]:end]), true
}

// frame makes the picture show an area of the drawing.
func frame(p Picture, area box, body string) Picture {
	p.X, p.Y, p.Width, p.Height = round(area.left), round(area.top), round(area.right-area.left), round(area.bottom-area.top)
	if p.Mirrored {
		body = fmt.Sprintf(`<g transform="translate(%.4f 0) scale(-1 1)">%s</g>`, 2*p.X+p.Width, body)
	}
	p.SVG = fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%.4fmm" height="%.4fmm" viewBox="%.4f %.4f %.4f %.4f">%s</svg>`,
		p.Width, p.Height, p.X, p.Y, p.Width, p.Height, body)
	return p
}

// recolour replaces KiCad's default colours, which are meant for a black canvas.
func recolour(body string) string {
	const top, bottom, pad, ink = "#E5A79B", "#9DBBE3", "#B8862B", "#1D2430"
	return strings.NewReplacer("#C83434", top, "#4D7FC4", bottom, "#D864FF", pad, "#02FFEE", pad, "#F2EDA1", ink, "#E8B2A7", ink, "#D0D2CD", ink).Replace(body)
}

// addDrawing covers the shapes that KiCad plots, all in absolute coordinates.
func (b *box) addDrawing(body string) {
	for _, m := range regexp.MustCompile(`<circle cx="([^"]+)" cy="([^"]+)" r="([^"]+)"`).FindAllStringSubmatch(body, -1) {
		x, y, r := number(m[1]), number(m[2]), number(m[3])
		b.add(x-r, y-r)
		b.add(x+r, y+r)
	}
	for _, m := range regexp.MustCompile(`<rect x="([^"]+)" y="([^"]+)" width="([^"]+)" height="([^"]+)"`).FindAllStringSubmatch(body, -1) {
		b.add(number(m[1]), number(m[2]))
		b.add(number(m[1])+number(m[3]), number(m[2])+number(m[4]))
	}
	for rest := range strings.SplitSeq(body, `d="M`) {
		if path, _, _ := strings.Cut(rest, `"`); !strings.Contains(path, "<") {
			b.addPath(path)
		}
	}
}

func (b *box) addPath(path string) {
	words := strings.FieldsFunc(strings.ReplaceAll(path, "A", " A "), func(r rune) bool { return strings.ContainsRune("MLCZ, \r\n\t", r) })
	var at design.Point
	for len(words) >= 2 {
		if words[0] == "A" && len(words) >= 8 {
			b.addArc(at, design.Point{X: number(words[6]), Y: number(words[7])}, number(words[1]), words[4] == "1", words[5] == "1")
			words = words[6:]
		}
		at, words = design.Point{X: number(words[0]), Y: number(words[1])}, words[2:]
		b.add(at.X, at.Y)
	}
}

// addArc covers an arc's bulge, without which a round board would be cut off.
func (b *box) addArc(from, to design.Point, radius float64, large, clockwise bool) {
	dx, dy := to.X-from.X, to.Y-from.Y
	chord := math.Hypot(dx, dy)
	if chord == 0 {
		return
	}
	offset := math.Sqrt(max(0, radius*radius-chord*chord/4)) / chord
	if large == clockwise {
		offset = -offset
	}
	centre := design.Point{X: from.X + dx/2 - dy*offset, Y: from.Y + dy/2 + dx*offset}
	for _, d := range []design.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		x, y := centre.X+d.X*radius, centre.Y+d.Y*radius
		// The arc is the part of its circle on one side of the chord.
		if (dx*(y-from.Y)-dy*(x-from.X) < 0) == clockwise {
			b.add(x, y)
		}
	}
}
