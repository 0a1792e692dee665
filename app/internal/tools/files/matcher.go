package files

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"fanout/helpers/text"
)

// matcher is a regular expression behind a plain string search, which rules
// out most text many times faster than package regexp can.
type matcher struct {
	re *regexp.Regexp
	// needles, if there are any, holds a string that each match contains.
	needles []needle
}

type needle struct {
	text string
	// folded needles are in lower case, and are sought in lower-case text.
	folded bool
}

func newMatcher(pattern string) (matcher, error) {
	if pattern == "" {
		return matcher{}, errors.New("pattern is empty; to list files, use glob")
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return matcher{}, fmt.Errorf("%s; put a backslash before a literal ( [ + or *, and note that RE2 has no look-around", text.Head(err.Error(), 500))
	}
	re, err := regexp.Compile(pattern)
	return matcher{re: re, needles: needlesOf(tree)}, err
}

func needlesOf(re *syntax.Regexp) (needles []needle) {
	switch re.Op {
	case syntax.OpLiteral:
		text := string(re.Rune)
		if re.Flags&syntax.FoldCase == 0 {
			return []needle{{text: text}}
		}
		// Beyond ASCII, folding is more than lower case: it joins µ and μ.
		if len(text) == utf8.RuneCountInString(text) {
			return []needle{{text: strings.ToLower(text), folded: true}}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return needlesOf(re.Sub[0])
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if found := needlesOf(sub); shortest(found) > shortest(needles) {
				needles = found
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			found := needlesOf(sub)
			if found == nil {
				return nil
			}
			needles = append(needles, found...)
		}
	}
	return needles
}

func shortest(needles []needle) int {
	if len(needles) == 0 {
		return 0
	}
	return len(slices.MinFunc(needles, func(a, b needle) int { return len(a.text) - len(b.text) }).text)
}

// possible reports false only if text cannot hold a match.
func (m matcher) possible(text string) bool {
	lower := ""
	for _, n := range m.needles {
		in := text
		if n.folded {
			if lower == "" {
				lower = strings.ToLower(text)
			}
			in = lower
		}
		if strings.Contains(in, n.text) {
			return true
		}
	}
	return len(m.needles) == 0
}

// index returns where the first match in a line starts, or -1.
func (m matcher) index(line string) int {
	if m.possible(line) {
		if at := m.re.FindStringIndex(line); at != nil {
			return at[0]
		}
	}
	return -1
}
