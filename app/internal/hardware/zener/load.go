package zener

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"fanout/app/internal/hardware/bom"
	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// Load returns a board's Design from pcb's BOM, or from the source if pcb is not installed.
// Its notes say which, and what that cannot show.
func (p *PCB) Load(ctx context.Context, b design.Board) (*design.Design, error) {
	// Without --offline, pcb sends the BOM to Diode and may answer with other MPNs.
	// With it, pcb still applies Diode's last answer, from a cache that is keyed by the server's address.
	uncached := PCB{p.environ.With("DIODE_API_URL=offline")}
	run, err := uncached.runOnCopy(ctx, b, "bom", "-f", "json", "--offline")
	// pcb's BOM has neither lines nor a design's own properties.
	written, note := design.New(nil, nil), say.F("LCSC numbers are read from the source, so those in loops, conditions, functions and packages are not seen.")
	r, unread := read(ctx, b.Zen, opener(b))
	if unread == nil {
		written = r.design(b)
	} else {
		note = say.F("LCSC numbers were not read: %v.", unread)
	}
	if errors.Is(err, ErrNotInstalled) {
		written.Notes = append(written.Notes, say.F("For the whole BOM: %v.", err))
		return written, unread
	}
	var entries []bomEntry
	if err = cmp.Or(err, run.failure); err == nil {
		err = run.decode(&entries)
	}
	if err != nil {
		return nil, say.Errorf("%s: %w", b.Name, err)
	}
	parts := make([]*design.Part, len(entries))
	for i, entry := range entries {
		if parts[i] = (&design.Part{Component: entry.component()}); parts[i].Ref == "" {
			return nil, say.Errorf("%s: entry %d of pcb's BOM has no designator or path, so it is not in the form of version 0.4", b.Name, i+1)
		}
		// A generic's component is one level below its instance.
		path := entry.text("path")
		if in := cmp.Or(written.Part(path), written.Part(path[:max(0, strings.LastIndex(path, "."))])); in != nil {
			parts[i].LCSC, parts[i].File, parts[i].Line = in.LCSC, in.File, in.Line
		}
	}
	return newDesign(b, parts, say.Plain("pcb "+run.version), say.F("From pcb %s bom --offline on %s. Parts with skip_bom are not listed.", run.version, b.Name), note), nil
}

func newDesign(b design.Board, parts []*design.Part, source say.Text, notes ...say.Text) *design.Design {
	bom.SetFitted(parts)
	d := design.New(parts, nil)
	d.File, d.Source, d.Notes = b.Name, source, notes
	return d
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
