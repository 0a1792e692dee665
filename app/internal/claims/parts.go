package claims

import (
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

type part struct {
	needle
	span
	text string
}

func parts(r *report, task string, seen []tool.Observation) (all []finding) {
	var found []*part
	done := map[string]bool{}
	rest := string(r.rest)
	for _, s := range r.sentences {
		lcsc := containsAny(r.lower[s.from:s.to], "lcsc", "jlc")
		for at := s.from; at < s.to && len(found) < maxClaims; at++ {
			end := at
			for end < s.to && (alnum(rest[end]) || end > at && strings.IndexByte(`-./_\=`, rest[end]) >= 0) {
				end++
			}
			if word := rest[at:end]; len(word) >= 4 && len(word) < 100 && strings.ContainsAny(word, "0123456789") &&
				strings.IndexByte(`#$_/\.@`, byteAt(rest, at-1)) < 0 && !namedAsOther(r.lower[s.from:at], r.lower[end:s.to]) {
				for _, p := range partsOf(word, lcsc) {
					if text := word[p.from:p.to]; !done[text] {
						done[text], found = true, append(found, &part{span: span{at + p.from, at + p.to}, text: text})
					}
				}
			}
			at = end
		}
	}
	seekParts(found, seen)
	task = lowerASCII(task)
	for _, p := range found {
		if p.by != nil || !strings.Contains(task, lowerASCII(p.text)) {
			all = append(all, r.found("part", p.span, p.judge(say.F("this part number"))))
		}
	}
	return all
}

// namedAsOther reports whether the words around a name say that it is no part.
func namedAsOther(before, after string) bool {
	after = strings.TrimLeft(head(after, 20), "`* ")
	if end := strings.IndexFunc(after, func(c rune) bool { return c < 'a' || c > 'z' }); end >= 0 {
		after = after[:end]
	}
	return listed(" net nets pin pad register bit signal rail constant macro commit hash version rev revision serial error code rule ticket branch ", lastWord(strings.TrimRight(before, "`* "))) ||
		listed(" net register bit rail constant macro ", after)
}

// partsOf finds the part numbers in a word, which may be a list such as AP2112K/LP5907.
func partsOf(word string, lcsc bool) (found []span) {
	at := 0
	if _, value, ok := strings.Cut(word, "="); ok {
		if !strings.HasPrefix(lowerASCII(word), "mpn=") {
			return nil
		}
		at, word = len(word)-len(value), value
	}
	if word = strings.TrimRight(word, "-./"); strings.ContainsAny(word, `_\`) || isFile(word) {
		return nil
	}
	for i, piece := range strings.Split(word, "/") {
		name := withoutProse(piece)
		switch last := len(found) - 1; {
		case isPart(name, lcsc):
			found = append(found, span{at, at + len(name)})
		case last >= 0 && found[last].to == at-1 && orderSuffix().MatchString(piece):
			found[last].to = at + len(piece)
		case i == 0 && piece == lowerASCII(piece):
			return nil
		}
		at += len(piece) + 1
	}
	return found
}

var orderSuffix = lazy(`^(?:NOPB|TR|T|SN|SS|SO|SP|ST|SL|MS|ML|MC|MF|MV|OT|TT|PT|P|UN|2K5|3K|250)$`)

// withoutProse drops the ends of "RP2040-based", "STM32G4xx" and "LM358s".
func withoutProse(word string) string {
	for i := range len(word) - 2 {
		if word[i] == '-' && word[i+1] >= 'a' && word[i+2] >= 'a' {
			word = word[:i]
			break
		}
	}
	return strings.TrimRight(word, "xs-")
}

func seekParts(all []*part, seen []tool.Observation) {
	if len(all) == 0 {
		return
	}
	keyOf := func(text string) uint64 {
		return uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24 | 0x20202020
	}
	var maybe sieve
	byKey := map[uint64][]*part{}
	for _, p := range all {
		key := keyOf(p.text)
		maybe[slot(key)], byKey[key] = true, append(byKey[key], p)
	}
	scan := func(text string, hit func(p *part, at int)) {
		for at := 0; at+4 <= len(text); at++ {
			if key := keyOf(text[at : at+4]); maybe[slot(key)] && !alnum(byteAt(text, at-1)) {
				for _, p := range byKey[key] {
					if p.by == nil && p.starts(text[at:]) {
						hit(p, at)
					}
				}
			}
		}
	}
	for i, left := 0, len(all); i < len(seen) && left > 0; i++ {
		o := &seen[i]
		scan(writes(o), func(p *part, _ int) { p.write(o) })
		asked, tries := map[*part]bool{}, map[*part]int{}
		scan(o.Call.Args, func(p *part, _ int) { asked[p] = true })
		scan(o.Result.Text, func(p *part, at int) {
			if tries[p]++; tries[p] > 10 {
				return
			}
			if p.offer(o, at, at+len(p.text), asked[p]); p.by != nil {
				left--
			}
		})
	}
}

func (p *part) starts(text string) bool {
	if len(text) < len(p.text) || !strings.EqualFold(text[:len(p.text)], p.text) {
		return false
	}
	// LCSC's numbers are serial, so C2580 has nothing to do with C25804.
	_, size := number(p.text[1:])
	return p.text[0] != 'C' || size != len(p.text)-1 || !digit(byteAt(text, len(p.text)))
}
