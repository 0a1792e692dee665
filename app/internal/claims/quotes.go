package claims

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// keySize is how much of a folded quotation the sieve looks at.
const keySize = 8

var (
	attribution = lazy(`data ?sheet|\b(?:says?|said|states?|stated|reads|warns?|quot\w+|according to|specifies|recommends)\b|データシート|記載|書かれ|書いて|とあ[りる]|によると`)
	// Words that the helper proposes, searched for or only names are not quoted from anywhere.
	notQuotedAfter = lazy(`(?:\b(?:to|with|as|for|like|add|use|write|try|put|click|press|choose|select|open|tick|enable|disable|under|called|named|labell?ed|titled|suggest|propose|(?:user|you|reporter|agent) (?:says?|said)|asked|e\.g\.|(?:should|could|would|must|to|will) (?:say|read|state|be|print)|(?:not|n't|never|nowhere) \w+|no|→|->))[ :,*]*$|[→>] ?$`)
	notQuotedUntil = lazy(`^\W?(?: (?:button|menu|tab|dialog|option|checkbox|setting|command|instead|(?:is|was|does|did) not|appears nowhere)\b|ボタン|メニュー|タブ|を(?:クリック|選|押|追加|検索)|に(?:変更|修正|直|置)|で検索|と(?:いう|の)?(?:記載|記述)[はが](?:な|あり?ません))`)
	article        = lazy(`\b(?:an?|the|this|that|its|their|so-called) $`)
	omission       = lazy(`\.\.\.|…|\. \. \.|\[[^\]]*\]`)
)

type quotation struct {
	needle
	span
	// pieces are the folded parts between ellipses. The sieve knows the bytes at key in the one at longest.
	pieces       [][]byte
	longest, key int
}

func quotes(r *report, task string, seen []tool.Observation) (all []finding) {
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
		all = append(all, r.found("quote", q.span, q.judge(say.F("these words"))))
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
	if words += wide / 3; words < 3 || strings.HasSuffix(text, "?") {
		return false
	}
	// A citation in quotation marks is checked as what it is.
	if i, _ := slices.BinarySearch(r.cites, inner.from); i < len(r.cites) && r.cites[i] < inner.to {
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

// rarest picks the part of a text that is least likely to be in other text too.
func rarest(text []byte) (at int) {
	best := -1
	for i := 0; i+keySize <= len(text); i++ {
		score := 0
		for _, b := range text[i : i+keySize] {
			score += int(byte(strings.IndexByte("etaoinsrhldcumfpgwybvkxjqz", b)))
		}
		if score > best {
			at, best = i, score
		}
	}
	return at
}

func seekQuotations(all []*quotation, seen []tool.Observation) {
	if len(all) == 0 {
		return
	}
	var maybe sieve
	byKey := map[uint64][]*quotation{}
	for _, q := range all {
		q.key = rarest(q.pieces[q.longest])
		key := binary.LittleEndian.Uint64(q.pieces[q.longest][q.key:])
		maybe[slot(key)], byKey[key] = true, append(byKey[key], q)
	}
	var text, args []byte
	scan := func(source string, hit func(q *quotation, at int)) {
		text, _ = fold(text, source, math.MaxInt)
		for at := 0; at+keySize <= len(text); at++ {
			if key := binary.LittleEndian.Uint64(text[at:]); maybe[slot(key)] {
				for _, q := range byKey[key] {
					if q.by == nil && at >= q.key && q.at(text, at-q.key) {
						hit(q, at-q.key)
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
