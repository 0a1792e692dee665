package evidence

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fanout/helpers/internal/thread"
)

// keySize is how much of a folded quotation the sieve looks at.
const keySize = 8

var (
	attribution = lazy(`data ?sheet|\b(?:says?|said|states?|stated|reads|warns?|quot\w+|according to|specifies|recommends)\b|データシート|記載|書かれ|書いて|とあ[りる]|によると`)
	// Words that the helper proposes, searched for or only names are not quoted from anywhere.
	notQuotedAfter = lazy(`(?:\b(?:to|with|as|for|like|add|use|write|try|put|click|press|choose|select|open|tick|enable|disable|under|called|named|labell?ed|titled|suggest|propose|asked|e\.g\.|(?:should|could|would|must|to|will) (?:say|read|state|be|print)|(?:not|n't|never|nowhere) \w+|no|→|->))[ :,*]*$|[→>] ?$`)
	notQuotedUntil = lazy(`^\W?(?: (?:button|menu|tab|dialog|option|checkbox|setting|command|instead|(?:is|was|does|did) not|appears nowhere)\b|ボタン|メニュー|タブ|を(?:クリック|選|押|追加|検索)|に(?:変更|修正|直|置)|で検索|と(?:いう|の)?(?:記載|記述)[はが](?:な|あり?ません))`)
	article        = lazy(`\b(?:an?|the|this|that|its|their|so-called) $`)
	omission       = lazy(`\.\.\.|…|\. \. \.|\[[^\]]*\]`)
)

type quotation struct {
	needle
	span
	// pieces are the folded parts between ellipses. The sieve knows the one at longest.
	pieces  [][]byte
	longest int
}

func quotes(r *report, task string, seen []thread.Observation) (all []finding) {
	var found []*quotation
	asked, _ := fold(nil, task, math.MaxInt)
	for at := 0; at < len(r.prose) && len(found) < maxClaims; {
		outer, inner, ok := r.nextQuotation(at)
		if at = outer.to; !ok || !r.attributed(outer, inner) {
			continue
		}
		q := &quotation{span: inner}
		for _, piece := range omission().Split(r.raw[inner.from:inner.to], 20) {
			if folded, _ := fold(nil, piece, math.MaxInt); len(folded) > 0 {
				if q.pieces = append(q.pieces, folded); len(folded) > len(q.pieces[q.longest]) {
					q.longest = len(q.pieces) - 1
				}
			}
		}
		if len(q.pieces) > 0 && len(q.pieces[q.longest]) >= keySize && !q.in(asked) {
			found = append(found, q)
		}
	}
	seekQuotations(found, seen)
	for _, q := range found {
		all = append(all, r.found("quote", q.span, q.judge("these words")))
	}
	return all
}

// nextQuotation finds the next opening mark. If that opens nothing, outer is the mark alone.
func (r *report) nextQuotation(from int) (outer, inner span, ok bool) {
	next := strings.IndexAny(r.prose[from:], `"“「`)
	if next < 0 {
		return span{from, len(r.prose)}, span{}, false
	}
	at := from + next
	mark, size := utf8.DecodeRuneInString(r.prose[at:])
	closing := `"`
	switch mark {
	case '“':
		closing = "”"
	case '「':
		closing = "」"
	}
	rest, _, _ := strings.Cut(head(r.prose[at+size:], 1500), "\n")
	text, _, closed := strings.Cut(rest, closing)
	// After a digit, a straight mark means inches.
	if _, code := r.codeAt(at); code || !closed || mark == '"' && alnum(byteAt(r.prose, at-1)) {
		return span{at, at + size}, span{}, false
	}
	inner = span{at + size, at + size + len(text)}
	return span{at, inner.to + len(closing)}, inner, true
}

func (r *report) attributed(outer, inner span) bool {
	text := r.prose[inner.from:inner.to]
	words, wide := len(strings.Fields(text)), 0
	for _, c := range text {
		if c >= 0x3040 {
			wide++
		}
	}
	if words += wide / 3; words < 3 {
		return false
	}
	sentenceAt := func(at int) sentence {
		i, _ := slices.BinarySearchFunc(r.sentences, at+1, func(s sentence, at int) int { return s.to - at })
		return r.sentences[min(i, len(r.sentences)-1)]
	}
	first, last := sentenceAt(outer.from), sentenceAt(outer.to-1)
	around := span{first.from, last.to}.near(outer, 200)
	before, after := r.lower[around.from:outer.from], r.lower[outer.to:around.to]
	if notQuotedAfter().MatchString(tail(before, 30)) || notQuotedUntil().MatchString(after) || words < 5 && article().MatchString(tail(before, 12)) {
		return false
	}
	if attribution().MatchString(before) || attribution().MatchString(after) {
		return true
	}
	if words >= 4 {
		around = first.line
	}
	i, _ := slices.BinarySearch(r.cites, around.from)
	return i < len(r.cites) && r.cites[i] < around.to || len(within(r.urls, around)) > 0
}

func (q *quotation) in(text []byte) bool {
	for _, piece := range q.pieces {
		at := bytes.Index(text, piece)
		if at < 0 {
			return false
		}
		text = text[at+len(piece):]
	}
	return true
}

// at reports whether the quotation is in a folded text with its longest piece at an offset.
func (q *quotation) at(text []byte, at int) bool {
	piece := q.pieces[q.longest]
	if !bytes.HasPrefix(text[at:], piece) {
		return false
	}
	// "at most 25" is not in "at most 250", nor "5 V at most" in "3.5 V at most".
	end, numeric := at+len(piece), func(b byte) bool { return digit(b) || b == '.' }
	if at > 0 && digit(piece[0]) && numeric(text[at-1]) || end < len(text) && digit(text[end-1]) && numeric(text[end]) {
		return false
	}
	const reach = 2000
	before, after := quotation{pieces: q.pieces[:q.longest]}, quotation{pieces: q.pieces[q.longest+1:]}
	return before.in(text[max(0, at-reach):at]) && after.in(text[end:min(len(text), end+reach)])
}

func seekQuotations(all []*quotation, seen []thread.Observation) {
	if len(all) == 0 {
		return
	}
	var maybe sieve
	byKey := map[uint64][]*quotation{}
	for _, q := range all {
		key := binary.LittleEndian.Uint64(q.pieces[q.longest])
		maybe[slot(key)], byKey[key] = true, append(byKey[key], q)
	}
	var text, args []byte
	scan := func(source string, hit func(q *quotation, at int)) {
		text, _ = fold(text, source, math.MaxInt)
		for at := 0; at+keySize <= len(text); at++ {
			if key := binary.LittleEndian.Uint64(text[at:]); maybe[slot(key)] {
				for _, q := range byKey[key] {
					if q.by == nil && q.at(text, at) {
						hit(q, at)
					}
				}
			}
		}
	}
	for i, left := 0, len(all); i < len(seen) && left > 0; i++ {
		o := &seen[i]
		scan(writes(o), func(q *quotation, _ int) { q.write(o) })
		tries := map[*quotation]int{}
		scan(o.Result.Text, func(q *quotation, at int) {
			if tries[q]++; tries[q] > 3 {
				return
			}
			var from, to int
			args, from = fold(args, o.Result.Text, at+1)
			args, to = fold(args, o.Result.Text[from:], len(q.pieces[q.longest]))
			args, _ = fold(args, o.Call.Args, math.MaxInt)
			if q.offer(o, from, from+to, q.in(args)); q.by != nil {
				left--
			}
		})
	}
}

// fold reduces a text to its letters and numbers, in one spelling, reusing a
// buffer. It stops at the character that brings it to limit, and says where that is.
func fold(buffer []byte, text string, limit int) (folded []byte, stop int) {
	out := slices.Grow(buffer[:0], len(text))
	for i := 0; i < len(text); {
		b, size := text[i], 1
		switch {
		case letter(b):
			out = append(out, b|0x20)
		case b == ' ':
		case digit(b):
			if !digit(byteAt(text, i-1)) {
				// read_file's line numbers interrupt a quotation that spans lines.
				if i == 0 || text[i-1] == '\n' {
					if _, digits := number(text[i:]); byteAt(text, i+digits) == '\t' {
						i += digits
						continue
					}
				}
				if len(out) > 0 && digit(out[len(out)-1]) && byteAt(text, i-1) != ',' {
					out = append(out, ' ')
				}
			}
			out = append(out, b)
		case b == '.':
			if digit(byteAt(text, i+1)) && digit(byteAt(text, i-1)) {
				out = append(out, b)
			}
		case b == '-':
			if digit(byteAt(text, i+1)) && !alnum(byteAt(text, i-1)) {
				out = append(out, b)
			}
		case b >= utf8.RuneSelf:
			var c rune
			switch c, size = utf8.DecodeRuneInString(text[i:]); {
			case c == 'µ' || c == 'μ':
				out = append(out, 'u')
			case c == '\u03a9' || c == '\u2126':
				out = append(out, "ohm"...)
			case c == 'ﬁ':
				out = append(out, "fi"...)
			case c == 'ﬂ':
				out = append(out, "fl"...)
			case (c == '−' || c == '–') && digit(byteAt(text, i+size)) && !alnum(byteAt(text, i-1)):
				out = append(out, '-')
			case c > 0xFF00 && c < 0xFF5F && alnum(byte(c-0xFEE0)):
				out = append(out, byte(c-0xFEE0)|0x20)
			case c >= 0x3041 && c <= 0x9FFF:
				out = append(out, text[i:i+size]...)
			case unicode.IsLetter(c):
				out = utf8.AppendRune(out, unicode.ToLower(c))
			}
		}
		if len(out) >= limit {
			return out, i
		}
		i += size
	}
	return out, len(text)
}
