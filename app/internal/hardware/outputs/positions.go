package outputs

import (
	"context"
	"math"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// samePlace allows for files that round to hundredths, at both the part and the origin.
const samePlace = 0.025

func (b board) sideOf(f *design.Footprint) string {
	if b.layout.Depth(f.Layer) > 0 {
		return "B"
	}
	return "F"
}

// footprints has them by designator in upper case. Several may share one.
func (b board) footprints() map[string][]*design.Footprint {
	byRef := map[string][]*design.Footprint{}
	for i, f := range b.layout.Footprints {
		byRef[strings.ToUpper(f.Ref)] = append(byRef[strings.ToUpper(f.Ref)], &b.layout.Footprints[i])
	}
	return byRef
}

// lookUp also knows R1_2, which a plug-in writes for the second footprint that is named R1.
func lookUp(byRef map[string][]*design.Footprint, ref string) []*design.Footprint {
	if i := strings.LastIndex(ref, "_"); i > 0 && len(byRef[strings.ToUpper(ref[:i])]) > 1 {
		ref = ref[:i]
	}
	return byRef[strings.ToUpper(ref)]
}

func padBox(f *design.Footprint) box {
	var corners []point
	for _, pad := range f.Pads {
		corners = append(corners, slices.Concat(pad.Outlines...)...)
	}
	return design.Bounds(corners)
}

// isChip reports whether a part is a resistor or the like, which no fab's library has off centre or on end.
func isChip(f *design.Footprint) bool {
	return len(f.Pads) == 2 && slices.Contains([]string{"R", "C"}, design.Family(f.Ref)) && f.Pads[0].Kind == "smd" &&
		near(f.At, design.Between(f.Pads[0].At, f.Pads[1].At, 0.5), sameSpot) && f.Pads[0].At.Distance(f.Pads[1].At) < 3.2
}

// needsPlacing reports whether any export would have a part. Many leave out those with a through hole.
func needsPlacing(f *design.Footprint) bool {
	return slices.Contains(f.Attributes, "smd") && !slices.Contains(f.Attributes, "exclude_from_pos_files") && hasPaste(f) && !hasLeads(f)
}

func hasPaste(f *design.Footprint) bool {
	return slices.ContainsFunc(f.Pads, func(pad design.Pad) bool {
		return pad.Kind == "smd" && (slices.Contains(pad.Layers, "F.Paste") || slices.Contains(pad.Layers, "B.Paste"))
	})
}

func hasLeads(f *design.Footprint) bool {
	return slices.ContainsFunc(f.Pads, func(pad design.Pad) bool { return pad.Kind == "thru_hole" })
}

// fitted goes by the schematic, if the part is there, and by the footprint.
func fitted(d *design.Design, f *design.Footprint) bool {
	if part := d.Part(f.Ref); part != nil {
		return part.Fitted
	}
	return !slices.Contains(f.Attributes, "dnp")
}

// pairing is a row with its footprint.
type pairing struct {
	placed
	*design.Footprint
	// centres are where exports put it: at its anchor, or at the middle of its pads, by their edges or by their centres.
	centres [3]point
}

func pair(row placed, f *design.Footprint) pairing {
	p := pairing{row, f, [3]point{f.At, f.At, f.At}}
	if len(f.Pads) > 0 && !row.asDrawn {
		p.centres[1], p.centres[2] = padBox(f).Centre(), f.PadBounds().Centre().Around(f.At, f.Angle)
	}
	return p
}

func (p *pairing) isAt(at point) bool {
	return slices.ContainsFunc(p.centres[:], func(centre point) bool { return near(at, centre, samePlace) })
}

// register moves the rows of one side to the board's coordinates, by the unit, mirroring and origin that suit most of them.
// One or two rows would fit any origin, so once the other side has shown one, they get none of their own.
func register(pairs []pairing, known []point) (origin point, met int) {
	// A correction shifts every use of a footprint, so those have one vote between them.
	uses, votes := map[string]float64{}, make([]float64, len(pairs))
	for _, p := range pairs {
		uses[p.Name]++
	}
	for i, p := range pairs {
		if votes[i] = 1; !isChip(p.Footprint) {
			votes[i] /= uses[p.Name]
		}
	}
	var best []point
	most := -1.0
	for _, scale := range []point{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: 25.4, Y: 25.4}, {X: -25.4, Y: 25.4}} {
		if len(pairs) == 0 || math.Abs(scale.X) > 1 && !pairs[0].unitless {
			break
		}
		scaled, shifts := make([]point, len(pairs)), slices.Clone(known)
		for i, p := range pairs {
			if scaled[i] = (point{X: p.at.X * scale.X, Y: p.at.Y * scale.Y}); i%(1+len(pairs)/40) == 0 && (len(known) < 2 || len(pairs) > 2) {
				shifts = append(shifts, minus(p.At, scaled[i]), minus(p.centres[2], scaled[i]))
			}
		}
		for _, shift := range shifts {
			n, sum := 0, 0.0
			for i := range pairs {
				if pairs[i].isAt(plus(scaled[i], shift)) {
					n, sum = n+1, sum+votes[i]
				}
			}
			if sum > most {
				origin, met, most, best = shift, n, sum, scaled
			}
		}
	}
	for i := range pairs {
		pairs[i].at = plus(best[i], origin)
	}
	return origin, met
}

func (c *comparison) positions(ctx context.Context, v *verdict) {
	var rows []placed
	var corrected []string
	for _, f := range v.files {
		data, err := f.read()
		var some []placed
		if err == nil {
			some, err = readPlacement(data, c.Legacy)
		}
		corrected = append(corrected, uncorrect(ctx, f, data, some)...)
		if rows = append(rows, some...); err != nil {
			v.unread = say.Errorf("%s: %w", f.name, err)
			return
		}
	}
	if len(rows) == 0 {
		v.files = nil
		return
	}
	d, err := c.Parts()
	if v.unread = err; err != nil {
		return
	}
	var found []difference
	byRef, sides, shared := c.footprints(), map[string][]pairing{}, 0
	for _, row := range rows {
		switch all := lookUp(byRef, row.ref); {
		case len(all) == 0 && design.StartsWithDesignator(row.ref):
			found = append(found, difference{what: say.F("the board has no such part"), ref: row.ref})
		case len(all) != 1:
			// Logos and holes often share a name, or have none.
			shared++
			if len(all) > 0 {
				v.refs = append(v.refs, all[0].Ref)
			}
		default:
			side := c.sideOf(all[0])
			if v.refs = append(v.refs, all[0].Ref); row.side != "" && row.side != side {
				found = append(found, difference{what: say.F("the file has it on the other side"), ref: all[0].Ref, at: placeOf(all[0].At, all[0].Layer)})
			} else {
				sides[side] = append(sides[side], pair(row, all[0]))
			}
		}
	}
	more, fewer := sides["F"], sides["B"]
	if len(fewer) > len(more) {
		more, fewer = fewer, more
	}
	origin, met := register(more, []point{{}})
	_, others := register(fewer, []point{origin, {}})
	v.likeness = float64(met+others) / float64(max(len(rows)-shared, 1))
	if len(rows)-shared > 3*len(tidy(slices.Clone(v.refs)))/2 && len(found) == 0 {
		v.unread = errPanel
		return
	}
	c.differs(v, design.Error, "position-stale", append(found, c.misplaced(v, slices.Concat(more, fewer), corrected)...))
	if !v.sound() {
		return
	}

	var absent, unfitted []string
	listed := design.RefSet(v.refs)
	for i := range c.Layout.Footprints {
		f := &c.Layout.Footprints[i]
		if has := listed[strings.ToUpper(f.Ref)]; has && !fitted(d, f) && (hasPaste(f) || hasLeads(f)) {
			unfitted = append(unfitted, f.Ref)
		} else if part := d.Part(f.Ref); !has && needsPlacing(f) && part != nil && part.Fitted && !part.Excluded {
			absent = append(absent, f.Ref)
		}
	}
	if absent = tidy(absent); len(absent) > 0 {
		v.add(design.Warning, "position-incomplete", say.F("%s: there is no row for these surface-mount parts, which are fitted: %s", c.name(v), design.Some(absent, 12)), absent...)
	}
	if unfitted = tidy(unfitted); len(unfitted) > 0 {
		v.add(design.Warning, "position-unfitted", say.F("%s: these parts are placed, but are not fitted in the design: %s", c.name(v), design.Some(unfitted, 12)), unfitted...)
	}
}

// misplaced returns what no fab's correction explains, and notes the rest, with those that are known to be corrected.
func (c *comparison) misplaced(v *verdict, pairs []pairing, corrected []string) (found []difference) {
	for _, p := range pairs {
		// Fabs count the bottom's angles either way round.
		turnedBy := func(period float64) bool {
			off := func(angle float64) bool { return math.Abs(math.Remainder(angle, period)) > 1 }
			return off(p.angle-p.Angle) && (p.exact || c.sideOf(p.Footprint) == "F" || off(p.angle+p.Angle-180))
		}
		pads, what := padBox(p.Footprint), say.Text{}
		moved := !p.isAt(p.at)
		switch {
		case moved && (p.asDrawn || p.exact || isChip(p.Footprint) || !pads.Grown(1).Holds(p.at) && p.at.Distance(p.At) > 1 && len(p.Pads) > 0):
			what = say.F("the file has it %.2f mm from its place", p.at.Distance(p.At))
		// A diode that is turned round may leave the copper as it was.
		case p.exact && turnedBy(360):
			what = say.F("it has been turned by %.4g° since the file was made", math.Abs(math.Remainder(p.Angle-p.angle, 360)))
		case isChip(p.Footprint) && turnedBy(180):
			what = say.F("the file has it at %.4g°, and the board at %.4g°", p.angle, p.Angle)
		case len(p.Pads) > 0 && (moved || turnedBy(360) && !isChip(p.Footprint)):
			corrected = append(corrected, p.Ref)
		}
		if !what.IsZero() {
			found = append(found, difference{what: what, ref: p.Ref, at: placeOf(p.At, p.Layer)})
		}
	}
	if corrected = tidy(corrected); len(corrected) > 0 {
		v.notes = append(v.notes, say.F("These are turned or shifted a little in %s, which was taken for a correction for the fab; confirm them in its preview: %s.", c.name(v), design.Some(corrected, 20)))
	}
	return found
}
