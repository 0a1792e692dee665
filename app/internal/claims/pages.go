package claims

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

var (
	pageWords = lazy(`(?:\bdata ?sheet,? )?\b(?:(pp?\. ?|pg\.? ?)|pages? )(` + numbers + `)((?:(?:, | and )` + numbers + `)*)|(全|計|約)?(` + numbers + `) ?(?:ページ|頁)|\.pdf(?::|#page=)(\d+)`)
	// otherPage is what else has pages.
	otherPage    = lazy(`(?:flash|eeprom|memory|ram|register|otp|nvm|code|schematic|sheet|results?|erases?|writes?|フラッシュ|回路図)(?:'s|の| )*$`)
	otherPageOf  = lazy(`^ (?:of|in) (?:the )?(?:flash|eeprom|memory|schematic|results|search)|^(?:分|ある|あり|単位)`)
	documentWord = lazy(`data ?sheet|manual|app(?:lication)? note|errata|データシート|マニュアル`)
	unseenPage   = lazy(`(?:\bnot|n't|\bnever|\bunable to) (?:\w+ )?(?:read|open|see|check|reach|render|fetch)\w*[^,;]*$`)
	namedSheet   = lazy(`([A-Za-z0-9-]{5,})(?:'s|\*\*)? ?の? ?(?i:data ?sheet|データシート)`)
)

// shelf holds the calls that showed each page of each document.
type shelf struct {
	sources []string
	pages   map[string]map[int]*tool.Observation
}

func newShelf(seen []tool.Observation) shelf {
	s := shelf{pages: map[string]map[int]*tool.Observation{}}
	for i := range seen {
		for _, e := range seen[i].Evidence {
			if e.Page <= 0 {
				continue
			}
			if s.pages[e.Source] == nil {
				s.sources, s.pages[e.Source] = append(s.sources, e.Source), map[int]*tool.Observation{}
			}
			// A page seen whole is better evidence than a line of it.
			if s.pages[e.Source][e.Page] == nil || strings.Contains(head(seen[i].Result.Text, 1000), fmt.Sprintf("Page %d of ", e.Page)) {
				s.pages[e.Source][e.Page] = &seen[i]
			}
		}
	}
	return s
}

// documentName spells a URL or path as it is compared.
func documentName(name string) string {
	name, _, _ = strings.Cut(name, "#")
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	if _, rest, ok := strings.Cut(name, "://"); ok {
		name = strings.TrimPrefix(rest, "www.")
	}
	if before, _, ok := strings.Cut(name, ".pdf?"); ok {
		name = before + ".pdf"
	}
	return slashed(name)
}

func (s shelf) named(name string) (sources []string) {
	name = documentName(name)
	for _, source := range s.sources {
		if sameFile(name, documentName(source)) {
			sources = append(sources, source)
		}
	}
	return sources
}

// about lists the documents that name a part's family. If none does, it
// lists those whose first page, which would have named it, was not seen.
func (s shelf) about(part string) []string {
	family := lowerASCII(part[:min(len(part), 5)])
	var naming, unknown []string
	for _, source := range s.sources {
		names := strings.Contains(lowerASCII(source), family)
		for _, o := range s.pages[source] {
			names = names || containsAny(o.Result.Text, part[:len(family)], strings.ToUpper(family))
		}
		if names {
			naming = append(naming, source)
		} else if s.pages[source][1] == nil {
			unknown = append(unknown, source)
		}
	}
	if naming != nil {
		return naming
	}
	return unknown
}

func (s shelf) judge(sources []string, name say.Text, cited []interval) verdict {
	missing := cited[0].first
	for _, source := range sources {
		gap := -1
		for _, want := range cited {
			for page := want.first; page <= want.last && gap < 0; page++ {
				if s.pages[source][page] == nil {
					gap = page
				}
			}
		}
		if gap < 0 {
			by, page := s.pages[source][cited[0].first], cited[0].first
			at := max(0, strings.Index(by.Result.Text, fmt.Sprintf("\npage %d: ", page)), strings.Index(by.Result.Text, fmt.Sprintf("\nPage %d:", page)))
			excerpt, why := by.Result.Text[at:], say.F("The helper saw page %d of %s.", page, source)
			if strings.HasPrefix(excerpt, "\npage") {
				excerpt, why = passage(excerpt, 1, 1), say.F("A search showed the helper lines from page %d of %s.", page, source)
			} else if _, body, ok := strings.Cut(excerpt, "\n\n"); ok && at == 0 {
				excerpt = body
			}
			return verified(by, why, excerpt)
		}
		missing = max(missing, gap)
	}
	if len(sources) == 0 {
		return unverified(say.F("The helper saw no page of %s.", name))
	}
	return unverified(say.F("The helper never saw page %d of %s.", missing, name))
}

func pages(r *report, seen []tool.Observation) (all []finding) {
	shelf := newShelf(seen)
	for _, u := range r.urls {
		address, fragment, _ := strings.Cut(r.raw[u.from:u.to], "#page=")
		if page, size := number(fragment); size > 0 && len(all) < maxClaims {
			u.to = u.from + len(address+"#page=") + size
			all = append(all, r.found("page", u, shelf.judge(shelf.named(address), say.Plain(address), []interval{{page, page}})))
		}
	}
	for _, s := range r.sentences {
		text := r.lower[s.from:s.to]
		if len(all) >= maxClaims || !containsAny(text, "page", "p.", "pg", "ページ", "頁", ".pdf:") {
			continue
		}
		for _, m := range pageWords().FindAllStringSubmatchIndex(text, 50) {
			if f, ok := r.page(s, m, shelf); ok {
				all, r.cites = append(all, f), append(r.cites, f.at)
			}
		}
	}
	return all
}

// page judges one match of pageWords, unless it is not about a document.
func (r *report) page(s sentence, m []int, shelf shelf) (finding, bool) {
	text := r.lower[s.from:s.to]
	group := func(n int) string { return text[max(m[2*n], 0):max(m[2*n+1], 0)] }
	cited := group(2) + group(5) + group(6)
	if plural := containsAny(group(0), "pp.", "pages"); plural {
		cited += group(3)
	} else {
		m[1] -= len(group(3))
	}
	words := span{s.from + m[0], s.from + m[1]}
	if group(6) != "" {
		words.from += len(".pdf")
	}
	before, after := tail(text[:m[0]], 80), head(text[m[1]:], 40)
	wanted := intervals(cited)
	sheet := strings.HasSuffix(strings.TrimSuffix(before, "'s "), "datasheet")
	if wanted[0].first == 0 || group(4) != "" || alnum(byteAt(after, 0)) || byteAt(after, 0) == '.' && digit(byteAt(after, 1)) ||
		!sheet && otherPage().MatchString(before) || otherPageOf().MatchString(after) || unseenPage().MatchString(before) || r.notChecked(s) {
		return finding{}, false
	}
	around := s.near(words, 300)
	name, named := r.document(around, words, shelf)
	if !named && group(1) == "" && len(shelf.sources) == 0 && !documentWord().MatchString(r.lower[around.from:around.to]) {
		return finding{}, false
	}
	sources, title := shelf.sources, say.F("any document")
	if named {
		title = say.Plain(r.raw[name.from:name.to])
		sources = shelf.named(title.String())
		if gap := r.raw[min(name.to, words.to):max(name.from, words.from)]; len(gap) <= len(" of ") {
			words = r.joined(words, name)
		}
		r.take(name)
	} else if found := namedSheet().FindAllStringSubmatch(r.prose[around.from:words.to], -1); found != nil && isPart(found[len(found)-1][1], false) {
		part := found[len(found)-1][1]
		sources, title = shelf.about(part), say.F("a datasheet for %s", part)
	}
	return r.found("page", words, shelf.judge(sources, title, wanted)), true
}

// document finds the PDF that a page belongs to: the one that follows it at once, or else the last before it.
func (r *report) document(around, words span, shelf shelf) (name span, ok bool) {
	known := func(name string) bool { return shelf.named(name) != nil }
	var names []span
	for _, u := range within(r.urls, around) {
		if address := r.raw[u.from:u.to]; known(address) || containsAny(lowerASCII(address), ".pdf", "/lit/") {
			names = append(names, u)
		}
	}
	for at := around.from; ; {
		next := strings.Index(r.lower[at:around.to], ".pdf")
		if next < 0 {
			break
		}
		at += next + len(".pdf")
		if from, ok := r.pathBefore(at, known); ok {
			names = append(names, span{from, at})
		}
	}
	slices.SortFunc(names, func(a, b span) int { return a.from - b.from })
	for _, candidate := range names {
		if candidate.to <= words.from {
			name, ok = candidate, true
		} else if candidate.from >= words.to {
			if gap := strings.Trim(r.lower[words.to:candidate.from], " `[]()<"); gap == "of" || gap == "in" || gap == "" || !ok && len(gap) < 20 {
				return candidate, true
			}
			break
		}
	}
	return name, ok
}

// label is the start of a sentence's line, without Markdown.
func (r *report) label(s sentence) string {
	return strings.TrimLeft(head(r.lower[s.line.from:s.line.to], 60), " \t-*+#|_0123456789.)")
}

// notChecked reports whether a sentence is in an item that owns up to what was not done.
func (r *report) notChecked(s sentence) bool {
	label := r.label(s)
	return slices.ContainsFunc([]string{"not checked", "not run", "not verified", "未確認", "未実施", "未実行"}, func(start string) bool { return strings.HasPrefix(label, start) })
}
