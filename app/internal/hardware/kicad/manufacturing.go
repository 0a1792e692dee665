package kicad

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
)

// manufacturing looks for the files that a fab needs. It warns of every stale
// set, even beside a fresh one, since either might be the one that is sent.
// Gerber or drill files fail the check if there are some, and no set is sound.
func (c *CLI) manufacturing(ctx context.Context, project string, b Board, board func() (*layout, error)) (design.Check, error) {
	l, err := board()
	if err != nil {
		return design.Check{}, err
	}
	info, err := os.Stat(b.PCB)
	if err != nil {
		return design.Check{}, err
	}
	saved := info.ModTime()
	found, err := fabFiles(ctx, project, b, l)
	if err != nil {
		return design.Check{}, err
	}

	var findings []design.Finding
	warn := func(rule, format string, args ...any) {
		findings = append(findings, design.Finding{Severity: design.Warning, Rule: rule, Message: fmt.Sprintf(format, args...)})
	}
	notes := unsaved(l.files, ".kicad_pcb")
	byHistory := false
	for _, need := range []struct {
		kind, rule string
		needed     bool
	}{{gerberFile, "gerbers", true}, {drillFile, "drill", hasHoles(l.root)}, {positionFile, "position", len(footprints(l.root)) > 0}} {
		places := map[string][]fabFile{}
		for _, f := range found {
			if f.kind == need.kind {
				places[f.place] = append(places[f.place], f)
			}
		}
		if len(places) == 0 && need.needed {
			warn(need.rule+"-missing", "No %s files were found for %s; export them from KiCad", need.kind, filepath.Base(b.PCB))
		}
		var faults []int
		sound := false
		for _, place := range slices.Sorted(maps.Keys(places)) {
			set, where := places[place], relative(project, place)
			if where == "." {
				where = "the project's folder"
			}
			notes = append(notes, fmt.Sprintf("%s in %s.", count(len(set), need.kind+" file"), where))
			before := len(faults)
			oldest := slices.MinFunc(set, func(a, b fabFile) int { return a.made.Compare(b.made) })
			switch c.ageOf(ctx, oldest, b.PCB, saved) {
			case fresh:
			case committed:
				byHistory = true
			case undated:
				warn(need.rule+"-undated", "The %s files in %s were copied along with the board, so their dates cannot show whether they match it; export them again to be sure", need.kind, where)
			case stale:
				faults = append(faults, len(findings))
				warn(need.rule+"-stale", "The %s files in %s are older than the board: %s is of %s, and the board was saved %s; export them again", need.kind, where, oldest.name, when(oldest.made), when(saved))
			}
			if need.kind == gerberFile {
				if missing := missingLayers(l.root, set); len(missing) > 0 {
					faults = append(faults, len(findings))
					warn("gerbers-incomplete", "The Gerber files in %s lack %s", where, strings.Join(missing, ", "))
				}
				if strings.EqualFold(filepath.Ext(place), ".zip") && hasHoles(l.root) && !slices.ContainsFunc(found, func(f fabFile) bool { return f.kind == drillFile && f.place == place }) {
					warn("drill-not-in-zip", "%s holds Gerber files but no drill file", where)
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
	if err := ctx.Err(); err != nil {
		return design.Check{}, err
	}
	if byHistory {
		notes = append(notes, "Dated by git: the board has not changed since these files were committed. An edit between the export and that commit would not show.")
	}
	return design.Ran(b.Name, "manufacturing", "the dates and headers of the files made from "+filepath.Base(b.PCB), findings, notes...), nil
}

func when(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }

// fabFiles searches the project, and the folder that the board plots to.
func fabFiles(ctx context.Context, project string, b Board, l *layout) ([]fabFile, error) {
	dir := filepath.Dir(b.PCB)
	roots := []string{project}
	if !within(project, dir) {
		roots[0] = dir
	}
	boards := []Board{b}
	for _, stem := range stemsBelow(roots[0]) {
		if other := boardAt(project, stem); other.PCB != "" && other.PCB != b.PCB {
			boards = append(boards, other)
		}
	}
	if plot := l.root.Child("setup").Child("pcbplotparams").Value("outputdirectory"); plot != "" {
		// A folder above the project could be a whole disk.
		if plot = resolve(dir, anchor(plot, dir)); !within(roots[0], plot) && !within(plot, roots[0]) {
			roots = append(roots, plot)
		}
	}
	reader := newFabReader()
	var found []fabFile
	for _, root := range roots {
		walk(root, func(path string) {
			if ctx.Err() != nil {
				return
			}
			for _, f := range reader.read(path) {
				if f.owner(boards).PCB == b.PCB {
					found = append(found, f)
				}
			}
		})
	}
	return found, ctx.Err()
}

func hasHoles(board *sexpr.Node) bool {
	return board.Child("via") != nil || slices.ContainsFunc(footprints(board), func(footprint *sexpr.Node) bool {
		return slices.ContainsFunc(footprint.Children("pad"), func(pad *sexpr.Node) bool { return strings.HasSuffix(pad.Arg(1), "thru_hole") })
	})
}

// missingLayers goes by what a Gerber says it is, and by its name if it does not say.
func missingLayers(board *sexpr.Node, set []fabFile) []string {
	var missing []string
	need := func(names [2]string, function string, extensions ...string) {
		if !slices.ContainsFunc(set, func(f fabFile) bool {
			if f.function != "" {
				return strings.HasPrefix(f.function, function)
			}
			name := design.Squash(stemOf(f.name))
			return strings.HasSuffix(name, design.Squash(names[0])) || strings.HasSuffix(name, design.Squash(names[1])) || slices.Contains(extensions, strings.ToLower(filepath.Ext(f.name)))
		}) {
			missing = append(missing, names[0])
		}
	}
	layers := copperLayers(board)
	for i, names := range layers {
		position, extension := i+1, ""
		switch {
		case names[0] == "F.Cu":
			position, extension = 1, ".gtl"
		case names[0] == "B.Cu":
			position, extension = len(layers), ".gbl"
		case strings.HasPrefix(names[0], "In"):
			position = int(number(strings.Trim(names[0], "In.Cu"))) + 1
		}
		need(names, fmt.Sprintf("Copper,L%d,", position), extension)
	}
	var table []*sexpr.Node
	if node := board.Child("layers"); node != nil {
		table = node.Items
	}
	for _, layer := range table {
		switch layer.Arg(0) {
		case "F.Mask":
			need([2]string{"F.Mask", cmp.Or(layer.Arg(2), "F.Mask")}, "Soldermask,Top", ".gts")
		case "B.Mask":
			need([2]string{"B.Mask", cmp.Or(layer.Arg(2), "B.Mask")}, "Soldermask,Bot", ".gbs")
		}
	}
	need([2]string{"Edge.Cuts", "outline"}, "Profile", ".gm1", ".gko")
	return missing
}
