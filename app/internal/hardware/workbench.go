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
	"fanout/app/internal/hardware/kicad"
	"fanout/app/internal/hardware/parts"
	"fanout/app/internal/hardware/symbols"
	"fanout/app/internal/hardware/zener"
	"fanout/app/internal/secret"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/text"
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
	// Encoding gives what a BOM that is not Unicode is taken to be in. If it is nil, that is Windows-1252.
	Encoding func() text.Encoding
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

// boards are the designs at a path.
type boards struct {
	kicad []kicad.Board
	zener []zener.Board
}

func (b boards) names() []string {
	names := []string{}
	for _, board := range b.kicad {
		names = append(names, board.Name)
	}
	for _, board := range b.zener {
		names = append(names, board.Name)
	}
	return names
}

// resolve makes a path absolute. The empty one is the project's folder.
func (w *Workbench) resolve(path string) (full string, info fs.FileInfo, err error) {
	if full = filepath.FromSlash(path); !filepath.IsAbs(full) {
		full = filepath.Join(w.Dir, full)
	}
	if info, err = os.Stat(full); err != nil {
		return "", nil, say.Refuse("%s: %v", path, errors.Unwrap(err))
	}
	return full, info, nil
}

// name is a path as the user knows it: from the project's folder, if it is inside.
func (w *Workbench) name(full string) string {
	if inside, err := filepath.Rel(w.Dir, full); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return full
}

func isZener(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zen") }

func isKiCad(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return strings.HasPrefix(extension, ".kicad_") || slices.Contains([]string{".sch", ".brd", ".pro"}, extension)
}

// find returns every board below a folder, or the one that a file belongs to.
func (w *Workbench) find(path string) (found boards, err error) {
	full, info, err := w.resolve(path)
	if err != nil {
		return found, err
	}
	if info.IsDir() || isKiCad(full) {
		found.kicad, err = kicad.Find(w.Dir, full)
	}
	if err == nil && (info.IsDir() || isZener(full)) {
		found.zener, err = zener.Find(w.Dir, full)
	}
	if err != nil {
		return found, say.Refuse("%v", err)
	}
	return found, nil
}

// KiCadBoard returns the one KiCad board at a path.
func (w *Workbench) KiCadBoard(path string) (kicad.Board, error) {
	found, err := w.find(path)
	if err == nil {
		err = exactlyOne("KiCad board", w.place(path), boards{kicad: found.kicad}.names())
	}
	if err != nil {
		return kicad.Board{}, err
	}
	return found.kicad[0], nil
}

func (w *Workbench) place(path string) string {
	if full, _, _ := w.resolve(path); full == w.Dir {
		return "the project"
	}
	return path
}

func exactlyOne(what, where string, names []string) error {
	switch len(names) {
	case 0:
		return say.Refuse("there is no %s in %s", what, where)
	case 1:
		return nil
	}
	return say.Refuse("there is more than one %s in %s; give the path of one: %s", what, where, strings.Join(names, ", "))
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
	found, err := w.find("")
	return Inventory{
		Boards: found.names(), BOMs: append(found.withBOM().names(), w.bomFiles(w.Dir)...), Distributors: w.Market.Distributors(),
		Encodings: append(text.Encodings(), "UTF-16LE", "UTF-16BE"),
	}, err
}

// withBOM leaves out a board file with no schematic in or below another design's
// folder: that is its panel or its Zener layout, and has no parts of its own.
func (b boards) withBOM() boards {
	folders := b.sourceFolders()
	b.kicad = slices.DeleteFunc(slices.Clone(b.kicad), func(board kicad.Board) bool {
		return board.Schematic == "" && slices.ContainsFunc(folders, func(folder string) bool {
			inside, err := filepath.Rel(folder, board.PCB)
			return err == nil && filepath.IsLocal(inside)
		})
	})
	return b
}

// sourceFolders has the folder of each schematic and Zener board.
func (b boards) sourceFolders() (folders []string) {
	for _, board := range b.kicad {
		if board.Schematic != "" {
			folders = append(folders, filepath.Dir(board.Schematic))
		}
	}
	for _, board := range b.zener {
		folders = append(folders, filepath.Dir(board.File))
	}
	return folders
}

// bomFiles finds the tables below a folder that have "bom" or 部品表 in their name or their folder's.
func (w *Workbench) bomFiles(dir string) (names []string) {
	// A folder that cannot be read has no BOM to offer.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		name := strings.ToLower(entry.Name())
		if entry.IsDir() && path != dir && (name[0] == '.' || slices.Contains([]string{"node_modules", "backup", "backups"}, name) || strings.HasSuffix(name, "-backups")) {
			return fs.SkipDir
		}
		named := strings.ToLower(filepath.Base(filepath.Dir(w.name(path)))) + "/" + name
		if entry.Type().IsRegular() && slices.Contains([]string{".csv", ".tsv", ".xlsx"}, filepath.Ext(name)) &&
			!strings.HasPrefix(name, "~$") && name[0] != '.' && (strings.Contains(named, "bom") || strings.Contains(named, "部品表")) && !secret.Path(path) {
			names = append(names, w.name(path))
		}
		return nil
	})
	return names
}

// Pictures draws a KiCad board, or the layout of a Zener one.
func (w *Workbench) Pictures(ctx context.Context, path string) ([]kicad.Picture, error) {
	if found, err := w.find(path); err == nil && isZener(path) && len(found.zener) == 1 {
		if path, err = w.Zener.Layout(ctx, found.zener[0]); err != nil {
			return nil, err
		}
	}
	board, err := w.KiCadBoard(path)
	if err != nil {
		return nil, err
	}
	return w.KiCad.Pictures(ctx, board)
}
