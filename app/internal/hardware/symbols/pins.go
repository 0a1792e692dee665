package symbols

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/text"
)

const maxPinText = 12_000

type pin struct{ unit, number, name, kind string }

// pins reads only the symbol's own bytes, or those of the symbol that it extends.
func (h hit) pins() ([]pin, error) {
	line := h.shelf.lineage(h.entry)
	drawn := line[len(line)-1]
	if drawn.parent != "" {
		return nil, fmt.Errorf("it extends %s, which the library does not define", drawn.parent)
	}
	file, err := os.Open(filepath.Join(h.shelf.path, drawn.file))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, drawn.end-drawn.start)
	_, _ = file.ReadAt(data, int64(drawn.start))
	symbol, err := sexpr.Parse(data)
	if err != nil || oneLine(symbol.Arg(0)) != drawn.name {
		return nil, errors.New("the library changed while it was read")
	}
	var pins []pin
	for _, body := range append(symbol.Children("symbol"), symbol) {
		// A body is named NAME_unit_style. Unit 0 is common to all, and a second style repeats the pins.
		unit := "0"
		if parts := strings.Split(body.Arg(0), "_"); body != symbol && len(parts) >= 3 {
			unit = parts[len(parts)-2]
		}
		for _, node := range body.Children("pin") {
			if p := (pin{unit, node.Value("number"), node.Value("name"), node.Arg(0)}); !slices.Contains(pins, p) {
				pins = append(pins, p)
			}
		}
	}
	slices.SortStableFunc(pins, func(a, b pin) int { return cmp.Or(text.Natural(a.unit, b.unit), text.Natural(a.number, b.number)) })
	return pins, nil
}

func (h hit) describePins() string {
	pins, err := h.pins()
	if err != nil {
		return "The pins of " + h.id() + " could not be read: " + err.Error() + "."
	}
	if len(pins) == 0 {
		return h.id() + " has no pins."
	}
	var out strings.Builder
	fmt.Fprintf(&out, "Pins of %s (number, name, type):", h.id())
	several := pins[0].unit != pins[len(pins)-1].unit
	for i, p := range pins {
		if out.Len() > maxPinText {
			fmt.Fprintf(&out, "; %d more are in %s", len(pins)-i, h.shelf.path)
			break
		}
		switch starts := i == 0 || p.unit != pins[i-1].unit; {
		case starts && several && p.unit == "0":
			out.WriteString("\nall units: ")
		case starts && several:
			out.WriteString("\nunit " + p.unit + ": ")
		case starts:
			out.WriteString(" ")
		default:
			out.WriteString("; ")
		}
		out.WriteString(p.number + " " + cmp.Or(p.name, "~") + " " + p.kind)
	}
	return out.String()
}
