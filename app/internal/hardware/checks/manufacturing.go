package checks

import (
	"context"
	"io/fs"
	"path/filepath"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/kicad"
	"fanout/app/internal/hardware/outputs"
	"fanout/helpers/whole"
)

// manufacturing compares the board with the files for the fab that are in the project, or in the folder that it plots to.
func manufacturing(ctx context.Context, s *subject) (design.Check, error) {
	l, err := s.bench.KiCad.Layout(ctx, s.Board)
	if err != nil {
		return design.Check{}, err
	}
	root := s.bench.Dir
	if !whole.Within(root, s.PCB) {
		root = filepath.Dir(s.PCB)
	}
	p := outputs.Project{
		Dir: s.bench.Dir, Roots: []string{root}, PCB: s.PCB, Layout: l, Legacy: s.bench.Legacy(),
		Parts: func() (*design.Design, error) { return s.bench.Load(ctx, s.Board, "") },
	}
	// A folder above the project could be a whole disk.
	if l.PlotFolder != "" && !whole.Within(root, l.PlotFolder) && !whole.Within(l.PlotFolder, root) {
		p.Roots = append(p.Roots, l.PlotFolder)
	}
	(*design.Files)(nil).Walk(root, func(path string, _ fs.DirEntry) bool {
		if filepath.Ext(path) == ".kicad_pcb" && path != s.PCB {
			p.Others = append(p.Others, path)
		}
		return true
	})
	check := outputs.Check(ctx, p)
	check.Notes = append(check.Notes, kicad.Unsaved(s.Board, s.PCB)...)
	return check, ctx.Err()
}
