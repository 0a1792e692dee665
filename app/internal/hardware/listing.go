package hardware

import (
	"context"
	"slices"

	"fanout/app/internal/hardware/bom"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/parts"
	"fanout/helpers/say"
)

// Listing is a BOM with where it came from.
type Listing struct {
	bom.BOM
	// Path is the file or the design, from the project's folder.
	Path  string     `json:"path"`
	Notes []say.Text `json:"notes"`
	// Partial marks a Zener design read without pcb, whose counts may be incomplete.
	Partial bool `json:"partial"`
}

// BOM reads a BOM file, or makes the BOM of a design. In a folder it takes the
// one design, or else the one file that is named like a BOM.
func (w *Workbench) BOM(ctx context.Context, path string) (Listing, error) {
	return w.VariantBOM(ctx, path, "")
}

// VariantBOM is BOM for one variant of a KiCad design. With no name it is BOM.
func (w *Workbench) VariantBOM(ctx context.Context, path, variant string) (Listing, error) {
	found, tables, err := w.Sources(path)
	if err != nil {
		return Listing{}, err
	}
	what, found := say.F("KiCad or Zener board"), WithParts(found)
	if variant != "" {
		what, found = say.F("KiCad board"), slices.DeleteFunc(found, isZener)
	} else if !slices.ContainsFunc(found, hasSource) && (len(tables) > 0 || len(found) == 0 && !isDesign(path)) {
		// Footprints often lack the part numbers, so a BOM file comes before a board file alone.
		what, found = say.F("design or BOM file"), tables
	}
	source, err := w.one(what, path, found)
	if err != nil && variant != "" {
		return Listing{}, say.Refuse("a variant needs one KiCad design: %v", err)
	} else if err != nil {
		return Listing{}, err
	}
	listing, err := w.Listing(ctx, source, variant)
	if err != nil && source.IsTable() {
		err = say.Refuse("%s: %w", w.absolute(source.Name), err)
	}
	return listing, err
}

func (w *Workbench) readTable(ctx context.Context, name string) (Listing, error) {
	evidence.File(ctx, w.absolute(name))
	read, err := bom.ReadFile(w.absolute(name), w.Legacy())
	listing := Listing{BOM: read, Path: name, Notes: []say.Text{}}
	if read.EncodingAssumed {
		listing.Notes = append(listing.Notes, bom.Assumption(read.Encoding))
	}
	return listing, err
}

// Listing returns the BOM of one of the Sources. The error for a BOM file leaves it to the caller to name that.
func (w *Workbench) Listing(ctx context.Context, b design.Board, variant string) (Listing, error) {
	if b.IsTable() {
		return w.readTable(ctx, b.Name)
	}
	d, err := w.Load(ctx, b, variant)
	if err == nil {
		err = d.Miscounted
	}
	if err != nil {
		return Listing{}, say.Refuse("cannot make the BOM of %s: %v", b.Name, err)
	}
	listing := Listing{BOM: bom.FromDesign(d), Path: b.Name, Notes: d.BOMNotes(), Partial: d.Partial}
	listing.Source = say.F("from %s", d.Source)
	return listing, nil
}

// Quote works out the order for a BOM. Unless ask is set it contacts nobody, and
// knows only what the distributors have said lately.
func (w *Workbench) Quote(ctx context.Context, listing Listing, terms parts.Terms, ask bool) (parts.Quote, error) {
	if ask {
		return w.Market.Quote(ctx, listing.Wants(), terms)
	}
	return w.Market.Cached(listing.Wants(), terms)
}

// Wants are the lines as a market takes them.
func (l Listing) Wants() []parts.Want {
	wants := make([]parts.Want, len(l.Lines))
	for i, line := range l.Lines {
		wants[i] = parts.Want{MPN: line.MPN, Manufacturer: line.Manufacturer, LCSC: line.LCSC, PerBoard: line.Placed, Alternates: line.Alternates, Uncounted: line.Uncounted}
	}
	return wants
}
