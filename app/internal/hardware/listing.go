package hardware

import (
	"context"
	"slices"
	"strings"

	"fanout/app/internal/hardware/bom"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/parts"
	"fanout/helpers/say"
	"fanout/helpers/text"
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
	full, info, err := w.Resolve(path)
	if err != nil {
		return Listing{}, err
	}
	if !info.IsDir() && !IsDesign(full) {
		evidence.File(ctx, full)
		var legacy text.Encoding
		if w.Encoding != nil {
			legacy = w.Encoding()
		}
		read, err := bom.ReadFile(full, legacy)
		if err != nil {
			return Listing{}, say.Refuse("%w", err)
		}
		listing := Listing{BOM: read, Path: w.Name(full), Notes: []say.Text{}}
		if read.EncodingAssumed {
			listing.Notes = append(listing.Notes, bom.Assumption(read.Encoding))
		}
		return listing, nil
	}
	found, err := w.Find(nil, path)
	if err != nil {
		return Listing{}, err
	}
	found = WithParts(found)
	// Footprints often lack the part numbers, so a BOM file comes before a board file alone.
	if info.IsDir() && !slices.ContainsFunc(found, hasSource) {
		if names := w.BOMFiles(full); len(names) > 0 || len(found) == 0 {
			if err := exactlyOne(say.F("design or BOM file"), w.Place(path), names); err != nil {
				return Listing{}, err
			}
			return w.BOM(ctx, names[0])
		}
	}
	if err := exactlyOne(say.F("KiCad or Zener board"), w.Place(path), names(found)); err != nil {
		return Listing{}, err
	}
	return w.DesignBOM(ctx, found[0], "")
}

// VariantBOM is BOM for one variant of a KiCad design. With no name it is BOM.
func (w *Workbench) VariantBOM(ctx context.Context, path, variant string) (Listing, error) {
	if variant == "" {
		return w.BOM(ctx, path)
	}
	found, err := w.Find(nil, path)
	if err != nil {
		return Listing{}, err
	}
	found = slices.DeleteFunc(WithParts(found), isZener)
	if err := exactlyOne(say.F("KiCad board"), w.Place(path), names(found)); err != nil {
		return Listing{}, say.Refuse("a variant needs one KiCad design: %v", err)
	}
	return w.DesignBOM(ctx, found[0], variant)
}

// DesignBOM is the BOM of a board's Design.
func (w *Workbench) DesignBOM(ctx context.Context, b design.Board, variant string) (Listing, error) {
	d, err := w.Load(ctx, b, variant)
	var components []design.Component
	var notes []say.Text
	if err == nil {
		components, notes, err = d.Components()
	}
	if err != nil {
		return Listing{}, say.Refuse("cannot make the BOM of %s: %v", b.Name, err)
	}
	listing := Listing{BOM: bom.FromComponents(components), Path: b.Name, Notes: append([]say.Text{}, notes...), Partial: d.Partial}
	listing.Source = say.F("from %s", d.Source)
	var byField []string
	for _, part := range d.Parts {
		if !part.Fitted && !part.DNP && !part.Excluded {
			byField = append(byField, part.Ref)
		}
	}
	if len(byField) > 0 {
		listing.Notes = append(listing.Notes, say.F("Taken as not fitted from a field or the value, though the design's own DNP switch is off: %s.", strings.Join(byField, ", ")))
	}
	return listing, nil
}

// Quote works out the order for a BOM. Unless ask is set it contacts nobody, and
// knows only what the distributors have said lately.
func (w *Workbench) Quote(ctx context.Context, listing Listing, terms parts.Terms, ask bool) (parts.Quote, error) {
	wants := make([]parts.Want, len(listing.Lines))
	for i, line := range listing.Lines {
		wants[i] = parts.Want{MPN: line.MPN, Manufacturer: line.Manufacturer, LCSC: line.LCSC, PerBoard: line.Placed, Alternates: line.Alternates, Uncounted: line.Uncounted()}
	}
	if ask {
		return w.Market.Quote(ctx, wants, terms)
	}
	return w.Market.Cached(wants, terms)
}
