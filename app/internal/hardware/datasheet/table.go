package datasheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/plain"
)

// row is a row of a table, whose columns are known.
type row struct {
	// Line is its place in the page's text, from 0.
	Line int `json:"line"`
	// Under is the table's title and the section of it, and Words are the cells that hold no figure and no unit.
	Under   []string `json:"under,omitempty"`
	Words   []string `json:"words"`
	Figures []figure `json:"figures"`
}

// tables is what is known of the tables on a page.
type tables struct {
	Rows []row `json:"rows"`
	// Plain says that some rows were left as plain text.
	Plain bool `json:"plain,omitempty"`
}

// sheet is a page in which tables are sought.
type sheet struct {
	layout
	lines     []line
	textFonts map[string]bool
}

func (s sheet) in(wide, tall span) (lines []line) {
	for _, l := range s.lines {
		if !tall.grown(2 * l[0].size).holds(l[0].y()) {
			continue
		}
		if l = slices.DeleteFunc(l.within(wide), func(p *piece) bool { return !tall.holds(p.y()) }); len(l) > 0 {
			lines = append(lines, l)
		}
	}
	return lines
}

// written is a line of text that stands for part of a table. row is nil if it is plain.
type written struct {
	y    float64
	text string
	row  *row
}

// sequel is a table that reached the foot of a page, and may go on without its header.
type sequel struct {
	header
	edges []float64
}

// tabulate gives a page's text with its tables by row. before and after are nil if no table runs over the page's edge.
func tabulate(chars []rune, l layout, before *sequel) (text string, found tables, after *sequel) {
	l.across, l.down = l.across.joined(), l.down.joined()
	s := sheet{l, l.lines(), textFonts(l.glyphs)}
	headers := s.headers()
	if h, ok := s.resume(before, headers); ok {
		headers = slices.Insert(headers, 0, h)
	}
	taken := map[int]bool{}
	blocks := map[int][]written{}
	for i, h := range headers {
		bottom := s.height
		if next, ok := lo.Find(headers[i+1:], func(n header) bool { return n.wide.meets(h.wide) }); ok {
			bottom = next.tall.from
		}
		b := s.body(h, bottom)
		lines, plain := b.write()
		found.Plain = found.Plain || plain
		var own []int
		for _, p := range slices.Concat(s.in(h.wide, span{h.tall.from, b.tall.to})...) {
			for _, w := range p.words {
				own = append(own, lo.Map(slices.Concat(w.glyphs, w.twins), func(g glyph, _ int) int { return g.at })...)
			}
		}
		if !slices.ContainsFunc(lines, func(w written) bool { return w.row != nil }) || slices.ContainsFunc(own, func(at int) bool { return taken[at] }) {
			found.Plain = true
			continue
		}
		for _, at := range own {
			taken[at] = true
		}
		blocks[slices.Min(own)] = lines
		if after = nil; b.tall.to > 0.8*s.height && !b.cut {
			after = &sequel{h, s.edges(h.wide, b.last)}
		}
	}
	// Headings that are left over are those of a table that was not understood.
	found.Plain = found.Plain || slices.ContainsFunc(s.lines, func(l line) bool {
		left := slices.DeleteFunc(slices.Clone(l), func(p *piece) bool { return taken[p.words[0].glyphs[0].at] || !mayName(p.text) })
		return lo.CountBy(columnsOf(left), func(c column) bool { return c.kind.figures() }) > 1
	})
	text, found.Rows = s.compose(chars, taken, blocks)
	return text, found, after
}

// edges are where the rules down a table pass y.
func (s sheet) edges(wide span, y float64) []float64 {
	return lo.FilterMap(s.down.between(wide.grown(thin)), func(r rule, _ int) (float64, bool) { return r.at, r.holds(y) })
}

// resume finds the rest of the last page's table: a grid at the top, with the very same columns and no heading.
func (s sheet) resume(before *sequel, headers []header) (header, bool) {
	if before == nil || len(before.edges) <= len(before.figures) {
		return header{}, false
	}
	h, top := before.header, span{0, 0.2 * s.height}
	if len(headers) > 0 {
		top.to = min(top.to, headers[0].tall.from-h.size)
	}
	for _, r := range s.down.between(span{h.zone.from, h.wide.to + thin}) {
		if !top.holds(r.from) || !slices.EqualFunc(s.edges(h.wide, r.from+h.size), before.edges, func(a, b float64) bool { return near(a, b, 1.5) }) {
			continue
		}
		h.tall = span{r.from, r.from}
		title := s.title(h)
		return h, title == h.title || !caption().MatchString(title) && !titled().MatchString(title)
	}
	return header{}, false
}

var notes = plain.Pattern(`^(?i:notes?\b|注|figure \d|\(?\d\d?[.)] +\pL)`)

// end finds where a table ends: with its frame if it has one, or else at what cannot be a row.
func (s sheet) end(h header, limit float64) float64 {
	start := h.tall.to + 0.6*h.size
	framed := 0.0
	for _, r := range s.down.between(h.wide.grown(thin)) {
		// The frame of a whole page begins far above the table.
		if r.holds(start) && r.from > h.tall.from-8*h.size && (near(r.at, h.wide.from, thin) || near(r.at, h.wide.to, thin)) {
			framed = max(framed, r.to)
		}
	}
	if framed > 0 {
		return min(framed, limit)
	}
	last, open := h.tall.to, false
	for _, l := range s.in(h.wide, span{h.tall.to, limit}) {
		y := l[0].y()
		ruled := s.down.cross(h.wide.grown(-2*thin), y)
		wordy := slices.ContainsFunc(l, func(p *piece) bool {
			return p.meets(h.zone) && !readCell(p.text).ok && !readCell(pieceOf(p.words[:1]).text).ok
		})
		long := slices.ContainsFunc(l, func(p *piece) bool { return p.meets(h.zone) && p.from < h.zone.from-8*h.size })
		heading := l[0].size > 1.2*h.size || caption().MatchString(l[0].text) || notes().MatchString(l[0].text) && l[0].from < h.wide.from+3*h.size
		gap := y-last > 3.4*h.size && !(ruled && s.down.cross(h.wide.grown(-2*thin), (y+last)/2))
		// Words under the figures' headings, after a line without figures, head another table.
		if gap || !ruled && (heading || long) || wordy && open {
			if r := s.across.around(last, h.zone.middle(), span{last, y}); r.to < y {
				return r.to
			}
			break
		}
		last, open = y, !ruled && !slices.ContainsFunc(l, func(p *piece) bool { return p.meets(h.zone) })
	}
	return min(last+0.6*h.size, limit)
}

// compose keeps the page's text in its order, with each table in the place of its first character.
func (s sheet) compose(chars []rune, taken map[int]bool, blocks map[int][]written) (string, []row) {
	raised := map[int]bool{}
	for _, p := range slices.Concat(s.lines...) {
		for i, w := range p.words {
			raised[w.glyphs[0].at] = i > 0 && w.marks() && !p.words[i-1].raised && unicode.IsDigit(p.words[i-1].last()) && !strings.Contains(p.text, "°C")
		}
	}
	var lines []string
	var rows []row
	var current strings.Builder
	flush := func() {
		if text := strings.Join(strings.Fields(current.String()), " "); text != "" {
			lines = append(lines, text)
		}
		current.Reset()
	}
	for at, char := range chars {
		if block := blocks[at]; block != nil {
			flush()
			slices.SortStableFunc(block, func(a, b written) int { return cmp.Compare(a.y, b.y) })
			for _, w := range block {
				if w.row != nil {
					w.row.Line = len(lines)
					rows = append(rows, *w.row)
				}
				lines = append(lines, w.text)
			}
		}
		switch {
		case char == '\n':
			flush()
		case taken[at]:
			current.WriteByte(' ')
		case raised[at]:
			current.WriteString("^" + string(char))
		case char != dropped:
			current.WriteRune(char)
		}
	}
	flush()
	return strings.Join(lines, "\n"), rows
}
