package kicad

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const profilePath = ".embedr/fab.toml"

// limit is one thing that a fab cannot go below.
type limit struct {
	key string
	// constraint is its name in KiCad's rule language, and setting in a .kicad_pro.
	constraint, setting string
	mm                  float64
}

// profile is a fab's limits.
type profile struct {
	name   string
	limits []limit
	// layers is the most copper layers, or 0 if that is not limited.
	layers  int
	builtIn bool
	// defaulted are the keys that the file leaves out.
	defaulted []string
}

func defaultProfile() profile {
	return profile{name: "the built-in conservative two-layer profile", builtIn: true, limits: []limit{
		{"min_track_width", "track_width", "min_track_width", 0.15},
		{"min_clearance", "clearance", "min_clearance", 0.15},
		{"min_via_diameter", "via_diameter", "min_via_diameter", 0.6},
		{"min_annular_width", "annular_width", "min_via_annular_width", 0.13},
		{"min_drill", "hole_size", "min_through_hole_diameter", 0.3},
		{"min_hole_to_hole", "hole_to_hole", "min_hole_to_hole", 0.5},
		{"min_hole_clearance", "hole_clearance", "min_hole_clearance", 0.25},
		{"min_edge_clearance", "edge_clearance", "min_copper_edge_clearance", 0.3},
	}}
}

func readProfile(project string) (profile, error) {
	p := defaultProfile()
	data, err := readFile(filepath.Join(project, profilePath))
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	} else if err != nil {
		return p, err
	}
	var values object
	if err := toml.Unmarshal(withoutBOM(data), &values); err != nil {
		where := profilePath
		if decode := (*toml.DecodeError)(nil); errors.As(err, &decode) {
			line, _ := decode.Position()
			where += fmt.Sprintf(", line %d", line)
		}
		return p, fmt.Errorf(`%s: %w; write limits as min_track_width = "0.15mm"`, where, err)
	}
	p.name, p.builtIn = profilePath, false
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := p.set(key, values[key]); err != nil {
			return p, fmt.Errorf("%s: %s %w", profilePath, key, err)
		}
	}
	for _, l := range p.limits {
		if values[l.key] == nil {
			p.defaulted = append(p.defaulted, l.key)
		}
	}
	return p, nil
}

func (p *profile) set(key string, value any) (err error) {
	switch key {
	case "name":
		name, ok := value.(string)
		if !ok {
			return errors.New("must be text in quotes")
		}
		p.name = fmt.Sprintf("%s (%s)", name, profilePath)
		return nil
	case "max_copper_layers":
		layers, _ := value.(int64)
		if layers < 1 || layers > 64 {
			return errors.New("must be a whole number from 1 to 64")
		}
		p.layers = int(layers)
		return nil
	}
	keys := []string{"name", "max_copper_layers"}
	for i, l := range p.limits {
		if l.key == key {
			p.limits[i].mm, err = millimetres(value)
			return err
		}
		keys = append(keys, l.key)
	}
	return fmt.Errorf("is not a known key; the keys are %s", strings.Join(keys, ", "))
}

func millimetres(value any) (float64, error) {
	text := strings.ToLower(strings.TrimSpace(fmt.Sprint(value)))
	unit := strings.TrimLeft(text, digits+".-+ ")
	factor, known := map[string]float64{"": 1, "mm": 1, "mil": 0.0254, "mils": 0.0254, "um": 0.001, "µm": 0.001, "in": 25.4}[unit]
	n, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, unit)), 64)
	if !known || err != nil {
		return 0, fmt.Errorf(`is %q, which is not a length; write a number with the unit mm, mil, um or in, such as "0.15mm"`, text)
	}
	// No fab is outside this range, so a number there was meant in another unit.
	if mm := n * factor; mm < 0.02 || mm > 2.5 {
		return 0, fmt.Errorf(`is %.6g mm, outside 0.02 to 2.5 mm; check its unit, such as "6mil" or "0.15mm"`, mm)
	}
	return n * factor, nil
}

func (p profile) notes() []string {
	var limits []string
	for _, l := range p.limits {
		limits = append(limits, fmt.Sprintf("%s %.4g", l.key, l.mm))
	}
	notes := []string{fmt.Sprintf("Limits of %s, in mm: %s.", p.name, strings.Join(limits, ", "))}
	if p.builtIn {
		notes = append(notes, "These are no particular fab's limits: put yours in "+profilePath+".")
	} else if len(p.defaulted) > 0 {
		notes = append(notes, "Not in the profile, so taken from the built-in one: "+strings.Join(p.defaulted, ", ")+".")
	}
	return notes
}
