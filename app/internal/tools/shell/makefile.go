package shell

import (
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/flash"
)

var (
	makeVariable = regexp.MustCompile(`\$[({](?:([\w.-]+)|call\s+([\w.-]+)[^(){}]*|(?:info|warning|error)\s[^(){}]*)[)}]`)
	makeSetting  = regexp.MustCompile(`^\s*(?:export\s+|override\s+)?([\w.-]+)\s*([:?+]*)=\s*(.*)`)
	makeDefine   = regexp.MustCompile(`(?ms)^ *(?:export +|override +)?define +([\w.-]+)[^\n]*\n(.*?)^ *endef\b`)
	makeInclude  = regexp.MustCompile(`^\s*[-s]?include\s+(.*)`)
	makePrefix   = regexp.MustCompile(`(?m)^[ \t@+-]+`)

	// makeDefaults are the programs that make knows without being told.
	makeDefaults = map[string]string{"MAKE": "make", "CC": "cc", "CXX": "g++", "CPP": "cc -E", "AS": "as", "AR": "ar", "LD": "ld", "RM": "rm -f"}
)

// makefile is as much of one as can be known without running it, which even make -n may do.
// Both sides of a condition count.
type makefile struct {
	variables map[string]string
	rules     map[string]*rule
}

type rule struct{ needs, recipe []string }

// namedForFlashing judges a prerequisite. Its name must be the bare deed, and not that of a file which it builds.
func (r *rule) namedForFlashing(name string) bool {
	builds := func(line string) bool { return strings.Contains(line, "$@") || strings.Contains(line, "-o "+name) }
	return flash.Named(name) && !strings.ContainsAny(name, "./_-") && r.recipe != nil && !slices.ContainsFunc(r.recipe, builds)
}

func (m makefile) parse(text string, load func(name string) string) {
	text = strings.ReplaceAll(text, "\\\n", " ")
	for _, defined := range makeDefine.FindAllStringSubmatch(text, -1) {
		m.variables[defined[1]] = defined[2]
	}
	var current []*rule
	for line := range strings.SplitSeq(makeDefine.ReplaceAllString(text, ""), "\n") {
		// A tab starts a recipe's line only while a rule is open.
		if !strings.HasPrefix(line, "\t") || current == nil {
			line, _, _ = strings.Cut(line, "#")
			if m.assign(line) {
				current = nil
				continue
			}
			if included := makeInclude.FindStringSubmatch(line); included != nil {
				for name := range strings.FieldsSeq(m.expand(included[1])) {
					m.parse(load(name), load)
				}
				continue
			}
			targets, rest, isRule := strings.Cut(m.expand(line), ":")
			// An assignment after the colon gives a target a variable, and is no rule.
			if !isRule || makeSetting.MatchString(rest) {
				m.assign(strings.Replace(rest, "=", "?=", 1))
				continue
			}
			rest, _, _ = strings.Cut(strings.TrimLeft(rest, ":"), ";")
			_, line, _ = strings.Cut(line, ";")
			current = m.declare(strings.Fields(targets), strings.Fields(rest))
		}
		for _, r := range current {
			if strings.TrimSpace(line) != "" {
				r.recipe = append(r.recipe, line)
			}
		}
	}
}

// assign reports whether a line sets a variable.
func (m makefile) assign(line string) bool {
	set := makeSetting.FindStringSubmatch(line)
	if set == nil {
		return false
	}
	switch old, known := m.variables[set[1]]; {
	case strings.Contains(set[2], "+"):
		m.variables[set[1]] = old + " " + set[3]
	case !known || !strings.Contains(set[2], "?"):
		m.variables[set[1]] = set[3]
	}
	return true
}

func (m makefile) declare(targets, needs []string) (rules []*rule) {
	for _, target := range targets {
		if m.rules[target] == nil {
			m.rules[target] = &rule{}
		}
		if m.variables[".DEFAULT_GOAL"] == "" && target[0] != '.' && !strings.Contains(target, "%") {
			m.variables[".DEFAULT_GOAL"] = target
		}
		m.rules[target].needs, rules = append(m.rules[target].needs, needs...), append(rules, m.rules[target])
	}
	return rules
}

// expand gives a line as the shell would get it. Variables may refer to themselves, so it gives up after a few rounds.
func (m makefile) expand(line string) string {
	room := maxCommand
	for range 5 {
		line = makeVariable.ReplaceAllStringFunc(line, func(use string) string {
			name := makeVariable.FindStringSubmatch(use)
			value := m.variables[name[1]+name[2]]
			if room -= len(value); room < 0 {
				return ""
			}
			return value
		})
	}
	return makePrefix.ReplaceAllString(strings.ReplaceAll(line, "$$", "$"), "")
}
