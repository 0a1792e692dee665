package kicad

import (
	"bytes"
	"cmp"
	"context"
	"maps"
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
func (c *CLI) Pictures(ctx context.Context, b design.Board) ([]Picture, error) {
	var pictures []Picture
	var failed error
	if b.Schematic != "" {
		pictures, failed = c.sheetPictures(ctx, b)
	}
	if b.PCB != "" {
		sides, err := c.sidePictures(ctx, b)
		pictures = append(pictures, sides...)
		failed = cmp.Or(failed, err)
	}
	return pictures, failed
}

func (c *CLI) sheetPictures(ctx context.Context, b design.Board) ([]Picture, error) {
	s, err := c.schematic(ctx, b, "")
	p, err := c.programAfter(ctx, err)
	if err != nil {
		return nil, err
	}
	out, err := c.run(ctx, p, job{args: []string{"sch", "export", "svg", "--no-background-color"}, files: s.copy, input: s.input})
	if err != nil {
		return nil, err
	}
	if len(out.files) != len(s.design.Sheets) {
		return nil, say.Errorf("kicad-cli drew %d of the %d sheets of %s; give each sheet a name of its own", len(out.files), len(s.design.Sheets), b.Name)
	}
	// The log has the files in page order, which serves where KiCad has changed a name to suit the disk.
	plotted := regexp.MustCompile(`(?m)([^/\\]+\.svg)'\.\r?$`).FindAllStringSubmatch(out.log, -1)
	stem := filepath.Base(design.Stem(s.input))
	var pictures []Picture
	for i, sheet := range s.design.Sheets {
		svg := out.files[stem+strings.ReplaceAll(strings.TrimSuffix(sheet, "/"), "/", "-")+".svg"]
		if svg == nil && len(plotted) == len(s.design.Sheets) {
			svg = out.files[plotted[i][1]]
		}
		page, body, ok := splitSVG(svg)
		if !ok {
			return nil, say.Errorf("kicad-cli %s gave no picture of sheet %s", p.version, sheet)
		}
		pictures = append(pictures, frame(Picture{View: "schematic", Sheet: sheet, Title: say.Plain(cmp.Or(strings.Trim(sheet, "/"), stem))}, page, body))
	}
	return pictures, nil
}

func (c *CLI) sidePictures(ctx context.Context, b design.Board) ([]Picture, error) {
	l, err := c.layout(ctx, b, "")
	p, err := c.programAfter(ctx, err)
	if err != nil {
		return nil, err
	}
	var bodies []string
	var page box
	area := emptyBox()
	for _, layers := range []string{"F.Cu,F.Mask,F.SilkS,Edge.Cuts", "B.Cu,B.Mask,B.SilkS,Edge.Cuts"} {
		// On the whole page, unmirrored, the picture's coordinates are the board's.
		args := []string{"pcb", "export", "svg", "--mode-single", "--layers", layers, "--page-size-mode", "1", "--exclude-drawing-sheet"}
		out, err := c.run(ctx, p, job{args: args, files: l.files, input: b.PCB, output: "side.svg"})
		if err != nil {
			return nil, err
		}
		whole, body, ok := splitSVG(out.files["side.svg"])
		if !ok {
			return nil, say.Errorf("kicad-cli %s gave no picture of %s", p.version, filepath.Base(b.PCB))
		}
		page, bodies = whole, append(bodies, recolour(body))
		area.addDrawing(body)
	}
	if area.left > area.right {
		area = page
	}
	area.grow(1 + max(area.right-area.left, area.bottom-area.top)/50)
	return []Picture{
		frame(Picture{View: "top", Title: say.F("Top")}, area, bodies[0]),
		frame(Picture{View: "bottom", Title: say.F("Bottom"), Mirrored: true}, area, bodies[1]),
	}, nil
}

// SchematicPDF plots the schematic, and returns the sheet path of each page.
func (c *CLI) SchematicPDF(ctx context.Context, b design.Board) (pdf []byte, sheets []string, err error) {
	s, err := c.schematic(ctx, b, "")
	p, err := c.programAfter(ctx, err)
	if err != nil {
		return nil, nil, err
	}
	out, err := c.run(ctx, p, job{args: []string{"sch", "export", "pdf", "--no-background-color"}, files: s.copy, input: s.input, output: "schematic.pdf"})
	return bytes.Clone(out.files["schematic.pdf"]), s.design.Sheets, err
}

// Render draws the top or bottom of the board in 3D, with the models that are installed.
func (c *CLI) Render(ctx context.Context, b design.Board, side string) (png []byte, err error) {
	l, err := c.layout(ctx, b, "")
	p, err := c.programAfter(ctx, err)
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
	out, err := c.run(ctx, p, job{args: args, files: files, input: b.PCB, output: "board.png", uncached: len(edits) > 0})
	return bytes.Clone(out.files["board.png"]), err
}
