package kicad

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"fanout/app/internal/hardware/bom"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/say"
)

// Load returns a board's Design, in a variant or, for "", its default. The parts and nets are kicad-cli's
// reading of the schematic, or else those of the board file, which needs no program.
func (c *CLI) Load(ctx context.Context, b design.Board, variant string) (*design.Design, error) {
	if b.Schematic == "" {
		l, err := c.layout(ctx, b, variant)
		if err != nil {
			return nil, err
		}
		d := *l.design
		d.Notes = slices.Concat(d.Notes, Unsaved(b, b.PCB), []say.Text{say.F("There is no schematic: the parts are the footprints of %s.", filepath.Base(b.PCB))})
		return &d, nil
	}
	var layout *design.Layout
	var unread error
	var beside sync.WaitGroup
	if b.PCB != "" {
		// What is said of the circuit does not rest on the board file.
		beside.Go(func() { layout, unread = c.Layout(evidence.Without(ctx), b) })
	}
	s, err := c.schematic(ctx, b, variant)
	if beside.Wait(); err != nil {
		return nil, err
	}
	d := *s.design
	d.Layout, d.LayoutError, d.Notes = layout, unread, slices.Concat(d.Notes, s.notes(b))
	return &d, nil
}

// Layout returns the Layout of a Design alone, for what can be said even if the schematic cannot be read.
func (c *CLI) Layout(ctx context.Context, b design.Board) (*design.Layout, error) {
	l, err := c.layout(ctx, b, "")
	if err != nil {
		return nil, err
	}
	return l.design.Layout, nil
}

type reader func(path string) ([]byte, error)

// load is a result with every file that it asked for. It holds as long as they are the same.
type load struct {
	of     string
	files  contents
	absent []string
	result any
}

func (l load) holds(files *design.Files) bool {
	for path, was := range l.files {
		if now, err := files.Read(path); err != nil || !bytes.Equal(now, was) {
			return false
		}
	}
	return !slices.ContainsFunc(l.absent, files.Has)
}

// remember returns what build makes of a board's files, which it gets as it reads them.
// Comparing bytes is far faster than parsing them, and unlike a date it misses no edit.
func remember[T any](ctx context.Context, c *CLI, b design.Board, what string, build func(reader, contents) (*T, error)) (*T, error) {
	l := load{of: fmt.Sprintln(what, b.Name, b.Project, b.Schematic, b.PCB), files: contents{}}
	done, err := c.netlists.Turn(ctx, l.of)
	if err != nil {
		return nil, err
	}
	defer done()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// The library tables are no evidence, as the libraries are none.
	defer func() {
		for path, data := range l.files {
			if !slices.Contains(tableNames, filepath.Base(path)) {
				evidence.Saw(ctx, path, data)
			}
		}
	}()
	for _, key := range slices.Backward(c.loads.Keys()) {
		if known, _ := c.loads.Peek(key); known.of == l.of && known.holds(b.Files) {
			c.loads.Get(key)
			l = known
			return known.result.(*T), nil
		}
	}
	result, err := build(func(path string) ([]byte, error) {
		data, err := b.Files.Read(path)
		if err != nil {
			l.absent = append(l.absent, path)
		} else {
			l.files[path] = data
		}
		return data, err
	}, l.files)
	if l.result = result; err == nil {
		c.loads.Add(l.of+l.files.sum(), l)
	}
	return result, err
}

// layout is a board file with the files around it, as a Design and as kicad-cli needs it.
type layout struct {
	design  *design.Design
	files   contents
	project projectFile
	// header is its version and layers. clearances removes those of its items, and models has the paths of its 3D models.
	header             string
	clearances, models []design.Patch
}

func (c *CLI) layout(ctx context.Context, b design.Board, variant string) (*layout, error) {
	if b.PCB == "" {
		return nil, say.Errorf("%s has no board file (%s.kicad_pcb)", b.Name, filepath.Base(stemOf(b)))
	}
	return remember(ctx, c, b, "layout "+variant, func(read reader, files contents) (*layout, error) {
		root, err := parseFile(read, b.PCB, "kicad_pcb")
		if err != nil {
			return nil, err
		}
		l := &layout{files: files, header: root.Child("version").Raw() + ` (generator "fanout") ` + root.Child("layers").Raw(), clearances: localClearances(root)}
		if l.project, err = readProject(b, read); err != nil {
			return nil, err
		}
		if _, err := read(stemOf(b) + ".kicad_dru"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		variant, notes, err := chooseVariant(variant, variantNames(root.Child("variants")))
		var parts []*design.Part
		lines := lineCounter(files[b.PCB])
		for _, footprint := range footprints(root) {
			part, at := footprintPart(footprint, variant, l.project).model(), pointOf(footprint.Child("at"))
			part.File, part.Line, part.At = nameOf(b, b.PCB), lines(footprint), design.Place{X: at.X, Y: at.Y}
			parts = append(parts, part)
			for _, model := range footprint.Children("model") {
				if path := model.Item(1); path != nil {
					l.models = append(l.models, design.Patch{Start: path.Start, End: path.End, Text: path.Text()})
				}
			}
		}
		bom.SetFitted(parts)
		board, pins := readLayout(root, filepath.Dir(b.PCB), l.project)
		l.design = design.New(parts, pins)
		l.design.File, l.design.Source, l.design.Notes, l.design.Layout = nameOf(b, b.PCB), say.F("the board's footprints"), notes, board
		return l, err
	})
}

// nameOf names one of a board's files as the board is named.
func nameOf(b design.Board, file string) string {
	rel, err := filepath.Rel(filepath.Dir(stemOf(b)), file)
	if err != nil {
		return file
	}
	return path.Join(path.Dir(b.Name), filepath.ToSlash(rel))
}

// lineCounter returns the lines of a file's nodes, fastest if it is asked for them in order.
func lineCounter(data []byte) func(*sexpr.Node) int {
	at, line := 0, 1
	return func(node *sexpr.Node) int {
		if node.Start < at {
			at, line = 0, 1
		}
		at, line = node.Start, line+bytes.Count(data[at:node.Start], []byte("\n"))
		return line
	}
}
