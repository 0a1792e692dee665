package claims

import (
	"slices"
	"strings"
)

// span is a range of bytes, without its end.
type span struct{ from, to int }

// report is a report's Markdown, prepared for the finders. All its texts have the same offsets.
type report struct {
	raw string
	// prose has code blocks and URLs blanked, and lower is prose with ASCII in lower case.
	prose, lower string
	// rest is the prose that no finder has taken.
	rest      []byte
	sentences []sentence
	urls      []span
	// code holds the insides of backticks.
	code []span
	// cites holds where lines and pages are cited.
	cites []int
}

// sentence is a sentence or a table's row. Its line is the list item or paragraph around it.
type sentence struct {
	span
	line span
}

var urlPattern = lazy("^(?i:[a-z]+)://[^\\s<>\"`|)\\x{3000}-\\x{303f}\\x{ff00}-\\x{ffef}]*")

func parse(raw string) *report {
	r := &report{raw: raw, rest: []byte(raw)}
	fence, at := "", 0
	var lines []span
	for text := range strings.Lines(raw) {
		line := span{at, at + len(strings.TrimRight(text, "\r\n"))}
		at += len(text)
		bare := strings.TrimSpace(strings.TrimLeft(text, " \t>"))
		marks := bare[:len(bare)-len(strings.TrimLeft(bare, "`~"))]
		switch {
		case fence != "":
			if r.take(line); bare == marks && strings.HasPrefix(marks, fence) {
				fence = ""
			}
		case len(marks) >= 3 && !strings.Contains(bare[len(marks):], "`"):
			fence = marks
			r.take(line)
		case bare != "":
			r.mark(line)
			lines = append(lines, line)
		}
	}
	r.prose = string(r.rest)
	r.lower = lowerASCII(r.prose)
	for _, line := range lines {
		r.split(line)
	}
	return r
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if letter(b) {
			lower[i] = b | 0x20
		}
	}
	return string(lower)
}

// mark notes a line's code and URLs.
func (r *report) mark(line span) {
	open := -1
	for i := line.from; i < line.to; i++ {
		switch {
		case r.raw[i] == '`' && (open < 0 || open == i):
			open = i + 1
		case r.raw[i] == '`' && r.raw[i-1] != '`':
			r.code, open = append(r.code, span{open, i}), -1
			for i+1 < line.to && r.raw[i+1] == '`' {
				i++
			}
		case r.raw[i] == ':' && strings.HasPrefix(r.raw[i:], "://"):
			from := i
			for from > line.from && letter(r.rest[from-1]) {
				from--
			}
			if url := strings.TrimRight(urlPattern().FindString(r.raw[from:line.to]), ".,;:*]"); from+len(url) > i {
				r.urls = append(r.urls, span{from, from + len(url)})
				r.take(span{from, from + len(url)})
				i = from + len(url) - 1
			}
		}
	}
}

func (r *report) split(line span) {
	from := line.from
	for i := from; i < line.to && r.prose[line.from] != '|'; i++ {
		end := 0
		switch b := r.prose[i]; {
		case strings.HasPrefix(r.prose[i:line.to], "。"):
			end = i + len("。")
		case (b == '.' || b == '?' || b == '!') && byteAt(r.raw, i+1) == ' ' &&
			!listed(" p pp pg g e vs fig rev no cf approx ", lastWord(r.lower[from:i])):
			end = i + 1
		}
		if end > 0 {
			r.sentences, from = append(r.sentences, sentence{span{from, end}, line}), end
		}
	}
	if from < line.to {
		r.sentences = append(r.sentences, sentence{span{from, line.to}, line})
	}
}

func lastWord(text string) string {
	from := len(text)
	for from > 0 && alnum(text[from-1]) {
		from--
	}
	return text[from:]
}

func (r *report) take(s span) {
	for i := s.from; i < s.to; i++ {
		r.rest[i] = ' '
	}
}

func (r *report) found(kind string, s span, v verdict) finding {
	v.Kind, v.Text = kind, r.raw[s.from:s.to]
	return finding{s.from, v}
}

// within returns those of the ordered spans that overlap s.
func within(spans []span, s span) []span {
	first, _ := slices.BinarySearchFunc(spans, s.from+1, func(a span, at int) int { return a.to - at })
	end, _ := slices.BinarySearchFunc(spans[first:], s.to, func(a span, at int) int { return a.from - at })
	return spans[first : first+end]
}

// codeAt returns the backticks that hold an offset.
func (r *report) codeAt(at int) (span, bool) {
	if code := within(r.code, span{at, at + 1}); len(code) > 0 {
		return code[0], true
	}
	return span{}, false
}

// near narrows s to the surroundings of a part of it, which keeps the work on one huge line linear.
func (s span) near(part span, reach int) span {
	return span{max(s.from, part.from-reach), min(s.to, part.to+reach)}
}
