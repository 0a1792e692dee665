package checks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/kicad"
	"fanout/helpers/say"
)

const profilePath = ".embedr/fab.toml"

// dfm holds a board against the project's fab profile.
func dfm(ctx context.Context, s *subject) (design.Check, error) {
	board, err := s.bench.KiCad.Layout(ctx, s.Board)
	if err != nil {
		return design.Check{}, err
	}
	fab, err := readProfile(ctx, s)
	if err != nil {
		return design.Check{}, err
	}
	check, err := s.bench.KiCad.UnderLimits(ctx, s.Board, fab.limits)
	notes := append(fab.notes(), check.Notes...)
	if layers := len(board.Copper); fab.layers > 0 && layers > fab.layers {
		check.Findings = slices.Insert(check.Findings, 0, design.Finding{Severity: design.Error, Rule: "copper_layers", Message: say.F("The board has %d copper layers; max_copper_layers is %d", layers, fab.layers)})
	} else if fab.builtIn && layers > 2 {
		notes = append(notes, say.F("The board has %d copper layers; a fab's multilayer limits are usually finer than these.", layers))
	}
	return design.Ran(say.F("%s under %s", check.Source, fab.name), check.Findings, notes...), err
}

// profile is a fab's limits.
type profile struct {
	name   say.Text
	limits []kicad.Limit
	// layers is the most copper layers, or 0 if that is not limited.
	layers  int
	builtIn bool
	// defaulted are the keys that the file leaves out.
	defaulted []string
}

func defaultProfile() profile {
	return profile{name: say.F("the built-in conservative two-layer profile"), builtIn: true, limits: []kicad.Limit{
		{Name: "min_track_width", Constraint: "track_width", Setting: "min_track_width", MM: 0.15},
		{Name: "min_clearance", Constraint: "clearance", Setting: "min_clearance", MM: 0.15},
		{Name: "min_via_diameter", Constraint: "via_diameter", Setting: "min_via_diameter", MM: 0.6},
		{Name: "min_annular_width", Constraint: "annular_width", Setting: "min_via_annular_width", MM: 0.13},
		{Name: "min_drill", Constraint: "hole_size", Setting: "min_through_hole_diameter", MM: 0.3},
		{Name: "min_hole_to_hole", Constraint: "hole_to_hole", Setting: "min_hole_to_hole", MM: 0.5},
		{Name: "min_hole_clearance", Constraint: "hole_clearance", Setting: "min_hole_clearance", MM: 0.25},
		{Name: "min_edge_clearance", Constraint: "edge_clearance", Setting: "min_copper_edge_clearance", MM: 0.3},
	}}
}

func readProfile(ctx context.Context, s *subject) (profile, error) {
	p, path := defaultProfile(), filepath.Join(s.bench.Dir, profilePath)
	data, err := s.Files.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	} else if err != nil {
		return p, err
	}
	evidence.Saw(ctx, path, data)
	var values map[string]any
	if err := toml.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &values); err != nil {
		where := say.Plain(profilePath)
		if decode := (*toml.DecodeError)(nil); errors.As(err, &decode) {
			line, _ := decode.Position()
			where = say.F("%s, line %d", profilePath, line)
		}
		return p, say.Errorf(`%s: %w; write limits as min_track_width = "0.15mm"`, where, err)
	}
	p.name, p.builtIn = say.Plain(profilePath), false
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := p.set(key, values[key]); err != nil {
			return p, say.Errorf("%s: %s %w", profilePath, key, err)
		}
	}
	for _, l := range p.limits {
		if values[l.Name] == nil {
			p.defaulted = append(p.defaulted, l.Name)
		}
	}
	return p, nil
}

func (p *profile) set(key string, value any) (err error) {
	switch key {
	case "name":
		name, ok := value.(string)
		if !ok {
			return say.Errorf("must be text in quotes")
		}
		p.name = say.F("%s (%s)", name, profilePath)
		return nil
	case "max_copper_layers":
		layers, _ := value.(int64)
		if layers < 1 || layers > 64 {
			return say.Errorf("must be a whole number from 1 to 64")
		}
		p.layers = int(layers)
		return nil
	}
	keys := []string{"name", "max_copper_layers"}
	for i, l := range p.limits {
		if l.Name == key {
			p.limits[i].MM, err = millimetres(value)
			return err
		}
		keys = append(keys, l.Name)
	}
	return say.Errorf("is not a known key; the keys are %s", strings.Join(keys, ", "))
}

func millimetres(value any) (float64, error) {
	text := strings.ToLower(strings.TrimSpace(fmt.Sprint(value)))
	unit := strings.TrimLeft(text, "0123456789.-+ ")
	factor, known := map[string]float64{"": 1, "mm": 1, "mil": 0.0254, "mils": 0.0254, "um": 0.001, "µm": 0.001, "in": 25.4}[unit]
	n, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, unit)), 64)
	if !known || err != nil {
		return 0, say.Errorf(`is %q, which is not a length; write a number with the unit mm, mil, um or in, such as "0.15mm"`, text)
	}
	// No fab is outside this range, so a number there was meant in another unit.
	if mm := n * factor; mm < 0.02 || mm > 2.5 {
		return 0, say.Errorf(`is %.6g mm, outside 0.02 to 2.5 mm; check its unit, such as "6mil" or "0.15mm"`, mm)
	}
	return n * factor, nil
}

func (p profile) notes() []say.Text {
	var limits []string
	for _, l := range p.limits {
		limits = append(limits, fmt.Sprintf("%s %.4g", l.Name, l.MM))
	}
	notes := []say.Text{say.F("Limits of %s, in mm: %s.", p.name, strings.Join(limits, ", "))}
	if p.builtIn {
		notes = append(notes, say.F("These are no particular fab's limits: put yours in %s.", profilePath))
	} else if len(p.defaulted) > 0 {
		notes = append(notes, say.F("Not in the profile, so taken from the built-in one: %s.", strings.Join(p.defaulted, ", ")))
	}
	return notes
}
