package checks

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/kicad"
	"fanout/helpers/say"
)

// manufacturing looks for the files that a fab needs. It warns of every stale
// set, even beside a fresh one, since either might be the one that is sent.
// Gerber or drill files fail the check if there are some, and no set is sound.
func manufacturing(ctx context.Context, s *subject) (design.Check, error) {
	project, b := s.bench.Dir, s.Board
	l, err := s.bench.KiCad.Layout(ctx, b)
	if err != nil {
		return design.Check{}, err
	}
	info, gone := os.Stat(b.PCB)
	found, err := fabFiles(ctx, project, b, l)
	if err := cmp.Or(gone, err); err != nil {
		return design.Check{}, err
	}
	saved := info.ModTime()

	var findings []design.Finding
	warn := func(rule string, message say.Text) {
		findings = append(findings, design.Finding{Severity: design.Warning, Rule: rule, Message: message})
	}
	notes, byHistory := kicad.Unsaved(b, b.PCB), false
	for _, need := range []struct {
		kind   say.Text
		rule   string
		needed bool
	}{{gerberFile, "gerbers", true}, {drillFile, "drill", hasHoles(l)}, {positionFile, "position", len(l.Footprints) > 0}} {
		places := map[string][]fabFile{}
		for _, f := range found {
			if f.kind == need.kind {
				places[f.place] = append(places[f.place], f)
			}
		}
		if len(places) == 0 && need.needed {
			warn(need.rule+"-missing", say.F("No %s files were found for %s; export them from KiCad", need.kind, filepath.Base(b.PCB)))
		}
		var faults []int
		sound := false
		for _, place := range slices.Sorted(maps.Keys(places)) {
			set, where := places[place], say.Plain(design.Relative(project, place))
			if place == project {
				where = say.F("the project's folder")
			}
			notes = append(notes, say.Count(len(set), "%d %s file in %s.", "%d %s files in %s.", need.kind, where))
			before := len(faults)
			oldest := slices.MinFunc(set, func(a, b fabFile) int { return a.made.Compare(b.made) })
			switch ageOf(ctx, s.bench.KiCad.Environ(), oldest, b.PCB, saved) {
			case committed:
				byHistory = true
			case undated:
				warn(need.rule+"-undated", say.F("The %s files in %s were copied along with the board, so their dates cannot show whether they match it; export them again to be sure", need.kind, where))
			case stale:
				faults = append(faults, len(findings))
				warn(need.rule+"-stale", say.F("The %s files in %s are older than the board: %s is of %s, and the board was saved %s; export them again", need.kind, where, oldest.name, when(oldest.made), when(saved)))
			}
			if need.kind == gerberFile {
				if missing := missingLayers(l, set); len(missing) > 0 {
					faults = append(faults, len(findings))
					warn("gerbers-incomplete", say.F("The Gerber files in %s lack %s", where, strings.Join(missing, ", ")))
				}
				if strings.EqualFold(filepath.Ext(place), ".zip") && hasHoles(l) && !slices.ContainsFunc(found, func(f fabFile) bool { return f.kind == drillFile && f.place == place }) {
					warn("drill-not-in-zip", say.F("%s holds Gerber files but no drill file", where))
				}
			}
			sound = sound || len(faults) == before
		}
		// A bare board is made without a position file.
		if !sound && need.needed && need.kind != positionFile {
			for _, i := range faults {
				findings[i].Severity = design.Error
			}
		}
	}
	notes = append(notes, design.If(byHistory, say.F("Dated by git: the board has not changed since these files were committed. An edit between the export and that commit would not show.")))
	return design.Ran(say.F("the dates and headers of the files made from %s", filepath.Base(b.PCB)), findings, notes...), ctx.Err()
}

func when(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }

// fabFiles searches the project, and the folder that the board plots to.
func fabFiles(ctx context.Context, project string, b design.Board, l *design.Layout) (found []fabFile, err error) {
	roots := []string{project}
	if !design.Within(project, b.PCB) {
		roots[0] = filepath.Dir(b.PCB)
	}
	boards, err := kicad.Find(disk, project, roots[0])
	boards = append(slices.DeleteFunc(boards, func(other design.Board) bool { return other.PCB == "" || other.PCB == b.PCB }), b)
	// A folder above the project could be a whole disk.
	if l.PlotFolder != "" && !design.Within(roots[0], l.PlotFolder) && !design.Within(l.PlotFolder, roots[0]) {
		roots = append(roots, l.PlotFolder)
	}
	for _, root := range roots {
		disk.Walk(root, func(path string, _ fs.DirEntry) bool {
			for _, f := range readFabFiles(path) {
				if f.owner(boards).PCB == b.PCB {
					found = append(found, f)
				}
			}
			return ctx.Err() == nil
		})
	}
	return found, cmp.Or(err, ctx.Err())
}

func hasHoles(board *design.Layout) bool {
	return len(board.Vias) > 0 || slices.ContainsFunc(board.Footprints, func(footprint design.Footprint) bool {
		return slices.ContainsFunc(footprint.Pads, func(pad design.Pad) bool { return strings.HasSuffix(pad.Kind, "thru_hole") })
	})
}

// missingLayers goes by what a Gerber says it is, and by its name if it does not say.
func missingLayers(board *design.Layout, set []fabFile) []string {
	var missing []string
	need := func(layer design.Layer, function string, extensions ...string) {
		if !slices.ContainsFunc(set, func(f fabFile) bool {
			if f.function != "" {
				return strings.HasPrefix(f.function, function)
			}
			name := design.Squash(design.Stem(f.name))
			return strings.HasSuffix(name, design.Squash(layer.Name)) || strings.HasSuffix(name, design.Squash(layer.Label)) || slices.Contains(extensions, strings.ToLower(filepath.Ext(f.name)))
		}) {
			missing = append(missing, layer.Name)
		}
	}
	for i, layer := range board.Copper {
		need(layer, fmt.Sprintf("Copper,L%d,", i+1), map[string]string{"F.Cu": ".gtl", "B.Cu": ".gbl"}[layer.Name])
	}
	for _, layer := range board.Layers {
		switch layer.Name {
		case "F.Mask":
			need(layer, "Soldermask,Top", ".gts")
		case "B.Mask":
			need(layer, "Soldermask,Bot", ".gbs")
		}
	}
	need(design.Layer{Name: "Edge.Cuts", Label: "outline"}, "Profile", ".gm1", ".gko")
	return missing
}
