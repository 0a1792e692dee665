package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"fanout/helpers/text"
)

const (
	maxSuggestions = 5
	maxCandidates  = 20_000
)

// suggest adds similar names to the error for a missing file. Outside the
// project it adds none: the user allowed one path, not a listing.
func (d *Disk) suggest(ctx context.Context, p place, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var same, similar []string
	if p.inProject() {
		want, seen := strings.ToLower(p.base()), 0
		for found := range d.walk(ctx, placeAt(p.project, p.project), anyDepth) {
			name := strings.ToLower(found.base())
			beside := filepath.Dir(found.path) == filepath.Dir(p.path)
			switch {
			case name == want:
				same = append(same, found.name)
			case text.Distance(name, want) <= min(2, len(want)/3), beside && stem(name) == stem(want):
				similar = append(similar, found.name)
			}
			if seen++; seen == maxCandidates {
				break
			}
		}
	}
	near := slices.Concat(same, similar)
	if len(near) == 0 {
		return fmt.Errorf("%s does not exist", p.name)
	}
	return fmt.Errorf("%s does not exist; did you mean %s?", p.name, strings.Join(near[:min(len(near), maxSuggestions)], ", "))
}

func stem(name string) string {
	if stem := strings.TrimSuffix(name, filepath.Ext(name)); stem != "" {
		return stem
	}
	return name
}
