package datasheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/plain"
)

// body is the part of a table below its header.
type body struct {
	sheet
	header header
	tall   span
	// rules are those across that part cells, as an overline or an underline does not.
	rules rules
	// last is the y of the last row.
	last float64
	// cut says that the table goes on under headings that were not understood.
	cut bool
	// own holds the table's lines, with figures that were set close parted.
	own []line
}

// entry is a piece under a heading of figures.
type entry struct {
	*piece
	cellText
	// column is an index in the header's figures.
	column int
	// tall is the height of its cell.
	tall span
	// parts are the lines that it was printed as, and sure says that they are what and where they seem.
	parts line
	sure  bool
}

// cell tells one ruled cell of figures from another.
type cell struct {
	column int
	tall   span
}

func (e entry) cell() cell { return cell{e.column, e.tall} }

// draft is a row in the making.
type draft struct {
	y float64
	// band is the stretch between the rules above and below it, which may hold other rows too.
	band    span
	entries []entry
	labels  []phrase
	units   line
	doubt   bool
}

func (s sheet) body(h header, limit float64) *body {
	b := &body{sheet: s, header: h, tall: span{h.tall.to, max(h.tall.to, s.end(h, limit))}}
	for _, l := range s.in(h.wide, b.tall) {
		// Another heading in the same frame may give the columns another meaning.
		if slices.ContainsFunc(l, func(p *piece) bool { return p.to > h.zone.from && kindOf(p.text) >= unitKind }) {
			b.tall.to, b.cut = max(b.tall.from, l[0].y()-0.6*l[0].size), true
			break
		}
	}
	ends := func(x, y float64) bool {
		return !h.wide.grown(-thin).holds(x) || s.down.cross(span{x - thin, x + thin}, y-2) || s.down.cross(span{x - thin, x + thin}, y+2)
	}
	b.rules = lo.Filter(s.across.between(b.tall.grown(-1)), func(r rule, _ int) bool {
		return r.meets(h.wide) && (ends(r.from, r.at) && ends(r.to, r.at) || r.grown(h.size).holds(h.zone.from) && r.grown(h.size).holds(h.zone.to) && r.length() > 5*h.size)
	})
	for _, l := range s.in(h.wide, b.tall) {
		b.own = append(b.own, lo.FlatMap(l, func(p *piece, _ int) []*piece { return b.part(p) }))
	}
	return b
}

// part splits a piece of nothing but figures and a unit, when each of them is under a heading of its own.
func (b *body) part(p *piece) line {
	parts := split(p.words, func(a, w *word) bool { return !w.script && w.from-a.to > 0.25*w.size })
	last := -1
	for _, part := range parts {
		at := slices.IndexFunc(b.header.columns, func(c column) bool { return c.kind >= unitKind && c.meets(part.span) })
		text := unmarked(minus.Replace(part.text))
		if at <= last || b.header.columns[at].kind != unitKind && !number().MatchString(text) {
			return line{p}
		}
		last = at
	}
	return parts
}

// place finds the heading that a piece is under. It is not sure of one that may be a figure of two columns, or of none.
func (b *body) place(p *piece) (under column, sure bool) {
	h := b.header
	cell := b.down.around(p.middle(), p.y(), h.wide)
	inCell := lo.Filter(h.columns, func(c column, _ int) bool { return cell.holds(c.middle()) })
	figures := lo.Filter(inCell, func(c column, _ int) bool { return c.kind.figures() })
	if len(inCell) == 0 {
		return column{}, !p.meets(h.zone)
	}
	// A heading over several columns says less than the column's own.
	if own := lo.Filter(inCell, func(c column, _ int) bool { return b.down.around(c.middle(), c.y(), h.wide) == cell }); len(own) > 0 && len(figures) == 0 {
		inCell = own
	}
	nearest := slices.MinFunc(inCell, func(c, d column) int { return cmp.Compare(c.apart(p.span), d.apart(p.span)) })
	if len(inCell) == 1 || len(figures) == 0 {
		return nearest, true
	}
	met := lo.Filter(figures, func(c column, _ int) bool { return c.grown(0.1 * h.size).meets(p.span) })
	if len(met) == 0 {
		if !nearest.kind.figures() {
			return nearest, true
		}
		// Words that end short of the first figures are words; a stray figure is in doubt.
		stray := p.meets(h.zone) || p.from > h.zone.to || p.apart(h.zone) < 4*h.size && number().MatchString(unmarked(minus.Replace(p.text)))
		return column{}, !stray
	}
	if len(met) > 1 {
		// A long figure may reach a little under the next heading, if it is flush with its own.
		flush := lo.Filter(met, func(c column, _ int) bool { return near(c.to, p.to, 0.1*h.size) || near(c.from, p.from, 0.1*h.size) })
		if len(flush) != 1 || lo.CountBy(met, func(c column) bool { return p.holds(c.middle()) }) > 1 {
			return met[0], false
		}
		met = flush
	}
	c := met[0]
	// A rule that other rows have beside this column shows the cell to be merged.
	merged := slices.ContainsFunc(b.down.between(cell.grown(-thin)), func(r rule) bool {
		beside := r.at > figures[0].middle() && r.at < figures[len(figures)-1].middle()
		return beside && r.length() > h.size && r.meets(b.tall.grown(-thin))
	})
	spills := slices.ContainsFunc(inCell, func(d column) bool { return !d.kind.figures() && d.meets(p.span) })
	aligned := near(c.to, p.to, 0.5*h.size) || near(c.from, p.from, 0.5*h.size) || c.holds(p.middle())
	return c, !merged && !spills && aligned && (c.kind == valueKind || !ranged().MatchString(minus.Replace(p.text)))
}

// drawnOn reports whether a short line is on or before a piece: a minus, or the foot of a ±, that its text lacks.
func (b *body) drawnOn(p *piece) bool {
	return slices.ContainsFunc(b.across.between(span{p.base - 0.6*p.size, p.base + 0.2*p.size}), func(r rule) bool {
		return r.length() > 0.2*p.size && r.length() < 1.2*p.size && r.meets(span{p.from - 0.4*p.size, p.from + 0.4*p.size})
	})
}

// garbled reports whether a piece may not be what its text says.
func (b *body) garbled(p *piece) bool {
	for i, w := range p.words[1:] {
		if before := p.words[i]; !w.script && !before.script && before.holds(w.middle()) {
			return true
		}
	}
	// The root of nV/√Hz is often drawn, and leaves a gap.
	return strings.Contains(p.text, "/ Hz") || slices.ContainsFunc(p.words, func(w *word) bool {
		return !w.script && slices.ContainsFunc(w.glyphs, func(g glyph) bool {
			return g.char == unicode.ReplacementChar || (isLatin(g.char) || unicode.IsDigit(g.char)) && !b.textFonts[g.font]
		})
	})
}

// sort parts the pieces into entries and labels.
func (b *body) sort() (entries []entry, labels []label) {
	for _, l := range b.own {
		for _, p := range l {
			tall := b.rules.around(p.y(), p.middle(), b.tall)
			under, sure := b.place(p)
			// A section's heading may run under every column.
			section := len(l) == 1 && (p.from < b.header.wide.from+3*p.size || b.banner(p))
			if section || sure && !under.kind.figures() {
				labels = append(labels, label{p, lo.Ternary(section, column{kind: nameKind}, under), tall, b.down.around(p.middle(), p.y(), b.header.wide)})
				continue
			}
			e := entry{piece: p, cellText: readCell(p.text), tall: tall, parts: line{p}, sure: sure && !b.drawnOn(p) && !b.garbled(p)}
			e.column = slices.IndexFunc(b.header.figures, func(c column) bool { return c.piece == under.piece })
			e.ok = e.ok && (e.sure || e.shown == "")
			entries = append(entries, e)
		}
	}
	return unwrap(entries), labels
}

var (
	leadsOn   = plain.Pattern(`\w ?[-+×x*]$`)
	carriesOn = plain.Pattern(`^(×|x )`)
)

// unwrap joins the two lines of a cell that breaks at an operator, as "VDD -" over "0.2" does.
func unwrap(entries []entry) (out []entry) {
	for _, in := range lo.PartitionBy(entries, entry.cell) {
		if len(in) == 2 && in[0].sure && in[1].sure && (span{0.5, 1.5}).holds((in[1].base-in[0].base)/in[0].size) &&
			(leadsOn().MatchString(minus.Replace(in[0].text)) || carriesOn().MatchString(in[1].text)) {
			e, both := in[0], *in[0].piece
			both.base = (in[0].base + in[1].base) / 2
			e.piece, e.parts, e.cellText = &both, line{in[0].piece, in[1].piece}, readCell(in[0].text+" "+in[1].text)
			in = []entry{e}
		}
		out = append(out, in...)
	}
	slices.SortStableFunc(out, func(a, b entry) int { return cmp.Compare(a.base, b.base) })
	return out
}

// banner reports whether a piece is words across a table that is otherwise ruled into columns.
func (b *body) banner(p *piece) bool {
	inner := b.header.wide.grown(-2 * thin)
	return !b.down.cross(inner, p.y()) && len(b.down.between(inner)) > 0 && p.from < b.header.zone.from-2*p.size && !readCell(p.text).ok
}

// drafts makes a row of each line of figures. A cell that spans bands goes to each.
func (b *body) drafts(entries []entry) (drafts []*draft) {
	cuts := []float64{b.tall.from}
	for _, r := range b.rules {
		if slices.ContainsFunc(b.header.figures, func(c column) bool { return r.holds(c.middle()) }) {
			cuts = append(cuts, r.at)
		}
	}
	cuts = append(cuts, b.tall.to)
	count := lo.CountValuesBy(entries, entry.cell)
	for i, bottom := range cuts[1:] {
		band := span{cuts[i], bottom}
		if band.length() < 0.6*b.header.size {
			continue
		}
		var own []*draft
		var shared []entry
		for _, e := range entries {
			switch {
			case !e.tall.holds(band.middle()):
			case e.tall.length() > band.length()+b.header.size && count[e.cell()] == 1:
				shared = append(shared, e)
			case !band.holds(e.y()):
			case len(own) > 0 && near(own[len(own)-1].y, e.y(), 0.45*e.size):
				own[len(own)-1].entries = append(own[len(own)-1].entries, e)
			default:
				own = append(own, &draft{y: e.y(), band: band, entries: []entry{e}})
			}
		}
		if len(own) == 0 && len(shared) > 0 {
			own = []*draft{{y: band.middle(), band: band}}
		}
		for n, d := range own {
			d.entries = slices.DeleteFunc(append(d.entries, shared...), func(e entry) bool { return e.ok && e.shown == "" && e.column < 0 })
			slices.SortStableFunc(d.entries, func(a, b entry) int { return cmp.Compare(a.column, b.column) })
			d.doubt = d.doubt || slices.ContainsFunc(d.entries, func(e entry) bool { return !e.ok }) ||
				len(lo.UniqBy(d.entries, func(e entry) int { return e.column })) < len(d.entries)
			if n > 0 && wraps(own[n-1], d) {
				own[n-1].doubt, d.doubt = true, true
			}
		}
		drafts = append(drafts, own...)
	}
	return drafts
}

// wraps reports whether a figure may run on from one line to the next, as "VDD" over "+0.3" does.
func wraps(above, below *draft) bool {
	return slices.ContainsFunc(above.entries, func(a entry) bool {
		return a.value != "" && slices.ContainsFunc(below.entries, func(e entry) bool {
			if e.column != a.column || e.value == "" || e.base-a.base > 1.4*a.size {
				return false
			}
			signed := number().MatchString(e.value) && strings.ContainsAny(e.value[:1], "+-")
			if number().MatchString(a.value) {
				return !e.ok || !strings.ContainsAny(e.value, "0123456789")
			}
			return !a.ok || signed
		})
	})
}

// ordered reports whether Min, Typ and Max rise or fall, as they cannot but do if their columns are right.
func (b *body) ordered(d *draft) bool {
	for i := 2; i < len(d.entries); i++ {
		three := d.entries[i-2 : i+1]
		kinds := lo.Map(three, func(e entry, _ int) kind { return b.header.figures[e.column].kind })
		values := lo.FilterMap(three, func(e entry, _ int) (float64, bool) { return parseNumber(e.value) })
		if slices.Equal(kinds, []kind{minKind, typKind, maxKind}) && three[2].column-three[0].column == 2 && len(values) == 3 &&
			(values[1]-values[0])*(values[2]-values[1]) < 0 {
			return false
		}
	}
	return true
}

// write gives every word of a table once at least: in a row, or else in a plain line. plain says that figures are among those.
func (b *body) write() (lines []written, plain bool) {
	if b.header.unclear {
		return nil, true
	}
	entries, labels := b.sort()
	drafts := b.drafts(entries)
	sections := b.label(drafts, labels)
	used := map[*piece]bool{}
	for _, d := range drafts {
		b.last = d.y
		if !slices.ContainsFunc(d.entries, func(e entry) bool { return e.shown != "" }) {
			continue
		}
		if d.doubt = d.doubt || len(d.labels) == 0 || !b.ordered(d) || slices.ContainsFunc(d.units, b.garbled); d.doubt {
			plain = true
			continue
		}
		section, _, _ := lo.FindLastIndexOf(sections, func(s phrase) bool { return s.pieces[0].y() < d.y })
		lines = append(lines, b.row(d, section.text))
		for _, p := range slices.Concat(d.units, lo.FlatMap(d.labels, func(l phrase, _ int) []*piece { return l.pieces })) {
			used[p] = true
		}
		for _, e := range d.entries {
			for _, p := range e.parts {
				used[p] = true
			}
		}
	}
	for _, l := range append(b.in(b.header.wide, b.header.tall), b.own...) {
		doubted := slices.ContainsFunc(drafts, func(d *draft) bool { return d.doubt && near(d.y, l[0].y(), 0.45*l[0].size) })
		if left := line(lo.Filter(l, func(p *piece, _ int) bool { return doubted || !used[p] })); len(left) > 0 {
			lines = append(lines, written{y: left[0].y(), text: left.String()})
		}
	}
	return lines, plain || b.cut
}

func (b *body) row(d *draft, section string) written {
	r := row{Under: lo.Compact([]string{b.header.title, section}), Words: lo.Map(d.labels, func(l phrase, _ int) string { return l.text })}
	cells, unit, group := slices.Clone(r.Words), d.units.String(), ""
	if blankCell().MatchString(minus.Replace(unit)) {
		unit = ""
	}
	for _, e := range d.entries {
		if e.shown == "" {
			continue
		}
		c := b.header.figures[e.column]
		cell := strings.TrimSpace(c.name() + " " + e.shown + " " + c.unit)
		if c.group != group {
			cell = cmp.Or(c.group, "Otherwise") + ": " + cell
		}
		cells, group = append(cells, cell), c.group
		f := figure{Group: c.group, Property: strings.ToLower(kindNames[c.kind]), Value: e.value, Unit: cmp.Or(c.unit, bareUnit(unit))}
		// A lone prefix, as in "10K", leaves the row's unit as it is.
		if own := withUnit().FindStringSubmatch(e.value); own != nil {
			f.Value, f.Unit = own[1], own[2]
		}
		if f.Value != "" {
			r.Figures = append(r.Figures, f)
		}
	}
	return written{d.y, strings.Join(lo.Compact(append(cells, unit)), " | "), &r}
}
