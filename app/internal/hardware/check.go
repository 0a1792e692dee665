package hardware

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

var kicadChecks = []string{"erc", "drc", "parity", "dfm", "manufacturing"}

// Check runs the named checks, or all that apply, on each board and BOM file at a
// path. A name that applies to none of them is not checked.
func (w *Workbench) Check(ctx context.Context, path string, names ...string) ([]design.Check, error) {
	all := append(slices.Clone(kicadChecks), "zener", "bom")
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, say.Refuse("there is no check %q; the checks are %s", name, strings.Join(all, ", "))
		}
	}
	wanted := func(name string) bool { return len(names) == 0 || slices.Contains(names, name) }
	found, err := w.find(path)
	if err != nil {
		return nil, err
	}
	full, info, err := w.resolve(path)
	if err != nil {
		return nil, err
	}
	var checks []design.Check
	withBOM := found.withBOM().kicad
	for _, board := range found.kicad {
		if chosen := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(kicadChecks, name) }); len(names) == 0 || len(chosen) > 0 {
			checks = append(checks, w.KiCad.Check(ctx, w.Dir, board, chosen...)...)
		}
		if wanted("bom") && slices.Contains(withBOM, board) {
			checks = append(checks, w.checkBOM(ctx, board.Name))
		}
	}
	for _, board := range found.zener {
		if wanted("zener") {
			checks = append(checks, w.Zener.Check(ctx, w.Dir, board))
		}
		if wanted("bom") {
			checks = append(checks, w.checkBOM(ctx, board.Name))
		}
	}
	subjects := found.names()
	var skipped []string
	var unread []design.Check
	switch {
	case info.IsDir():
		for _, name := range w.bomFiles(full) {
			if !wanted("bom") && len(found.names()) > 0 {
				break
			}
			listing, err := w.BOM(ctx, name)
			if err != nil {
				reason := strings.TrimPrefix(err.Error(), filepath.Join(w.Dir, name)+": ")
				skipped = append(skipped, fmt.Sprintf("%s is named like a BOM but was not checked: %s.", name, reason))
				if wanted("bom") {
					unread = append(unread, design.NotRun(name, "bom", errors.New(reason)))
				}
				continue
			}
			if len(found.names()) == 0 {
				subjects = append(subjects, name)
			}
			if wanted("bom") {
				checks = append(checks, listing.check())
			}
		}
	case !isKiCad(full) && !isZener(full):
		listing, err := w.BOM(ctx, path)
		if err != nil {
			return nil, err
		}
		if subjects = append(subjects, listing.Path); wanted("bom") {
			checks = append(checks, listing.check())
		}
	}
	if len(subjects) == 0 {
		return nil, say.Refuse("%s", strings.Join(append([]string{"there is no KiCad or Zener board, or BOM file, in " + w.place(path)}, skipped...), "\n"))
	}
	return append(withUnmet(checks, names, subjects), unread...), ctx.Err()
}

// withUnmet adds, beside each subject's other checks, those of the names that nothing ran.
func withUnmet(checks []design.Check, names, subjects []string) []design.Check {
	for _, name := range names {
		if slices.ContainsFunc(checks, func(check design.Check) bool { return check.Name == name }) {
			continue
		}
		needs := "a KiCad design"
		if name == "zener" {
			needs = "a Zener board"
		}
		for _, subject := range subjects {
			at := len(checks)
			for i, check := range checks {
				if check.Board == subject {
					at = i + 1
				}
			}
			checks = slices.Insert(checks, at, design.NotRun(subject, name, fmt.Errorf("this check needs %s, and %s is not one", needs, subject)))
		}
	}
	return checks
}

func (w *Workbench) checkBOM(ctx context.Context, board string) design.Check {
	listing, err := w.BOM(ctx, board)
	if err != nil {
		return design.NotRun(board, "bom", err)
	}
	return listing.check()
}

func (l Listing) check() design.Check {
	check := design.Ran(l.Path, "bom", l.Source.String(), l.Findings, l.Notes...)
	if l.Partial && check.Status == design.Passed {
		check.Status, check.Reason = design.NotChecked, "without pcb the source can only be read in part; see `fanout doctor`"
	}
	return check
}
