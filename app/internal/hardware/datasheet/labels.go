package datasheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"
)

// label is a piece that is no figure, with its heading and the rules around it.
type label struct {
	*piece
	under      column
	tall, wide span
}

// stack is the labels over each other between two rules: a cell, or several that no rule parts.
type stack struct {
	span
	labels []label
	// rows are those beside it.
	rows []*draft
}

// phrase is the words of a cell.
type phrase struct {
	text   string
	pieces line
}

func phraseOf(labels []label) phrase {
	p := phrase{pieces: lo.Map(labels, func(l label, _ int) *piece { return l.piece })}
	p.text = p.pieces.String()
	// A bare number or mark means nothing without its heading.
	if under := labels[0].under; under.piece != nil && under.kind != nameKind && (number().MatchString(minus.Replace(p.text)) || len(p.text) == 1 && strings.HasPrefix(strings.ToLower(under.text), "note")) {
		p.text = unmarked(under.text) + " " + p.text
	}
	return p
}

// stacks are in order from the left.
func stacks(labels []label, drafts []*draft) (all []*stack) {
	slices.SortStableFunc(labels, func(a, b label) int { return cmp.Compare(a.from, b.from) })
	for _, l := range labels {
		s, ok := lo.Find(all, func(s *stack) bool {
			first := s.labels[0]
			return first.tall == l.tall && first.wide == l.wide && s.meets(l.span) && (first.under.kind == unitKind) == (l.under.kind == unitKind)
		})
		if !ok {
			s = &stack{span: l.span, rows: lo.Filter(drafts, func(d *draft, _ int) bool { return d.band.grown(-1).meets(l.tall) })}
			all = append(all, s)
		}
		s.span, s.labels = s.with(l.span), append(s.labels, l)
	}
	for _, s := range all {
		slices.SortStableFunc(s.labels, func(a, b label) int {
			return lo.Ternary(near(a.base, b.base, 0.3*a.size), 0, cmp.Compare(a.base, b.base))
		})
	}
	return all
}

func (s *stack) kind() kind { return s.labels[0].under.kind }

func (s *stack) level(d *draft) []label {
	return lo.Filter(s.labels, func(l label, _ int) bool { return near(l.y(), d.y, 0.4*l.size) })
}

// ruled reports whether rules beside it part its rows, so that it is one cell that spans them.
func (s *stack) ruled() bool { return s.rows[0].band != s.rows[len(s.rows)-1].band }

// label gives each row its words and its unit, and returns the headings of the table's sections.
func (b *body) label(drafts []*draft, labels []label) (sections []phrase) {
	all := stacks(labels, drafts)
	named := map[*draft]bool{}
	for _, s := range all {
		beside := lo.Filter(all, func(t *stack, _ int) bool { return t != s && t.labels[0].tall.grown(-1).meets(s.labels[0].tall) })
		levels := lo.CountBy(s.rows, func(d *draft) bool { return len(s.level(d)) > 0 })
		// One symbol or name beside a few rows shows that they are of one parameter.
		single := len(s.rows) <= 6 && slices.ContainsFunc(append(beside, s), func(t *stack) bool {
			return t.kind() == nameKind && len(t.labels) == 1 && len(t.rows) == len(s.rows) && t.to < b.header.zone.from
		})
		switch {
		case len(s.rows) == 0:
			if len(beside) == 0 && len(s.labels) <= 2 && s.kind() != conditionKind {
				sections = append(sections, phraseOf(s.labels))
			}
			for _, d := range s.heads(beside, all) {
				d.labels = append(d.labels, phraseOf(s.labels))
			}
		case s.kind() == unitKind:
			s.giveUnits(single)
		case s.whole(levels, single):
			if whole := phraseOf(s.labels); !blankCell().MatchString(minus.Replace(whole.text)) {
				for _, d := range s.rows {
					d.labels = append(d.labels, whole)
				}
			}
		default:
			s.giveLines(named, s.kind() != conditionKind && s.to < b.header.zone.from && s.from < b.header.wide.from+0.3*b.header.wide.length(), beside)
		}
	}
	// Where lines of figures share a band, one with no words of its own cannot be told from its neighbours.
	for i, d := range drafts {
		crowd := lo.Filter(drafts[max(i-1, 0):min(i+2, len(drafts))], func(e *draft, _ int) bool { return e.band == d.band })
		if len(crowd) > 1 && !named[d] {
			for _, e := range crowd {
				e.doubt = true
			}
		}
	}
	slices.SortFunc(sections, func(a, b phrase) int { return cmp.Compare(a.pieces[0].base, b.pieces[0].base) })
	return sections
}

// heads gives the rows to which words with no figures beside them apply: those below them, of the same parameter.
func (s *stack) heads(beside, all []*stack) []*draft {
	parent, _, ok := lo.FindLastIndexOf(beside, func(t *stack) bool { return len(t.rows) > 0 && t.to < s.from })
	if !ok {
		return nil
	}
	return lo.Filter(parent.rows, func(d *draft, _ int) bool {
		over := span{s.labels[0].tall.to, d.y}
		return over.length() > 0 && !slices.ContainsFunc(all, func(t *stack) bool { return len(t.rows) == 0 && over.holds(t.labels[0].y()) })
	})
}

// whole reports whether it is one cell, all of which applies to each of its rows. levels counts the rows that are level with a line of it.
func (s *stack) whole(levels int, single bool) bool {
	rows, lines, leading := len(s.rows), len(s.labels), 0.0
	for i, l := range s.labels[1:] {
		leading = max(leading, (l.base-s.labels[i].base)/l.size)
	}
	switch {
	case rows == 1:
		return true
	case s.ruled():
		return leading < 1.45 || leading < 2.2 && (levels < rows || rows <= 3)
	case levels == 0 && lines == 1 && s.kind() == nameKind && s.labels[0].y() < s.rows[0].y:
		return true
	}
	return levels == 0 && rows <= 6 && lines < rows || single && s.kind() == nameKind && levels < rows && lines <= rows && s.labels[0].y() > s.rows[0].y-s.labels[0].size/2
}

func (s *stack) giveUnits(single bool) {
	for _, d := range s.rows {
		own := s.level(d)
		switch between := !slices.ContainsFunc(s.rows, func(d *draft) bool { return len(s.level(d)) > 0 }); {
		case len(s.rows) == 1, len(s.labels) == 1 && (single || s.ruled() || between && len(s.rows) == 2):
			own = s.labels
		case len(own) == 0 && (between || s.ruled() || single || len(s.labels) == 1):
			d.doubt = true
		}
		for _, l := range own {
			d.units = append(d.units, l.piece)
		}
	}
}

// giveLines shares out lines that no rule parts. A row gets the line that is level with it, and the lines that carry that on.
// In a column of names, it also gets those that it is indented under, or else the last name if it has none.
func (s *stack) giveLines(named map[*draft]bool, names bool, beside []*stack) {
	var cells [][]label
	for i, l := range s.labels {
		first, _ := utf8.DecodeRuneInString(l.text)
		level := slices.ContainsFunc(s.rows, func(d *draft) bool { return near(l.y(), d.y, 0.4*l.size) })
		if i > 0 {
			above := s.labels[i-1]
			word, _, _ := strings.Cut(l.text, " ")
			lower := unicode.IsLower(first) && len(word) > 2 && word == strings.ToLower(word) || first == '('
			if near(l.base, above.base, 0.3*l.size) || !level && l.base-above.base < 1.45*l.size && (lower || strings.ContainsAny(above.text[len(above.text)-1:], ",;=")) {
				cells[len(cells)-1] = append(cells[len(cells)-1], l)
				continue
			}
		}
		cells = append(cells, []label{l})
	}
	// A first line with no figures, beside the only symbol, names all the rows.
	top := s.labels[0]
	headed := names && top.y() < s.rows[0].y-top.size/2 && slices.ContainsFunc(beside, func(t *stack) bool {
		return t.kind() == nameKind && len(t.labels) == 1 && near(t.labels[0].base, top.base, 0.4*top.size)
	})
	for _, d := range s.rows {
		at := lo.CountBy(cells, func(c []label) bool { return c[0].y() < d.y+0.4*c[0].size }) - 1
		if at < 0 {
			continue
		}
		own := slices.ContainsFunc(cells[at], func(l label) bool { return near(l.y(), d.y, 0.4*l.size) })
		if !own {
			// A name holds until another begins, here or in a column beside.
			renamed := slices.ContainsFunc(beside, func(t *stack) bool {
				return t.kind() == nameKind && slices.ContainsFunc(t.labels, func(l label) bool {
					return l.y() > cells[at][0].y()+0.4*l.size && l.y() < d.y+0.4*l.size
				})
			})
			if !names || renamed {
				continue
			}
			// A name that is level with no row may be centred on rows above and below it.
			if at+1 < len(cells) && !slices.ContainsFunc(s.rows, func(e *draft) bool { return near(cells[at+1][0].y(), e.y, 0.4*cells[at+1][0].size) }) &&
				cells[at+1][0].y()-d.y < 0.9*cells[at][0].size || len(s.level(s.rows[0])) == 0 && s.labels[0].y() > s.rows[0].y {
				d.doubt = true
			}
		}
		named[d] = named[d] || own && !blankCell().MatchString(minus.Replace(cells[at][0].text))
		chain, indent := []phrase{phraseOf(cells[at])}, cells[at][0].from
		for i := at - 1; i >= 0 && names && s.flush(); i-- {
			if c := cells[i]; c[0].from < indent-0.4*c[0].size {
				chain, indent = slices.Insert(chain, 0, phraseOf(c)), c[0].from
			}
		}
		if headed && !slices.Contains(chain[0].pieces, s.labels[0].piece) {
			chain = slices.Insert(chain, 0, phraseOf(cells[0]))
		}
		d.labels = append(d.labels, lo.Reject(chain, func(p phrase, _ int) bool { return blankCell().MatchString(minus.Replace(p.text)) })...)
	}
}

// flush reports whether its lines are set from the left, so that an indent means something.
func (s *stack) flush() bool {
	first := s.labels[0]
	return slices.ContainsFunc(s.labels, func(l label) bool { return !near(l.middle(), first.middle(), 0.3*l.size) }) &&
		slices.ContainsFunc(s.labels, func(l label) bool { return !near(l.to, first.to, 0.3*l.size) })
}
