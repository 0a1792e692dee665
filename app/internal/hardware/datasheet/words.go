package datasheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"fanout/app/internal/hardware/plain"
)

// rowStep is the height of the strips in which a word's neighbours are sought.
const rowStep = 8

// word is a run of glyphs of one size on one baseline. A subscript or superscript has its line's base and size.
type word struct {
	span
	base, size float64
	glyphs     []glyph
	script     bool
	raised     bool
	// twins are glyphs that print it again.
	twins []glyph
}

// piece is words on a line that belong together: a cell's text, or one line of it.
type piece struct {
	span
	base, size float64
	words      []*word
	text       string
}

// y is the middle of its height.
func (p *piece) y() float64 { return p.base - 0.33*p.size }

// line is the pieces on a baseline, from the left.
type line []*piece

func (l line) within(s span) line {
	return slices.DeleteFunc(slices.Clone(l), func(p *piece) bool { return !s.holds(p.middle()) })
}

func (l line) String() string {
	var out strings.Builder
	for i, p := range l {
		// Chinese and Japanese wrap without a space.
		if i > 0 && (near(p.base, l[i-1].base, p.size/2) || !isWide(p.words[0].glyphs[0].char) || !isWide(l[i-1].words[len(l[i-1].words)-1].last())) {
			out.WriteByte(' ')
		}
		out.WriteString(p.text)
	}
	return out.String()
}

func isWide(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

func wordsOf(glyphs []glyph, down rules) (words []*word) {
	var w *word
	for _, g := range glyphs {
		if w == nil || g.spaced || !near(g.base, w.base, 0.05*w.size) || !near(g.size, w.size, 0.05*w.size) ||
			g.left-w.to > 0.2*w.size || g.left-w.to < -0.5*w.size || down.cross(span{w.to - 0.3, g.left + 0.3}, g.base-0.33*g.size) {
			w = &word{span: span{g.left, g.right}, base: g.base, size: g.size}
			words = append(words, w)
		}
		w.glyphs, w.to = append(w.glyphs, g), max(w.to, g.right)
	}
	return words
}

// once drops the words that are printed over themselves, for a bold look or once for each row that a cell spans.
func once(words []*word) (kept []*word) {
	slices.SortStableFunc(words, func(a, b *word) int { return cmp.Compare(len(b.glyphs), len(a.glyphs)) })
	rows := map[int][]*word{}
next:
	for _, w := range words {
		row := int(w.base / rowStep)
		for _, other := range [][]*word{rows[row-1], rows[row], rows[row+1]} {
			for _, k := range other {
				if k.grown(0.1*k.size).holds(w.from) && k.grown(0.1*k.size).holds(w.to) && near(k.base, w.base, 0.3*k.size) && strings.Contains(k.String(), w.String()) {
					k.twins = append(k.twins, w.glyphs...)
					continue next
				}
			}
		}
		kept, rows[row] = append(kept, w), append(rows[row], w)
	}
	return kept
}

func (w *word) String() string {
	var out strings.Builder
	for _, g := range w.glyphs {
		out.WriteRune(g.char)
	}
	return out.String()
}

// attach puts subscripts and superscripts on the line of the word that they follow, or else lead.
// They are found by place, as a PDF may write them long after their line.
func attach(words []*word, down rules) {
	slices.SortStableFunc(words, func(a, b *word) int { return cmp.Compare(a.from, b.from) })
	rows := map[int][]*word{}
	for _, w := range words {
		rows[int(w.base/rowStep)] = append(rows[int(w.base/rowStep)], w)
	}
	for _, w := range words {
		var host *word
		best, own := 1e9, w.glyphs[0]
		for row := int(w.base/rowStep) - 1; row <= int(w.base/rowStep)+1; row++ {
			for _, h := range rows[row] {
				gap, rise, follows := w.apart(h.span), (h.base-own.base)/h.size, h.from < w.from
				if h == w || gap > 0.6*h.size || gap < -0.4*h.size || rise > 0.7 || rise < -0.45 {
					continue
				}
				small := own.size < 0.92*h.size && !near(rise, 0, 0.08)
				shifted := follows && gap < 0.15*h.size && own.size < 1.02*h.size && !near(rise, 0, 0.17)
				// A footnote's mark may be as large as the text, and a space from it.
				shifted = shifted || follows && len(w.glyphs) <= 3 && gap < 0.45*h.size && own.size < 1.02*h.size && rise > 0.3
				if !follows {
					gap += h.size
				}
				if (small || shifted) && gap < best && !down.cross(span{min(h.to, w.to) - 0.3, max(h.from, w.from) + 0.3}, h.base-0.33*h.size) {
					host, best = h, gap
				}
			}
		}
		if host != nil {
			w.script, w.raised, w.base, w.size = true, host.base > own.base, host.base, host.size
		}
	}
}

// lines sorts a page's words into lines, from the top.
func (l layout) lines() (lines []line) {
	words := once(wordsOf(l.glyphs, l.down))
	attach(words, l.down)
	slices.SortStableFunc(words, func(a, b *word) int { return cmp.Compare(a.base, b.base) })
	for len(words) > 0 {
		n := 1
		for n < len(words) && words[n].base-words[0].base < 0.3*min(words[0].size, words[n].size) {
			n++
		}
		slices.SortStableFunc(words[:n], func(a, b *word) int { return cmp.Compare(a.from, b.from) })
		lines = append(lines, split(words[:n], func(a, b *word) bool {
			return b.from-a.to > 0.75*max(a.size, b.size) || l.down.cross(span{a.to - 0.3, b.from + 0.3}, b.base-0.33*b.size)
		}))
		words = words[n:]
	}
	return lines
}

func split(words []*word, parted func(a, b *word) bool) (pieces line) {
	start := 0
	for i := range words {
		if i+1 == len(words) || parted(words[i], words[i+1]) {
			pieces, start = append(pieces, pieceOf(words[start:i+1])), i+1
		}
	}
	return pieces
}

var (
	raisedDegree = plain.Pattern(`\^[oO0] ?C`)
	superscripts = plain.Pattern(`⁻?[⁰¹²³⁴-⁹]+`)
	lowered      = strings.NewReplacer("⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
)

// pieceOf writes a subscript in line, as VDD, and a superscript after a caret, as 250^1.
func pieceOf(words []*word) *piece {
	p := &piece{span: words[0].span, base: words[0].base, words: words}
	var out strings.Builder
	for i, w := range words {
		p.span, p.size = p.with(w.span), max(p.size, w.size)
		first := w.glyphs[0]
		switch {
		case w.marks() && (i == 0 || !words[i-1].raised):
			out.WriteByte('^')
		case i == 0:
		case w.from-words[i-1].to > 0.17*w.size && !w.script, first.spaced && w.from-words[i-1].to > 0.1*w.size:
			out.WriteByte(' ')
		case unicode.IsDigit(first.char) && unicode.IsDigit(words[i-1].last()) && (w.raised != words[i-1].raised || !near(first.size, words[i-1].glyphs[0].size, 0.1*w.size)):
			// Digits of two sizes are not one number.
			out.WriteByte(' ')
		}
		out.WriteString(w.String())
	}
	if p.text = out.String(); strings.Contains(p.text, "^") {
		p.text = raisedDegree().ReplaceAllString(p.text, "°C")
	}
	return p
}

func (w *word) last() rune { return w.glyphs[len(w.glyphs)-1].char }

// textFonts are those that spell something. A lone letter in any other may be drawn as µ, Ω or ±, whatever its code says.
func textFonts(glyphs []glyph) map[string]bool {
	fonts := map[string]bool{}
	for i := 1; i < len(glyphs); i++ {
		if a, b := glyphs[i-1], glyphs[i]; a.font == b.font && a.at+1 == b.at && (isLatin(a.char) && isLatin(b.char) || unicode.IsDigit(a.char) && unicode.IsDigit(b.char)) {
			fonts[a.font] = true
		}
	}
	return fonts
}

func isLatin(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) }

// marks reports whether a word is a superscript that would be misread on the line.
func (w *word) marks() bool {
	first := w.glyphs[0].char
	return w.raised && (unicode.IsDigit(first) || isLatin(first) || strings.ContainsRune("([", first) ||
		len(w.glyphs) > 1 && strings.ContainsRune("-−–", first))
}
