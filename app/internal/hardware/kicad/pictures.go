package kicad

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/hardware/sexpr"
)

// Picture is a sheet, or a side of the board, drawn for a light backing.
type Picture struct {
	// View is schematic, top or bottom.
	View string
	// Sheet is the sheet's path, as in design.Place. It is empty for the board.
	Sheet, Title string
	SVG          []byte
	// X, Y, Width and Height are the area shown, in the millimetres of design.Place.
	X, Y, Width, Height float64
	// Mirrored says that X is at the right edge, as the bottom is seen from below.
	Mirrored bool
}

// Pictures draws every sheet, then the board's top and bottom. If the schematic or
// the board cannot be drawn, it returns the pictures of the other with the error.
func (c *CLI) Pictures(ctx context.Context, b Board) ([]Picture, error) {
	var pictures []Picture
	var failed error
	if b.Schematic != "" {
		pictures, failed = c.sheetPictures(ctx, b)
	}
	if b.PCB != "" {
		sides, err := c.sidePictures(ctx, b)
		pictures = append(pictures, sides...)
		if failed == nil {
			failed = err
		}
	}
	return pictures, failed
}

func (c *CLI) sheetPictures(ctx context.Context, b Board) ([]Picture, error) {
	p, s, list, err := c.wholeSchematic(ctx, b)
	if err != nil {
		return nil, err
	}
	out, err := c.run(ctx, p, job{args: []string{"sch", "export", "svg", "--no-background-color"}, files: s.copy, input: s.input})
	if err != nil {
		return nil, err
	}
	if len(out.files) != len(list.Sheets) {
		return nil, fmt.Errorf("kicad-cli drew %d of the %d sheets of %s; give each sheet a name of its own", len(out.files), len(list.Sheets), b.Name)
	}
	// The log has the files in page order, which serves where KiCad has changed a name to suit the disk.
	plotted := regexp.MustCompile(`(?m)([^/\\]+\.svg)'\.\r?$`).FindAllStringSubmatch(out.log, -1)
	stem := filepath.Base(stemOf(s.input))
	var pictures []Picture
	for i, sheet := range list.Sheets {
		svg := out.files[stem+strings.ReplaceAll(strings.TrimSuffix(sheet.Name, "/"), "/", "-")+".svg"]
		if svg == nil && len(plotted) == len(list.Sheets) {
			svg = out.files[plotted[i][1]]
		}
		page, body, ok := splitSVG(svg)
		if !ok {
			return nil, fmt.Errorf("kicad-cli %s gave no picture of sheet %s", p.version, sheet.Name)
		}
		pictures = append(pictures, frame(Picture{View: "schematic", Sheet: sheet.Name, Title: cmp.Or(strings.Trim(sheet.Name, "/"), stem)}, page, body))
	}
	return pictures, nil
}

func (c *CLI) sidePictures(ctx context.Context, b Board) ([]Picture, error) {
	l, err := openLayout(ctx, b)
	if err != nil {
		return nil, err
	}
	p, err := c.program(ctx)
	if err != nil {
		return nil, err
	}
	var bodies []string
	var page box
	area := emptyBox()
	for _, layers := range []string{"F.Cu,F.Mask,F.SilkS,Edge.Cuts", "B.Cu,B.Mask,B.SilkS,Edge.Cuts"} {
		// On the whole page, unmirrored, the picture's coordinates are the board's.
		args := []string{"pcb", "export", "svg", "--mode-single", "--layers", layers, "--page-size-mode", "1", "--exclude-drawing-sheet"}
		out, err := c.run(ctx, p, job{args: args, files: l.files, input: l.path, output: "side.svg"})
		if err != nil {
			return nil, err
		}
		whole, body, ok := splitSVG(out.files["side.svg"])
		if !ok {
			return nil, fmt.Errorf("kicad-cli %s gave no picture of %s", p.version, filepath.Base(l.path))
		}
		page, bodies = whole, append(bodies, recolour(body))
		area.addDrawing(body)
	}
	if area.left > area.right {
		area = page
	}
	area.grow(1 + max(area.right-area.left, area.bottom-area.top)/50)
	return []Picture{
		frame(Picture{View: "top", Title: "Top"}, area, bodies[0]),
		frame(Picture{View: "bottom", Title: "Bottom", Mirrored: true}, area, bodies[1]),
	}, nil
}

// SchematicPDF plots the schematic, and returns the sheet path of each page.
func (c *CLI) SchematicPDF(ctx context.Context, b Board) (pdf []byte, sheets []string, err error) {
	p, s, list, err := c.wholeSchematic(ctx, b)
	if err != nil {
		return nil, nil, err
	}
	out, err := c.run(ctx, p, job{args: []string{"sch", "export", "pdf", "--no-background-color"}, files: s.copy, input: s.input, output: "schematic.pdf"})
	if err != nil {
		return nil, nil, err
	}
	for _, sheet := range list.Sheets {
		sheets = append(sheets, sheet.Name)
	}
	return bytes.Clone(out.files["schematic.pdf"]), sheets, nil
}

// Render draws the top or bottom of the board in 3D, with the models that are installed.
func (c *CLI) Render(ctx context.Context, b Board, side string) (png []byte, err error) {
	if !slices.Contains([]string{"top", "bottom"}, side) {
		return nil, fmt.Errorf("the side is %q; it must be top or bottom", side)
	}
	l, err := openLayout(ctx, b)
	if err != nil {
		return nil, err
	}
	p, err := c.program(ctx)
	if err != nil {
		return nil, err
	}
	// The project's own models are read where they are, and may change unseen.
	var edits []edit
	for _, footprint := range footprints(l.root) {
		for _, model := range footprint.Children("model") {
			if path := anchor(model.Arg(0), filepath.Dir(l.path)); path != model.Arg(0) && isFile(path) {
				edits = append(edits, edit{model.Item(1), sexpr.Quote(path)})
			}
		}
	}
	files := maps.Clone(l.files)
	files[l.path] = splice(files[l.path], edits)
	args := []string{"pcb", "render", "--side", side, "--width", "1400", "--height", "1000", "--background", "opaque"}
	out, err := c.run(ctx, p, job{args: args, files: files, input: l.path, output: "board.png", uncached: len(edits) > 0})
	return bytes.Clone(out.files["board.png"]), err
}
