package checks

import (
	"context"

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
