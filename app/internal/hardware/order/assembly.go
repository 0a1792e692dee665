package order

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"fanout/app/internal/hardware/bom"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/outputs"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// Omission names the parts that are in neither the BOM nor the placement file, for one reason.
type Omission struct {
	Reason say.Text `json:"reason"`
	Refs   []string `json:"refs"`
}

// assembly is the one list from which the BOM, the placement file and the picture are made.
type assembly struct {
	placed  []placement
	omitted []Omission
	// shared are designators that do not tell parts apart, and absent the fitted parts that have no footprint.
	shared, absent []string
	// borrowed have an LCSC number on the footprint alone.
	borrowed []string
}

// placement is a part to be placed.
type placement struct {
	*design.Part
	footprint design.Footprint
	// own is the footprint with its fields.
	own *design.Part
	// at and angle are what the fab is told, with Y downwards still.
	at         design.Point
	angle      float64
	correction *correction
	// adjusted is what the correction did to them.
	adjusted outputs.Adjustment
}

func (p placement) bottom() bool { return p.footprint.Layer == "B.Cu" }

// throughHole believes the footprint's own word, since a surface part may have pegs or thermal vias.
func (p placement) throughHole() bool {
	has := func(kind string) bool {
		return slices.ContainsFunc(p.footprint.Pads, func(pad design.Pad) bool { return pad.Kind == kind })
	}
	return has("thru_hole") && (!has("smd") || slices.Contains(p.footprint.Attributes, "through_hole"))
}

func (s source) assemble() assembly {
	a := assembly{omitted: []Omission{}}
	// Footprints with one designator are in the file's order in both lists.
	own := map[string][]*design.Part{}
	for _, part := range s.footprints.Parts {
		own[part.Ref] = append(own[part.Ref], part)
	}
	uses := map[string]int{}
	var wanted []placement
	for _, f := range s.footprints.Layout.Footprints {
		p := placement{Part: s.design.Part(f.Ref), footprint: f, own: own[f.Ref][0]}
		if own[f.Ref] = own[f.Ref][1:]; s.design.File == s.footprints.File {
			p.Part = p.own
		}
		if reason := p.whyOmitted(); !reason.IsZero() {
			a.omit(reason, cmp.Or(f.Ref, f.Name))
			continue
		}
		wanted = append(wanted, p)
		uses[strings.ToUpper(f.Ref)]++
	}
	slices.SortStableFunc(wanted, func(p, q placement) int { return text.Natural(p.Ref, q.Ref) })
	for _, p := range wanted {
		// A comma would make two designators of one in the BOM.
		if uses[strings.ToUpper(p.Ref)] > 1 || p.Ref == "" || strings.ContainsAny(p.Ref, "?*,") {
			name := cmp.Or(p.Ref, p.footprint.Name)
			a.shared = slices.Compact(append(a.shared, name))
			a.omit(say.F("without a designator of its own"), name)
			continue
		}
		// Some plug-ins for JLCPCB store the number on the board only.
		if p.LCSC == "" && design.IsLCSC(p.own.LCSC) && p.own.Value == p.Value && p.own.MPN == p.MPN {
			numbered := *p.Part
			numbered.LCSC = p.own.LCSC
			p.Part, a.borrowed = &numbered, append(a.borrowed, p.Ref)
		}
		a.placed = append(a.placed, p)
	}
	for _, part := range s.design.Parts {
		if s.footprints.Part(part.Ref) == nil {
			if a.omit(say.F("not on the board"), part.Ref); part.Fitted && !part.Excluded {
				a.absent = append(a.absent, part.Ref)
			}
		}
	}
	for i, o := range a.omitted {
		slices.SortFunc(o.Refs, text.Natural)
		a.omitted[i].Refs = slices.Compact(o.Refs)
	}
	slices.SortFunc(a.omitted, func(o, p Omission) int { return cmp.Compare(o.Reason.String(), p.Reason.String()) })
	return a
}

func (p placement) whyOmitted() say.Text {
	soldered := slices.ContainsFunc(p.footprint.Pads, func(pad design.Pad) bool { return pad.Kind == "smd" || pad.Kind == "thru_hole" })
	switch {
	case !soldered || !bom.Bought(cmp.Or(p.Part, p.own)):
		return say.F("nothing to place (fiducials, holes, test pads and artwork)")
	case p.Part == nil:
		return say.F("only on the board")
	case !p.Fitted:
		return say.F("not fitted")
	case p.own.DNP:
		return say.F("marked DNP on the board, though not in the design")
	case p.Excluded || p.own.Excluded:
		return say.F("excluded from the BOM")
	case slices.Contains(p.footprint.Attributes, "exclude_from_pos_files"):
		return say.F("excluded from position files, so to be bought and fitted by hand")
	}
	return say.Text{}
}

func (a *assembly) omit(reason say.Text, ref string) {
	i := slices.IndexFunc(a.omitted, func(o Omission) bool { return o.Reason.String() == reason.String() })
	if i < 0 {
		i, a.omitted = len(a.omitted), append(a.omitted, Omission{Reason: reason})
	}
	a.omitted[i].Refs = append(a.omitted[i].Refs, ref)
}

// bom names each footprint as the board has it, without its library.
func (a assembly) bom() bom.BOM {
	var d design.Design
	for _, p := range a.placed {
		part := *p.Part
		part.Footprint = p.packageName()
		d.Parts = append(d.Parts, &part)
	}
	return bom.FromDesign(&d)
}

func (p placement) packageName() string {
	return p.footprint.Name[strings.Index(p.footprint.Name, ":")+1:]
}

// position works out each part's place and angle as a fab takes them.
func (a assembly) position(f fab, rules []rule) (err error) {
	for i := range a.placed {
		p := &a.placed[i]
		if p.correction, err = p.correctionFor(f, rules); err != nil {
			return err
		}
		if p.at, p.angle = p.footprint.At, p.footprint.Angle; f.centresLeaded && p.throughHole() {
			// A leaded part's anchor is usually its first pin.
			p.at = p.footprint.PadBounds().Centre().Around(p.at, p.angle)
		}
		if p.bottom() && f.fromBelow {
			p.angle = 180 - p.angle
		}
		if c := p.correction; c != nil {
			offset := design.Point{X: c.X, Y: c.Y}
			if p.bottom() && !c.unmirrored {
				offset.Y = -offset.Y
			}
			shift, turn := offset.Around(design.Point{}, p.footprint.Angle), c.Rotation
			// KiCad's angle is seen from the top, where a part on the bottom turns the other way.
			if p.bottom() && !f.fromBelow {
				turn = 0 - turn
			}
			p.at, p.angle = design.Point{X: p.at.X + shift.X, Y: p.at.Y + shift.Y}, p.angle+turn
			p.adjusted = outputs.Adjustment{X: rounded(shift.X), Y: rounded(-shift.Y), Rotation: turn}
		}
		p.angle = math.Mod(math.Mod(rounded(p.angle), 360)+360, 360)
	}
	return nil
}

// rounded keeps four decimals. Adding zero leaves no minus on a zero.
func rounded(n float64) float64 { return math.Round(n*1e4)/1e4 + 0 }

func (a assembly) notes(f fab, rules []rule) (notes []say.Text) {
	those := func(test func(placement) bool) (refs []string) {
		for _, p := range a.placed {
			if test(p) {
				refs = append(refs, p.Ref)
			}
		}
		return refs
	}
	leaded, below, corrected := those(placement.throughHole), those(placement.bottom), those(func(p placement) bool { return p.correction != nil })
	for _, r := range rules {
		if r.isFor(f) && those(r.matches) == nil {
			notes = append(notes, say.F("The correction for %s in %s matches no part that is placed.", r.subject(), correctionsPath))
		}
	}
	return append(notes,
		design.If(leaded != nil, say.F("Through-hole parts are included; ask for their assembly, or deselect them: %s.", design.Some(leaded, 20))),
		design.If(below != nil, say.F("Parts are placed on the bottom: %s.", design.Some(below, 20))),
		design.If(corrected != nil, say.F("Rotation or position was corrected for %s.", design.Some(corrected, 20))),
		design.If(a.borrowed != nil, say.F("The LCSC numbers of %s are from the board, as the design has none for them.", design.Some(a.borrowed, 20))))
}
