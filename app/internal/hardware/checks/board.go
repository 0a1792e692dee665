package checks

import (
	"context"
	"slices"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/design"
)

// On runs those of some checks that apply to a board, which may be in any files.
func On(ctx context.Context, w *hardware.Workbench, b design.Board, names ...string) []design.Check {
	s := newSubject(ctx, w, b, firmwareIn(ctx, w, b.Files), true)
	return s.run(ctx, slices.DeleteFunc(slices.Clone(table), func(c check) bool {
		return !slices.Contains(names, c.name) || !c.on.is(s) || c.has != nil && !c.has(b)
	}))
}
