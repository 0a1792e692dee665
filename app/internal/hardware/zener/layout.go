package zener

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ErrNoLayout is in the chain of Layout's error if the board has no .kicad_pcb yet.
var ErrNoLayout = errors.New("it has no layout yet; give Board() a layout_path and run pcb layout")

type layoutFiles struct {
	PCBFile string `json:"pcbFile"`
}

// Layout returns the absolute path of a board's .kicad_pcb, changing nothing.
// Without pcb it looks in the folder that a literal layout_path names.
func (p *PCB) Layout(ctx context.Context, b Board) (pcbFile string, err error) {
	run, err := p.runOnCopy(ctx, b.project(), b, "layout", "--no-sync", "--no-open", "-f", "json")
	if errors.Is(err, ErrNotInstalled) {
		if file := declaredLayout(b.File); file != "" {
			return file, nil
		}
	}
	var found layoutFiles
	if err = cmp.Or(err, run.failure); err == nil {
		err = run.decode(&found)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", b.Name, err)
	}
	if pcbFile = filepath.Clean(run.restore(found.PCBFile)); !filepath.IsAbs(pcbFile) {
		pcbFile = filepath.Join(run.root, pcbFile)
	}
	if info, err := os.Stat(pcbFile); err != nil || info.IsDir() {
		return "", fmt.Errorf("%s: %w", b.Name, ErrNoLayout)
	}
	return pcbFile, nil
}

// declaredLayout returns the only .kicad_pcb in the board's layout folder, or "".
func declaredLayout(file string) string {
	data, _ := readFile(file)
	s, err := parse(data)
	if err != nil || s.boardCall() == nil {
		return ""
	}
	folder, ok := s.literal(s.follow(cmp.Or(argument(s.boardCall(), "layout_path"), argument(s.boardCall(), "path"))))
	if !ok {
		return ""
	}
	dir := filepath.Join(filepath.Dir(file), filepath.FromSlash(folder))
	entries, _ := os.ReadDir(dir)
	var boards []string
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".kicad_pcb" && !strings.HasPrefix(name, "_autosave-") {
			boards = append(boards, filepath.Join(dir, name))
		}
	}
	if len(boards) != 1 {
		return ""
	}
	return boards[0]
}
