package zener

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// Load returns a board's Design from pcb's BOM, or from the source if pcb is not installed.
// Its notes say which, and what that cannot show.
func (p *PCB) Load(ctx context.Context, b design.Board) (*design.Design, error) {
	built, err := p.bom(ctx, b)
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
	if err != nil {
		return nil, say.Errorf("%s: %w", b.Name, err)
	}
	parts := make([]*design.Part, len(built.entries))
	for i, entry := range built.entries {
		if parts[i] = (&design.Part{Component: entry.component()}); parts[i].Ref == "" {
			return nil, say.Errorf("%s: entry %d of pcb's BOM has no designator or path, so it is not in the form of version 0.4", b.Name, i+1)
		}
		if in := declared(written, entry.Path); in != nil {
			parts[i].LCSC, parts[i].File, parts[i].Line = in.LCSC, in.File, in.Line
		}
	}
	return newDesign(b, parts, say.Plain("pcb "+built.version), say.F("From pcb %s bom --offline on %s. Parts with skip_bom are not listed.", built.version, b.Name), note), nil
}

// declared finds a component in the source. A generic's is one level below its instance.
func declared(written *design.Design, path string) *design.Part {
	return cmp.Or(written.Part(path), written.Part(design.Stem(path)))
}

func newDesign(b design.Board, parts []*design.Part, source say.Text, notes ...say.Text) *design.Design {
	d := design.New(parts, nil)
	d.File, d.Source, d.Notes = b.Name, source, notes
	return d
}

// design has what is surely placed once, and says what that leaves out.
func (r *reading) design(b design.Board) *design.Design {
	var parts []*design.Part
	var left, computed []say.Text
	for _, d := range r.declarations {
		where := func(why any) say.Text { return say.F("%s at %s:%d (%s)", d.Ref, d.file, d.line, why) }
		if !d.uncounted.IsZero() {
			left = append(left, where(d.uncounted))
			continue
		}
		if len(d.computed) > 0 {
			computed = append(computed, where(strings.Join(d.computed, ", ")))
		}
		if !d.module {
			parts = append(parts, &design.Part{Component: d.Component, File: path.Join(path.Dir(b.Name), d.file), Line: d.line})
		}
	}
	d := newDesign(b, parts, say.F("the Zener source"), r.caveats()...)
	if d.Partial = true; len(left) > 0 {
		d.Notes = slices.Insert(d.Notes, 1, say.F("The counts are incomplete. Left out: %s.", design.Some(left, 20)))
	}
	if len(computed) > 0 {
		d.Notes = append(d.Notes, say.F("Computed values were not read, and a computed dnp counts as fitted: %s.", design.Some(computed, 20)))
	}
	return d
}

func (r *reading) caveats() []say.Text {
	notes := []say.Text{
		say.F("Read from the source without a build: these are instance names, not designators. Counts may be incomplete, since loops, conditions, functions and packages are not evaluated."),
		say.F("House parts are not seen, nor MPNs from a symbol or from pcb.toml, so a part without an MPN here may have one in the built BOM."),
	}
	if r.modifiers {
		notes = append(notes, say.F("Board(modifiers=...) may replace any of these parts."))
	}
	return notes
}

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

type builtBOM struct {
	scratchRun
	entries []bomEntry
}

// bom runs pcb again only if the workspace has changed.
func (p *PCB) bom(ctx context.Context, b design.Board) (built builtBOM, err error) {
	if known, ok := p.boms.Load(b.Zen); ok && b.Files == nil && known.(builtBOM).holds(ctx, b) {
		return known.(builtBOM), nil
	}
	// Without --offline, pcb sends the BOM to Diode and may answer with other MPNs.
	// With it, pcb still applies Diode's last answer, from a cache that is keyed by the server's address.
	offline := PCB{environ: p.environ.With("DIODE_API_URL=offline")}
	built.scratchRun, err = offline.runOnCopy(ctx, b, &built.entries, "bom", "-f", "json", "--offline")
	if err == nil && b.Files == nil {
		p.boms.Store(b.Zen, built)
	}
	return built, err
}

type bomEntry struct {
	Path, Designator, Value, Package, Description, Manufacturer, MPN string

	Type         string `json:"component_type"`
	DNP          bool
	Alternatives []struct{ MPN string }

	Resistance, Capacitance, Inductance struct{ Nominal, Unit string }
}

func (e bomEntry) component() design.Component {
	quantity := cmp.Or(e.Resistance, e.Capacitance, e.Inductance)
	c := design.Component{
		Ref: cmp.Or(e.Designator, e.Path), Value: cmp.Or(e.Value, strings.TrimSpace(quantity.Nominal+" "+quantity.Unit)), Footprint: e.Package,
		Description: cmp.Or(e.Description, e.Type), Manufacturer: e.Manufacturer, MPN: e.MPN, DNP: e.DNP,
	}
	for _, other := range e.Alternatives {
		if other.MPN != "" {
			c.Alternates = append(c.Alternates, other.MPN)
		}
	}
	return c
}
