package claims

import (
	"slices"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const numbers = `\d+(?: ?[-–〜~] ?\d+| to \d+)?`

var (
	lineSuffix = lazy(`^(?::L?|#L)(\d+(?:[-–]L?\d+)?(?:,\d+(?:[-–]\d+)?)*)(?:[:C]\d+)?`)
	lineWords  = lazy(`\blines? (` + numbers + `(?:(?:, | and )` + numbers + `)*)( (?:of|in) )?`)
	lineKanji  = lazy("`? ?の? ?(" + numbers + ") ?行目")
	oneRange   = lazy(`(\d+)(?:(?: ?[-–〜~] ?L?| to )(\d+))?`)
	sourceLead = lazy(`(?:\baccording to|\bas per|(?:^|[(,] ?)per|\bsources?:\**|\bevidence:\**|\bi (?:read|reviewed|inspected)|\bas (?:stated|specified|documented|described|shown) in) `)
	sourceVerb = lazy("`?(?: (?:says|states|specifies|confirms)\\b| ?によ(?:ると|れば))")
)

// interval is a range of lines or pages, with its end.
type interval struct{ first, last int }

func intervals(text string) (all []interval) {
	for _, match := range oneRange().FindAllStringSubmatch(text, 20) {
		first, _ := number(match[1])
		last, _ := number(match[2])
		all = append(all, interval{first, max(first, last)})
	}
	return all
}

// lineFinder finds the references to files and their lines.
type lineFinder struct {
	*report
	files *files
	all   []finding
	done  map[string]bool
}

func lines(r *report, seen []tool.Observation) []finding {
	f := &lineFinder{report: r, files: newFiles(seen), done: map[string]bool{}}
	for _, s := range r.sentences {
		if len(f.all) > maxClaims {
			break
		}
		f.suffixed(s)
		f.worded(s)
		f.sources(s)
	}
	slices.Sort(r.cites)
	return f.all
}

func (f *lineFinder) add(text, name span, cited string) {
	f.take(text)
	f.take(name)
	f.cites = append(f.cites, text.from)
	file := f.raw[name.from:name.to]
	if key := file + "\n" + f.raw[text.from:text.to]; !f.done[key] && len(f.all) <= maxClaims {
		f.done[key] = true
		f.all = append(f.all, f.found("line", text, f.files.judge(file, intervals(cited))))
	}
}

// suffixed finds main.c:12 and main.c#L12.
func (f *lineFinder) suffixed(s sentence) {
	for i := s.from; i < s.to; i++ {
		if b := f.rest[i]; b != ':' && b != '#' || !alnum(byteAt(f.prose, i+1)) {
			continue
		}
		match := lineSuffix().FindStringSubmatch(head(f.prose[i:s.to], 100))
		if match == nil {
			continue
		}
		end := i + len(match[0])
		if next := byteAt(f.prose, end); alnum(next) || next == '.' && digit(byteAt(f.prose, end+1)) {
			continue
		}
		if from, ok := f.pathBefore(i, f.files.known); ok {
			f.add(span{from, end}, span{from, i}, match[1])
		}
	}
}

// worded finds "line 12 of main.c", "main.c, line 12" and "main.c の12行目".
func (f *lineFinder) worded(s sentence) {
	text := f.lower[s.from:s.to]
	if strings.Contains(text, "line") {
		for _, m := range lineWords().FindAllStringSubmatchIndex(text, 50) {
			words, cited := span{s.from + m[0], s.from + m[3]}, text[m[2]:m[3]]
			if name, ok := f.pathAfter(s.from+m[1], f.files.known); ok && m[4] >= 0 {
				f.add(f.joined(words, name), name, cited)
				continue
			}
			end := s.from + len(strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(text[:m[0]], " at "), " on "), "`,( "))
			if from, ok := f.pathBefore(end, f.files.known); ok {
				// In "main.c line 12, 20 ms later" the second number is no line.
				if cut := strings.IndexAny(cited, ",a"); cut > 0 && text[m[0]+4] != 's' {
					cited = strings.TrimSpace(cited[:cut])
					words.to = s.from + m[2] + len(cited)
				}
				f.add(f.joined(words, span{from, end}), span{from, end}, cited)
			}
		}
	}
	if strings.Contains(text, "行目") {
		for _, m := range lineKanji().FindAllStringSubmatchIndex(text, 50) {
			if from, ok := f.pathBefore(s.from+m[0], f.files.known); ok {
				name := span{from, s.from + m[0]}
				f.add(f.joined(span{s.from + m[2], s.from + m[1]}, name), name, text[m[2]:m[3]])
			}
		}
	}
}

// joined extends words to the name beside them, unless Markdown lies between, which a chip cannot span.
func (r *report) joined(words, name span) span {
	both := span{min(words.from, name.from), max(words.to, name.to)}
	if text := r.raw[both.from:both.to]; strings.ContainsAny(text, "`*[]()|") {
		return words
	}
	return both
}

// sources finds a file that is plainly given as a source, though with no line.
func (f *lineFinder) sources(s sentence) {
	text := f.lower[s.from:s.to]
	var names []span
	if containsAny(text, "according", "per ", "source", "evidence:", "i re", "i ins", "ed in ", "shown in") {
		for _, m := range sourceLead().FindAllStringIndex(text, 50) {
			if name, ok := f.pathAfter(s.from+m[1], f.files.known); ok {
				names = append(names, name)
			}
		}
	}
	if containsAny(text, " says", " states", " specifies", " confirms", "によ") {
		for _, m := range sourceVerb().FindAllStringIndex(text, 50) {
			if from, ok := f.pathBefore(s.from+m[0], f.files.known); ok {
				names = append(names, span{from, s.from + m[0]})
			}
		}
	}
	for _, name := range names {
		// Project instructions reach a helper in its prompt, without a call.
		given := listed(" agents.md claude.md ", f.lower[name.from:name.to])
		if f.rest[name.from] != ' ' && !given && !containsAny(text, "if ", "whether ", "could not", "couldn't") {
			f.add(name, name, "")
		}
	}
}

func (f *files) judge(name string, cited []interval) verdict {
	file := f.file(slashed(name))
	if len(cited) == 0 {
		if by := f.opened(slashed(name), file); by != nil {
			return verified(by, say.F("The helper looked at %s.", name), head(by.Result.Text, 200))
		}
		return unverified(say.F("The helper never read %s.", name))
	}
	// A bare name may fit several files, and one of them must have all the lines.
	missing := cited[0].first
	for _, views := range file {
		gap, first := firstGap(views, cited)
		if gap < 0 {
			why := say.F("The helper saw this part of %s.", name)
			if first.wrote {
				why = say.F("The helper wrote or edited this part of %s.", name)
			}
			return verified(first.by, why, first.excerpt(cited[0].first))
		}
		missing = max(missing, gap)
	}
	if len(file) == 0 && f.opened(slashed(name), nil) == nil {
		return unverified(say.F("The helper never read %s.", name))
	}
	return unverified(say.F("The helper looked at %s, but no result showed line %d.", name, missing))
}

// firstGap returns the first cited line that no view has, or -1 and the view of the first line.
func firstGap(views []view, cited []interval) (gap int, first view) {
	for _, want := range cited {
		for line := want.first; line <= want.last; {
			i := len(views) - 1
			for i >= 0 && (line < views[i].first || line > views[i].last) {
				i--
			}
			if i < 0 {
				return line, first
			}
			if first.by == nil {
				first = views[i]
			}
			line = views[i].last + 1
		}
	}
	return -1, first
}
