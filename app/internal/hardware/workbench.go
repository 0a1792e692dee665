// Package hardware brings KiCad, Zener, BOMs, distributors and datasheets
// together for one project: for the commands, the window and the agents alike.
package hardware

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/datasheet"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/kicad"
	"fanout/app/internal/hardware/parts"
	"fanout/app/internal/hardware/symbols"
	"fanout/app/internal/hardware/zener"
	"fanout/app/internal/secret"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/whole"
)

// Workbench is a project with the means to examine it. None of them does any
// work before it is asked to, and projects share them.
type Workbench struct {
	// Dir is the project's folder.
	Dir        string
	Disk       *files.Disk
	KiCad      *kicad.CLI
	Zener      *zener.PCB
	Library    *symbols.Library
	Market     *parts.Market
	Datasheets *datasheet.Reader
	// Encoding gives what a file that is not Unicode is taken to be in. If it is nil, that is Windows-1252.
	Encoding func() text.Encoding
}

// Legacy is the encoding for a file that is not Unicode.
func (w *Workbench) Legacy() (legacy text.Encoding) {
	if w.Encoding != nil {
		legacy = w.Encoding()
	}
	return legacy
}

// WithEncoding returns the workbench for a request that names an encoding. The empty name changes nothing.
func (w *Workbench) WithEncoding(name string) (*Workbench, error) {
	if name == "" {
		return w, nil
	}
	chosen, err := text.Named(name)
	other := *w
	other.Encoding = func() text.Encoding { return chosen }
	return &other, err
}

// absolute takes the empty path for the project's folder.
func (w *Workbench) absolute(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.Dir, path)
}

// Resolve makes absolute a path that must exist.
func (w *Workbench) Resolve(path string) (full string, info fs.FileInfo, err error) {
	full = w.absolute(path)
	if info, err = os.Stat(full); err != nil {
		return "", nil, say.Refuse("%s: %v", path, errors.Unwrap(err))
	}
	return full, info, nil
}

// Name is a path as the user knows it: from the project's folder, if it is inside.
func (w *Workbench) Name(full string) string { return design.Relative(w.Dir, full) }

// isDesign reports whether a file is named like one of KiCad's or Zener's.
func isDesign(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return strings.HasPrefix(extension, ".kicad_") || slices.Contains([]string{".sch", ".brd", ".pro", ".zen"}, extension)
}

// Find returns every board below a folder, or those that a file belongs to, in the working tree or in other files.
func (w *Workbench) Find(files *design.Files, path string) ([]design.Board, error) {
	full := w.absolute(path)
	found, err := kicad.Find(files, w.Dir, full)
	if err != nil {
		return nil, say.Refuse("%s: %v", path, errors.Unwrap(err))
	}
	return append(found, zener.Find(files, w.Dir, full)...), nil
}

// Load returns a board's Design, in a variant or, for "", its default.
func (w *Workbench) Load(ctx context.Context, b design.Board, variant string) (*design.Design, error) {
	if b.Zen == "" {
		return w.KiCad.Load(ctx, b, variant)
	}
	return w.Zener.Load(ctx, b)
}

// Wired returns a board's Design with its nets. Those of a Zener board are from pcb or, without that, from its layout.
func (w *Workbench) Wired(ctx context.Context, b design.Board) (*design.Design, error) {
	if b.Zen == "" {
		return w.Load(ctx, b, "")
	}
	d, err := w.Zener.Wired(ctx, b)
	if !errors.Is(err, zener.ErrNotInstalled) {
		return d, err
	}
	pcb, missing := w.Zener.Layout(ctx, b)
	if missing != nil {
		return nil, say.Errorf("%s has no layout to read its nets from, and %w", b.Name, err)
	}
	if d, err = w.Load(ctx, design.Board{Name: w.Name(pcb), Files: b.Files, PCB: pcb}, ""); err != nil {
		return nil, err
	}
	laidOut := *d
	laidOut.Notes = append(slices.Clip(d.Notes), say.F("Without pcb, the nets are those of the layout %s, which may be older than the source.", d.File))
	return &laidOut, nil
}

func names(boards []design.Board) []string {
	names := []string{}
	for _, board := range boards {
		names = append(names, board.Name)
	}
	return names
}

func isZener(b design.Board) bool { return b.Zen != "" }

// KiCadBoard returns the one KiCad board at a path.
func (w *Workbench) KiCadBoard(path string) (design.Board, error) {
	found, err := w.Find(nil, path)
	if err != nil {
		return design.Board{}, err
	}
	return w.one(say.F("KiCad board"), path, slices.DeleteFunc(found, isZener))
}

// Board returns the one KiCad or Zener board at a path.
func (w *Workbench) Board(path string) (design.Board, error) {
	found, err := w.Find(nil, path)
	if err != nil {
		return design.Board{}, err
	}
	return w.one(say.F("KiCad or Zener board"), path, WithParts(found))
}

// Place names a path for a message.
func (w *Workbench) Place(path string) say.Text {
	if w.absolute(path) == w.Dir {
		return say.F("the project")
	}
	return say.Plain(path)
}

// one returns the only thing that was found at a path.
func (w *Workbench) one(what say.Text, path string, found []design.Board) (design.Board, error) {
	switch len(found) {
	case 0:
		return design.Board{}, say.Refuse("there is no %s in %s", what, w.Place(path))
	case 1:
		return found[0], nil
	}
	return design.Board{}, say.Refuse("there is more than one %s in %s; give the path of one: %s", what, w.Place(path), strings.Join(names(found), ", "))
}

// Inventory lists what a project has to look at, as paths from its folder.
type Inventory struct {
	// Boards are the KiCad and Zener designs.
	Boards []string `json:"boards"`
	// BOMs are the designs that can give one, then the files that are named like one.
	BOMs         []string            `json:"boms"`
	Distributors []parts.Distributor `json:"distributors"`
	// Encodings are those to offer for a BOM that is not Unicode.
	Encodings []string `json:"encodings"`
}

// Inventory runs no program and contacts nothing.
func (w *Workbench) Inventory() (Inventory, error) {
	found, err := w.Find(nil, "")
	return Inventory{
		Boards: names(found), BOMs: names(append(WithParts(found), w.bomFiles(w.Dir)...)), Distributors: w.Market.Distributors(),
		Encodings: append(text.Encodings(), "UTF-16LE", "UTF-16BE"),
	}, err
}

// WithParts leaves out a board file with no schematic in or below another design's
// folder: that is its panel or its Zener layout, and has no parts of its own.
func WithParts(boards []design.Board) []design.Board {
	return slices.DeleteFunc(slices.Clone(boards), func(b design.Board) bool {
		return !hasSource(b) && slices.ContainsFunc(boards, func(other design.Board) bool {
			return hasSource(other) && whole.Within(filepath.Dir(other.Schematic+other.Zen), b.PCB)
		})
	})
}

func hasSource(b design.Board) bool { return b.Schematic != "" || b.Zen != "" }

// bomFiles finds the tables below a folder that have "bom" or 部品表 in their name or their folder's. Each is a Board with only a Name.
func (w *Workbench) bomFiles(dir string) (found []design.Board) {
	(*design.Files)(nil).Walk(dir, func(path string, entry fs.DirEntry) bool {
		if entry.Type().IsRegular() && slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(path))) {
			named := strings.ToLower(filepath.Base(filepath.Dir(w.Name(path))) + "/" + entry.Name())
			if (strings.Contains(named, "bom") || strings.Contains(named, "部品表")) && !secret.Path(path) {
				found = append(found, design.Board{Name: w.Name(path)})
			}
		}
		return true
	})
	return found
}

// Sources returns the boards and the BOM files at a path. A file that is no design is a BOM file, whatever its name.
func (w *Workbench) Sources(path string) (boards, tables []design.Board, err error) {
	full, info, err := w.Resolve(path)
	if err != nil {
		return nil, nil, err
	} else if !info.IsDir() && !isDesign(full) {
		return nil, []design.Board{{Name: w.Name(full)}}, nil
	}
	boards, err = w.Find(nil, path)
	return boards, w.bomFiles(full), err
}

// Owners returns the boards that some of the files belong to.
func (w *Workbench) Owners(files []string) (boards []design.Board) {
	for _, file := range files {
		if isDesign(file) && filepath.IsLocal(file) {
			found, _ := w.Find(nil, file) // a file that has gone belongs to none
			boards = append(boards, found...)
		}
	}
	slices.SortFunc(boards, func(a, b design.Board) int { return strings.Compare(a.Name, b.Name) })
	return WithParts(slices.Compact(boards))
}
