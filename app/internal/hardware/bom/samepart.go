package bom

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/partdata"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// identity is what is equal in two ways of writing one value: 100n and 0.1uF, or LM 358 and lm358.
func identity(written string, v design.Value) string {
	words := strings.FieldsFunc(strings.ToLower(plain.Fold(written)), func(r rune) bool { return strings.ContainsRune(" /_;()±", r) })
	return lo.Ternary(v.Numeric, strconv.FormatFloat(v.Amount, 'g', -1, 64), strings.Join(words, ""))
}

// rating words an amount that a value may not give.
func rating(amount float64, unit string) string {
	return lo.Ternary(amount == 0, "", strconv.FormatFloat(amount, 'f', -1, 64)+unit)
}

// checkSharedNumbers finds one MPN, or one LCSC number, on fitted lines that cannot be one part.
// Lines that are reported for their values are not reported again for less.
func checkSharedNumbers(lines []Line, d *doubts) {
	shared := append(sharing(lines, "MPN", func(l Line) string { return l.MPN }), sharing(lines, "LCSC", func(l Line) string { return l.LCSC })...)
	reported := map[*Line]struct{}{}
	for _, compare := range []func(group, *doubts) []*Line{compareValues, compareTraits} {
		for _, g := range shared {
			if slices.ContainsFunc(g.lines, func(l *Line) bool { return !lo.HasKey(reported, l) }) {
				maps.Copy(reported, lo.Keyify(compare(g, d)))
			}
		}
	}
}

// group is the fitted lines that have one number, of a kind such as MPN.
type group struct {
	kind, number, rule string
	lines              []*Line
}

func sharing(lines []Line, kind string, numberOf func(Line) string) []group {
	numbered := lo.Filter(lo.ToSlicePtr(lines), func(l *Line, _ int) bool { return numberOf(*l) != "" && l.Placed > 0 && !isMangled(numberOf(*l)) })
	groups := lo.PartitionBy(numbered, func(l *Line) string { return strings.ToUpper(numberOf(*l)) })
	return lo.FilterMap(groups, func(same []*Line, _ int) (group, bool) {
		return group{kind, numberOf(*same[0]), "shared-" + strings.ToLower(kind), same}, len(same) > 1
	})
}

// differ reports whether two lines say different things of a trait, which is "" where a line does not say.
func differ(lines []*Line, trait func(Line) string) bool {
	return len(lo.Compact(lo.UniqMap(lines, func(l *Line, _ int) string { return trait(*l) }))) > 1
}

// uses lists what each line says, for a message, with the designators of those that say anything.
func uses(lines []*Line, says func(Line) string) (refs []string, list say.Text) {
	lines = lo.Filter(lines, func(l *Line, _ int) bool { return says(*l) != "" })
	return lo.FlatMap(lines, func(l *Line, _ int) []string { return l.Refs }), some(lo.Map(lines, func(l *Line, _ int) say.Text { return say.F("%s (%s)", says(*l), l.label()) }))
}

var findColour, lampOrHolder = column.Finder("colour"), plain.Pattern(`(?i)(^|[^a-z]|chip)led|holder|socket`)

func colourOf(l Line) string {
	return strings.Join(lo.Map(findColour(l.Value), func(at []int, _ int) string { return plain.Key(l.Value[at[0]:at[1]]) }), " ")
}

// meaning is what a value surely says that its part is: a passive part's rating, or a semiconductor's name. Any other may only say what the part is for.
func meaning(l Line) string {
	v, family := design.ValueOf(lo.FirstOrEmpty(l.Refs), l.Value), design.Family(lo.FirstOrEmpty(l.Refs))
	named := plain.OneOf(family, "D", "Q", "U", "IC") && plain.HasDigit(l.Value) && !strings.ContainsAny(l.Value, " _")
	rated := v.Numeric && (v.Unit != "" && !plain.OneOf(v.Unit, "V", "W") || strings.HasSuffix(family, "R"))
	return lo.Ternary((named || rated) && !lampOrHolder().MatchString(l.Footprint+" "+l.Description), identity(l.Value, v), "")
}

// compareValues returns the lines that it reports, as does compareTraits.
func compareValues(g group, d *doubts) []*Line {
	// A value that repeats the MPN says nothing against it.
	valued := slices.DeleteFunc(slices.Clone(g.lines), func(l *Line) bool {
		return l.Value == "" || l.MPN != "" && strings.Contains(strings.ToUpper(l.Value), strings.ToUpper(l.MPN))
	})
	// A unit or a rating that only one of them gives is no difference.
	unit := func(l Line) string { return design.ParseValue(l.Value).Unit }
	if !differ(valued, func(l Line) string { return identity(l.Value, design.ParseValue(l.Value)) }) && !differ(valued, unit) {
		return nil
	}
	refs, list := uses(valued, func(l Line) string { return plain.Quote(l.Value) })
	if labels := slices.ContainsFunc(valued, func(l *Line) bool { return !plain.HasDigit(l.Value) }); (labels || !differ(valued, meaning) && !differ(valued, unit)) && !differ(valued, colourOf) {
		d.warn(g.rule, 0, refs, say.F("%s %s is on different values: %s; that is fine if they are only labels", g.kind, g.number, list))
	} else {
		d.fail(g.rule, 0, refs, say.F("%s %s is on different values: %s; it can be right for one at most", g.kind, g.number, list))
	}
	return valued
}

// compareTraits looks at what two lines that name one part cannot differ in.
func compareTraits(g group, d *doubts) []*Line {
	for _, t := range []struct {
		name say.Text
		of   func(Line) string
	}{
		{say.F("MPNs"), func(l Line) string { return strings.ToUpper(strings.ReplaceAll(l.MPN, " ", "")) }},
		{say.F("voltages"), func(l Line) string { return rating(design.ParseValue(l.Value).Volts, " V") }},
		{say.F("tolerances"), func(l Line) string { return rating(design.ParseValue(l.Value).Tolerance, "%") }},
		{say.F("dielectrics"), func(l Line) string { return design.ParseValue(l.Value).Dielectric }},
		{say.F("packages"), func(l Line) string { return partdata.PackageOf(l.Footprint).Family }},
		{say.F("numbers of pins"), func(l Line) string { return rating(float64(partdata.PackageOf(l.Footprint).Pins), "") }},
	} {
		if differ(g.lines, t.of) {
			refs, list := uses(g.lines, t.of)
			d.warn(g.rule, 0, refs, say.F("%s %s is on different %s: %s; check which is meant", g.kind, g.number, t.name, list))
			return g.lines
		}
	}
	return nil
}
