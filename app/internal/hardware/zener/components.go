package zener

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
)

// Components returns a board's parts from pcb's BOM, or from the source if pcb
// is not installed. The notes say which, and what that cannot show.
func (p *PCB) Components(ctx context.Context, b Board) (components []design.Component, notes []string, err error) {
	// Without --offline, pcb sends the BOM to Diode and may answer with other MPNs.
	// With it, pcb still applies Diode's last answer, from a cache that is keyed by the server's address.
	uncached := PCB{environ: append(slices.Clone(p.environ), "DIODE_API_URL=offline")}
	run, err := uncached.runOnCopy(ctx, b.project(), b, "bom", "-f", "json", "--offline")
	if errors.Is(err, ErrNotInstalled) {
		r, unread := read(ctx, b.File, readFile)
		if unread != nil {
			return nil, nil, unread
		}
		components, notes = r.components()
		return components, append(notes, "For the whole BOM: "+err.Error()+"."), nil
	}
	var entries []bomEntry
	if err = cmp.Or(err, run.failure); err == nil {
		err = run.decode(&entries)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", b.Name, err)
	}
	numbers, note := lcscNumbers(ctx, b)
	for i, entry := range entries {
		c := entry.component()
		if c.Ref == "" {
			return nil, nil, fmt.Errorf("%s: entry %d of pcb's BOM has no designator or path, so it is not in the form of version 0.4", b.Name, i+1)
		}
		// A generic's component is one level below its instance.
		path := entry.text("path")
		c.LCSC = cmp.Or(numbers[path], numbers[path[:max(0, strings.LastIndex(path, "."))]])
		components = append(components, c)
	}
	return components, []string{fmt.Sprintf("From pcb %s bom --offline on %s. Parts with skip_bom are not listed.", run.version, b.Name), note}, nil
}

// lcscNumbers reads them from the source, by instance path, since pcb's BOM has none of a design's own properties.
func lcscNumbers(ctx context.Context, b Board) (numbers map[string]string, note string) {
	r, err := read(ctx, b.File, readFile)
	if err != nil {
		return nil, "LCSC numbers were not read: " + err.Error() + "."
	}
	components, _ := r.components()
	numbers = map[string]string{}
	for _, c := range components {
		numbers[c.Ref] = c.LCSC
	}
	return numbers, "LCSC numbers are read from the source, so those in loops, conditions, functions and packages are not seen."
}

// bomEntry is a map, since its fields depend on the type of component.
type bomEntry map[string]any

func (e bomEntry) text(key string) string {
	text, _ := e[key].(string)
	return text
}

func (e bomEntry) component() design.Component {
	c := design.Component{
		Ref: cmp.Or(e.text("designator"), e.text("path")), Value: e.text("value"), Footprint: e.text("package"),
		Description: cmp.Or(e.text("description"), e.text("component_type")), Manufacturer: e.text("manufacturer"), MPN: e.text("mpn"),
		DNP: e["dnp"] == true,
	}
	for _, key := range []string{"resistance", "capacitance", "inductance"} {
		if quantity, ok := e[key].(map[string]any); ok && c.Value == "" {
			c.Value = strings.TrimSpace(bomEntry(quantity).text("nominal") + " " + bomEntry(quantity).text("unit"))
		}
	}
	alternatives, _ := e["alternatives"].([]any)
	for _, alternative := range alternatives {
		if part, _ := alternative.(map[string]any); bomEntry(part).text("mpn") != "" {
			c.Alternates = append(c.Alternates, bomEntry(part).text("mpn"))
		}
	}
	return c
}
