package hardware

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers"
)

var kicadChecks = []string{"erc", "drc", "parity", "dfm", "manufacturing"}

// Check runs the named checks, or all that apply, on each board at a path. The
// path may also be a BOM file.
func (w *Workbench) Check(ctx context.Context, path string, names ...string) ([]design.Check, error) {
	all := append(slices.Clone(kicadChecks), "zener", "bom")
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, helpers.Refusal(fmt.Sprintf("there is no check %q; the checks are %s", name, strings.Join(all, ", ")))
		}
	}
	wanted := func(name string) bool { return len(names) == 0 || slices.Contains(names, name) }
	found, err := w.find(path)
	if err != nil {
		return nil, err
	}
	var checks []design.Check
	for _, board := range found.kicad {
		if chosen := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(kicadChecks, name) }); len(names) == 0 || len(chosen) > 0 {
			checks = append(checks, w.KiCad.Check(ctx, w.Dir, board, chosen...)...)
		}
		if wanted("bom") && board.Schematic != "" {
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
	if full, info, _ := w.resolve(path); len(found.names()) == 0 && !info.IsDir() && !isKiCad(full) && !isZener(full) {
		listing, err := w.BOM(ctx, path)
		return []design.Check{listing.check()}, err
	}
	if len(checks) == 0 {
		return nil, helpers.Refusal(fmt.Sprintf("there is no KiCad or Zener board in %s that these checks apply to", w.place(path)))
	}
	return checks, ctx.Err()
}

func (w *Workbench) checkBOM(ctx context.Context, board string) design.Check {
	listing, err := w.BOM(ctx, board)
	if err != nil {
		return design.NotRun(board, "bom", err)
	}
	return listing.check()
}

func (l Listing) check() design.Check {
	check := design.Ran(l.Path, "bom", l.Source, l.Findings, l.Notes...)
	if l.Partial && check.Status == design.Passed {
		check.Status, check.Reason = design.NotChecked, "without pcb the source can only be read in part; see `fanout doctor`"
	}
	return check
}
