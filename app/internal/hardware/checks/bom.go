package checks

import (
	"context"
	"path/filepath"
	"strings"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

func bomCheck(_ context.Context, s *subject) (design.Check, error) {
	l, err := s.listing()
	check := design.Ran(l.Source, l.Findings, l.Notes...)
	if l.Partial && check.Status == design.Passed {
		check.Status, check.Reason = design.NotChecked, say.F("without pcb the source can only be read in part; see `fanout doctor`")
	}
	return check, err
}

// bomFile leaves the file's name out of its error, since a result already has that.
func bomFile(ctx context.Context, w *hardware.Workbench, name string) (hardware.Listing, error) {
	listing, err := w.BOM(ctx, name)
	for {
		wrapper, ok := err.(interface{ Unwrap() []error })
		if !ok || len(wrapper.Unwrap()) != 1 || !strings.HasPrefix(err.Error(), filepath.Join(w.Dir, name)+": ") {
			return listing, err
		}
		err = wrapper.Unwrap()[0]
	}
}
