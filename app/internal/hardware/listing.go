package hardware

import (
	"context"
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
	Path  string   `json:"path"`
	Notes []string `json:"notes"`
	// Partial marks a Zener design read without pcb, whose counts may be incomplete.
	Partial bool `json:"partial"`
}

// BOM reads a BOM file, or makes the BOM of a design. In a folder it takes the
// one design, or else the one file that is named like a BOM.
func (w *Workbench) BOM(ctx context.Context, path string) (Listing, error) {
	full, info, err := w.resolve(path)
	if err != nil {
		return Listing{}, err
	}
	if !info.IsDir() && !isKiCad(full) && !isZener(full) {
		evidence.File(ctx, full)
		var legacy text.Encoding
		if w.Encoding != nil {
			legacy = w.Encoding()
		}
		read, err := bom.ReadFile(full, legacy)
		if err != nil {
			return Listing{}, say.Refuse("%v", err)
		}
		listing := Listing{BOM: read, Path: w.name(full), Notes: []string{}}
		if read.EncodingAssumed {
			listing.Notes = append(listing.Notes, bom.Assumption(read.Encoding).String())
		}
		return listing, nil
	}
	found, err := w.find(path)
	if err != nil {
		return Listing{}, err
	}
	found = found.withBOM()
	// Footprints often lack the part numbers, so a BOM file comes before a board file alone.
	if info.IsDir() && len(found.sourceFolders()) == 0 {
		if names := w.bomFiles(full); len(names) > 0 || len(found.kicad) == 0 {
			if err := exactlyOne("design or BOM file", w.place(path), names); err != nil {
				return Listing{}, err
			}
			return w.BOM(ctx, names[0])
		}
	}
	if err := exactlyOne("KiCad or Zener board", w.place(path), found.names()); err != nil {
		return Listing{}, err
	}
	return w.designBOM(ctx, found, "")
}

// VariantBOM is BOM for one variant of a KiCad design. With no name it is BOM.
func (w *Workbench) VariantBOM(ctx context.Context, path, variant string) (Listing, error) {
	if variant == "" {
		return w.BOM(ctx, path)
	}
	found, err := w.find(path)
	if err != nil {
		return Listing{}, err
	}
	found = boards{kicad: found.withBOM().kicad}
	if err := exactlyOne("KiCad board", w.place(path), found.names()); err != nil {
		return Listing{}, say.Refuse("a variant needs one KiCad design: %v", err)
	}
	return w.designBOM(ctx, found, variant)
}

func (w *Workbench) designBOM(ctx context.Context, one boards, variant string) (listing Listing, err error) {
	var components []design.Component
	var notes []string
	source := "the Zener source"
	if len(one.kicad) == 1 {
		components, notes, err = w.KiCad.Components(ctx, one.kicad[0], variant)
		if source = "the board's footprints"; one.kicad[0].Schematic != "" {
			_, version, _ := w.KiCad.Version(ctx)
			source = "kicad-cli " + version
		}
	} else {
		components, notes, err = w.Zener.Components(ctx, one.zener[0])
		_, version, missing := w.Zener.Version(ctx)
		if listing.Partial = missing != nil; !listing.Partial {
			source = "pcb " + version
		}
	}
	if listing.Path = one.names()[0]; err != nil {
		return Listing{}, say.Refuse("cannot make the BOM of %s: %v", listing.Path, err)
	}
	listing.BOM, listing.Notes = bom.FromComponents(components), append([]string{}, notes...)
	listing.Source = say.F("from %s", source)
	if refs := unfittedByField(components, listing.Lines); len(refs) > 0 {
		listing.Notes = append(listing.Notes, "Taken as not fitted from a field or the value, though the design's own DNP switch is off: "+strings.Join(refs, ", ")+".")
	}
	return listing, nil
}

func unfittedByField(components []design.Component, lines []bom.Line) (refs []string) {
	switched := map[string]bool{}
	for _, c := range components {
		switched[c.Ref] = c.DNP
	}
	for _, line := range lines {
		for _, ref := range line.NotFitted {
			if !switched[ref] {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// Quote works out the order for a BOM. Unless ask is set it contacts nobody, and
// knows only what the distributors have said lately.
func (w *Workbench) Quote(ctx context.Context, listing Listing, terms parts.Terms, ask bool) (quote parts.Quote, err error) {
	wants := make([]parts.Want, len(listing.Lines))
	for i, line := range listing.Lines {
		wants[i] = parts.Want{MPN: line.MPN, Manufacturer: line.Manufacturer, LCSC: line.LCSC, PerBoard: line.Placed, Alternates: line.Alternates, Uncounted: line.Uncounted()}
	}
	if ask {
		quote, err = w.Market.Quote(ctx, wants, terms)
	} else {
		quote, err = w.Market.Cached(wants, terms)
	}
	if err != nil && ctx.Err() == nil {
		err = say.Refuse("%v", err)
	}
	return quote, err
}
