package zener

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
)

// Components returns a board's parts from pcb's BOM, or from the source if pcb
// is not installed. The notes say which, and what that cannot show.
func (p *PCB) Components(ctx context.Context, b Board) (components []design.Component, notes []string, err error) {
	// Without --offline, pcb sends the BOM to Diode and may answer with other MPNs.
	run, err := p.runOnCopy(ctx, b.project(), b, "bom", "-f", "json", "--offline")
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
	for i, entry := range entries {
		c := entry.component()
		if c.Ref == "" {
			return nil, nil, fmt.Errorf("%s: entry %d of pcb's BOM has no designator or path, so it is not in the form of version 0.4", b.Name, i+1)
		}
		components = append(components, c)
	}
	return components, []string{fmt.Sprintf("From pcb %s bom --offline on %s. Parts with skip_bom are not listed.", run.version, b.Name)}, nil
}

// bomEntry is a map, since a design's own properties sit beside pcb's fields.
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
	for _, key := range slices.Sorted(maps.Keys(e)) {
		if strings.HasPrefix(strings.ToLower(key), "lcsc") {
			c.LCSC = cmp.Or(c.LCSC, e.text(key))
		}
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
