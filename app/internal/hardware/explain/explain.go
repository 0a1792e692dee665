// Package explain words a change to design files as the gists that lead an approval, a Changes entry and a stale report.
package explain

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/compare"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/diff"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

const (
	// patience is how long an approval can be held up.
	patience = 2 * time.Minute
	// room is how many times the lines of a short diff a gist may have. The window folds the later ones.
	room = 4
)

// Edit is a change to design files, by their names as in an Intent's Targets.
type Edit map[string]File

// File is one file before and after a change. A content is nil where there is no file.
type File struct {
	Before, After []byte
	// Unknown, if set, says why the two are not known. It is a clause, with no capital.
	Unknown error
}

// Concerns reports whether a file is named like one of KiCad's or Zener's. The page has the same list.
func Concerns(name string) bool {
	return slices.Contains([]string{".kicad_sch", ".kicad_pcb", ".kicad_pro", ".kicad_dru", ".kicad_sym", ".kicad_mod", ".zen"}, path.Ext(name))
}

// Of returns a gist for each design that an edit touches. The design's other files are taken as they are now.
// It never fails: a gist says what could not be worked out.
func Of(ctx context.Context, bench *hardware.Workbench, edit Edit) []tool.Gist {
	gists := []tool.Gist{}
	if len(edit) == 0 {
		return gists
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, say.Errorf("it took more than %d minutes", int(patience.Minutes())))
	defer cancel()
	before, after := edit.states(bench.Dir)
	compared, touched, diffs := map[string][]diff.Diff{}, map[string][]string{}, map[string]diff.Diff{}
	for _, name := range slices.Sorted(maps.Keys(edit)) {
		// The sheets of one design share one comparison.
		owners := ownersOf(bench, name, before, after)
		if compared[owners] == nil {
			var err error
			if compared[owners], err = compare.Files(ctx, bench, name, before, after); ctx.Err() != nil {
				compared[owners] = []diff.Diff{diff.Failed(name, notWorkedOut(context.Cause(ctx)))}
			} else if err != nil {
				compared[owners] = []diff.Diff{diff.Failed(name, notWorkedOut(err))}
			} else if len(compared[owners]) == 0 {
				compared[owners] = []diff.Diff{diff.Failed(name, say.F("No schematic or board holds this file, so nothing was compared."))}
			}
		}
		for _, d := range compared[owners] {
			diffs[d.Board], touched[d.Board] = d, append(touched[d.Board], name)
		}
	}
	for _, board := range slices.Sorted(maps.Keys(diffs)) {
		gists = append(gists, edit.gist(ctx, bench, diffs[board], touched[board]))
	}
	broken, sound := lo.FilterReject(gists, func(g tool.Gist, _ int) bool { return g.Lines[0].Tone == tool.Bad })
	return append(broken, sound...)
}

func notWorkedOut(cause error) say.Text {
	return say.F("The electrical diff could not be worked out: %v", cause)
}

// states lays each side of the edit over the disk.
func (e Edit) states(project string) (before, after *design.Files) {
	top := project
	for name := range e {
		if full := files.Path(project, name); !whole.Within(top, full) {
			top = filepath.VolumeName(full) + string(filepath.Separator)
		}
	}
	was, is := map[string][]byte{}, map[string][]byte{}
	for name, file := range e {
		if within := design.Relative(top, files.Path(project, name)); file.Unknown == nil {
			was[within], is[within] = file.Before, file.After
		}
	}
	return design.Edited(top, was), design.Edited(top, is)
}

// ownersOf is the same for files that belong to the same boards.
func ownersOf(bench *hardware.Workbench, name string, states ...*design.Files) string {
	var names []string
	for _, state := range states {
		// A state that lacks the file has no owner of it.
		boards, _ := bench.Find(state, name)
		for _, board := range boards {
			names = append(names, board.Name)
		}
	}
	if names == nil {
		return name
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), "\n")
}

func (e Edit) gist(ctx context.Context, bench *hardware.Workbench, d diff.Diff, names []string) tool.Gist {
	doubt := func(text say.Text) tool.Line { return tool.Line{Text: text, Tone: tool.Doubtful} }
	var gaps []tool.Line
	for _, name := range names {
		if unknown := e[name].Unknown; unknown != nil {
			gaps = append(gaps, doubt(say.F("What changed in %s is unknown: %v.", name, unknown)))
		} else if ext := path.Ext(name); ext == ".kicad_pro" || ext == ".kicad_dru" {
			gaps = append(gaps, doubt(say.F("The design rules in %s were not compared, and neither ERC nor DRC was run.", name)))
		}
	}
	lines, unknown := d.Lines(room), d.Status() == diff.Unknown
	partial := unknown || gaps != nil || d.Partial
	switch {
	case !slices.ContainsFunc(names, func(name string) bool { return e[name].Unknown == nil }):
		lines = nil
	case unknown && ctx.Err() == nil:
		// A missing program is no fault of the design's.
		if _, _, err := bench.KiCad.Version(ctx); err != nil && strings.Contains(d.Problem.String(), err.Error()) {
			lines = []tool.Line{doubt(notWorkedOut(err))}
		}
	case d.Empty():
		lines = slices.Insert(lines, 0, tool.Line{Text: lo.Ternary(partial, say.F("Nothing changes in what could be compared."), say.F("Nothing changes electrically."))})
	}
	return tool.Gist{Title: say.F("Electrical changes in %s", d.Board), Files: names, Lines: append(lines, gaps...), Partial: partial}
}
