package zener

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// ErrNoLayout is in the chain of Layout's error if the board has no .kicad_pcb yet.
var ErrNoLayout = say.Errorf("it has no layout yet; give Board() a layout_path and run pcb layout")

type layoutFiles struct {
	PCBFile string `json:"pcbFile"`
}

// Layout returns the absolute path of a board's .kicad_pcb, changing nothing.
// Without pcb it looks in the folder that a literal layout_path names.
func (p *PCB) Layout(ctx context.Context, b design.Board) (pcbFile string, err error) {
	run, err := p.runOnCopy(ctx, b, "layout", "--no-sync", "--no-open", "-f", "json")
	if errors.Is(err, ErrNotInstalled) {
		if file := declaredLayout(b); file != "" {
			return file, nil
		}
	}
	var found layoutFiles
	if err = cmp.Or(err, run.failure); err == nil {
		err = run.decode(&found)
	}
	if err != nil {
		return "", say.Errorf("%s: %w", b.Name, err)
	}
	if pcbFile = filepath.Clean(run.restore(found.PCBFile)); !filepath.IsAbs(pcbFile) {
		pcbFile = filepath.Join(run.root, pcbFile)
	}
	if !b.Files.Has(pcbFile) {
		return "", say.Errorf("%s: %w", b.Name, ErrNoLayout)
	}
	return pcbFile, nil
}

// declaredLayout returns the only .kicad_pcb in the board's layout folder, or "".
func declaredLayout(b design.Board) string {
	data, _ := opener(b)(b.Zen)
	s, err := parse(data)
	if err != nil || s.boardCall() == nil {
		return ""
	}
	folder, ok := s.literal(s.follow(cmp.Or(argument(s.boardCall(), "layout_path"), argument(s.boardCall(), "path"))))
	if !ok {
		return ""
	}
	dir := filepath.Join(filepath.Dir(b.Zen), filepath.FromSlash(folder))
	var boards []string
	b.Files.Walk(dir, func(path string, _ fs.DirEntry) bool {
		if filepath.Ext(path) == ".kicad_pcb" {
			boards = append(boards, path)
		}
		return false
	})
	if len(boards) != 1 {
		return ""
	}
	return boards[0]
}

// LayoutCommand returns the command line by which UpdateLayout works, or why there is no pcb to run it.
func (p *PCB) LayoutCommand(b design.Board) (string, error) {
	args := layoutArguments(b)
	if strings.ContainsFunc(args[1], func(r rune) bool { return r < 0x80 && !isWord(byte(r)) && !strings.ContainsRune("./-", r) }) {
		args[1] = "'" + strings.ReplaceAll(args[1], "'", `'\''`) + "'"
	}
	_, err := p.locate()
	return "pcb " + strings.Join(args, " "), err
}

func layoutArguments(b design.Board) []string {
	return []string{"layout", fileArgument(b.Name), "--no-open", "-f", "json"}
}

// UpdateLayout creates or updates a board's .kicad_pcb in the project itself, and returns its absolute path.
func (p *PCB) UpdateLayout(ctx context.Context, project string, b design.Board) (pcbFile, version string, err error) {
	path, version, err := p.Version(ctx)
	if err != nil {
		return "", "", err
	}
	var made layoutFiles
	out, err := p.run(ctx, path, project, layoutArguments(b)...)
	if err = cmp.Or(err, out.failure, out.decode(&made)); err == nil && made.PCBFile == "" {
		err = fmt.Errorf("pcb made no layout for %s; give Board() a layout_path", b.Name)
	}
	if !filepath.IsAbs(made.PCBFile) {
		made.PCBFile = filepath.Join(project, made.PCBFile)
	}
	return made.PCBFile, version, err
}
