package zener

import (
	"context"
	"fmt"
	"path"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// List returns a file's Design as its source alone gives it, and a line for each instance, modules included. open reads a file.
func List(ctx context.Context, b design.Board, open func(path string) ([]byte, error)) (d *design.Design, instances []string, caveats []say.Text, err error) {
	r, err := read(ctx, b.Zen, open)
	if err != nil {
		return nil, nil, nil, err
	}
	for _, d := range r.declarations {
		instances = append(instances, fmt.Sprintf("%s:%d %s", path.Join(path.Dir(b.Name), d.file), d.line, d.summary()))
	}
	return r.design(b), instances, r.caveats(), nil
}

func (d declaration) summary() string {
	cells := []string{strings.Join(strings.Fields(d.Ref+" "+d.callee+" "+d.Value+" "+d.Footprint), " ")}
	add := func(when bool, text string) {
		if when {
			cells = append(cells, text)
		}
	}
	add(d.MPN != "", strings.TrimSpace(d.Manufacturer+" "+d.MPN))
	add(d.MPN == "" && !d.module && len(d.computed) == 0, "no MPN in source")
	add(len(d.Alternates) > 0, "or "+strings.Join(d.Alternates, ", "))
	add(d.DNP, "DNP")
	add(len(d.computed) > 0, "computed: "+strings.Join(d.computed, ", "))
	add(!d.uncounted.IsZero() && (d.fixed == nil || !strings.HasPrefix(d.fixed.Error(), d.uncounted.String())), "not counted: "+d.uncounted.String())
	switch {
	case d.fixed == nil:
		cells = append(cells, "editable")
	case d.module:
		cells = append(cells, "module")
	default:
		cells = append(cells, "not editable: "+d.fixed.Error())
	}
	return strings.Join(cells, " | ")
}
