package firmware

import (
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/plain"
)

var idfTargetLine = plain.Pattern(`(?m)^CONFIG_IDF_TARGET="(\w+)"`)

// idfTarget is the chip that an ESP-IDF project is set up for, if it says.
func idfTarget(p *project, dir string) string {
	for _, name := range []string{"sdkconfig", "sdkconfig.defaults"} {
		content, _ := p.text(filepath.Join(dir, name))
		if match := idfTargetLine().FindStringSubmatch(content); match != nil {
			return match[1]
		}
	}
	return ""
}

// idfSettings gathers ESP-IDF's CONFIG_ macros. The first word on each holds.
type idfSettings struct {
	b       *cBuild
	c       *preprocessor
	decided map[string]bool
}

func (s idfSettings) set(name, value string, at Source) {
	if s.decided[name] {
		return
	} else if s.decided[name] = true; value == "y" {
		value = "1"
	}
	if value != "n" && value != "" {
		s.c.define(name, value, at)
		s.b.flags = append(s.b.flags, cFlag{Source: at, name: name, value: value, setting: true})
	}
}

// holds decides a Kconfig condition.
func (s idfSettings) holds(condition string) number {
	tokens := lexC("", condition)
	for i, t := range tokens {
		switch {
		case t.text == "y":
			tokens[i].text = "1"
		case t.text == "n":
			tokens[i].text = "0"
		case t.text == "=":
			tokens[i].text = "=="
		case t.word():
			tokens[i].text = "CONFIG_" + t.text
		}
	}
	return s.c.condition("if", tokens)
}

// readKconfig defines the settings that the files give, and then the defaults of the project's own menus.
func (b *cBuild) readKconfig(menus []string, files ...string) {
	s := idfSettings{b, newPreprocessor(b.p), map[string]bool{}}
	lacks := func(name string) bool {
		return s.decided[name] || b.chip != "" && strings.HasPrefix(name, "CONFIG_IDF_TARGET_ESP")
	}
	s.c.foreign, b.undefined = func(name string) bool { return !lacks(name) }, append(slices.Clip(b.undefined), lacks)
	if b.chip != "" {
		s.set("CONFIG_IDF_TARGET_"+strings.ToUpper(b.chip), "y", Source{})
	}
	for _, path := range files {
		content, _ := b.p.text(path)
		// Within a file, the last line on a setting holds.
		for i, line := range slices.Backward(strings.Split(content, "\n")) {
			line = strings.TrimSpace(line)
			if name, ok := strings.CutSuffix(line, " is not set"); ok {
				s.set(strings.TrimPrefix(name, "# "), "n", Source{})
			} else if name, value, ok := strings.Cut(line, "="); ok && strings.HasPrefix(name, "CONFIG_") {
				s.set(name, value, Source{b.p.name(path), i + 1})
			}
		}
	}
	for _, path := range menus {
		content, _ := b.p.text(path)
		for _, entry := range kconfigEntries(b.p.name(path), content) {
			s.applyDefault(entry)
		}
	}
}

// kconfigEntry is a config, or a choice, which has members.
type kconfigEntry struct {
	name     string
	members  []string
	needs    []string
	defaults []token
}

func kconfigEntries(file, content string) (entries []*kconfigEntry) {
	var within []*kconfigEntry // the menus and ifs around a line
	var choice *kconfigEntry
	entry, help := &kconfigEntry{}, -1
	for i, line := range strings.Split(content, "\n") {
		code, _, _ := strings.Cut(line, "#")
		words, indent := strings.Fields(code), len(line)-len(strings.TrimLeft(line, " \t"))
		if len(words) == 0 || help >= 0 && indent > help {
			continue
		}
		help = -1
		switch rest := strings.Join(words[1:], " "); words[0] {
		case "help":
			help = indent
		case "menu", "if", "comment":
			if entry = (&kconfigEntry{}); words[0] == "if" {
				entry.needs = []string{rest}
			}
			if words[0] != "comment" {
				within = append(within, entry)
			}
		case "endmenu", "endif":
			within = within[:max(len(within)-1, 0)]
		case "endchoice":
			choice = nil
		case "config", "menuconfig", "choice":
			entry = &kconfigEntry{name: "CONFIG_" + rest}
			for _, outer := range within {
				entry.needs = append(entry.needs, outer.needs...)
			}
			if choice != nil {
				choice.members = append(choice.members, entry.name)
				continue
			} else if words[0] == "choice" {
				choice = entry
			}
			entries = append(entries, entry)
		case "depends":
			entry.needs = append(entry.needs, strings.TrimPrefix(rest, "on "))
		case "default", "def_bool":
			entry.defaults = append(entry.defaults, token{Source: Source{file, i + 1}, text: rest})
		}
	}
	return entries
}

// applyDefault takes the first default whose condition holds. It decides nothing where a condition is unknown.
func (s idfSettings) applyDefault(entry *kconfigEntry) {
	on, chosen := truth(true), token{text: "n"}
	for _, need := range entry.needs {
		on = operate("&&", on, s.holds(need))
	}
	if slices.ContainsFunc(entry.members, func(name string) bool { return s.c.macros[name] != nil }) {
		on = truth(false)
	} else if !on.known {
		return
	} else if len(entry.members) > 0 {
		chosen.text = strings.TrimPrefix(entry.members[0], "CONFIG_")
	}
	for _, d := range entry.defaults {
		value, condition, conditional := strings.Cut(d.text, " if ")
		holds := on
		if conditional {
			holds = operate("&&", on, s.holds(condition))
		}
		if !holds.known {
			return
		} else if holds.isTrue() {
			chosen = token{Source: d.Source, text: value}
			break
		}
	}
	if entry.members == nil {
		if chosen.word() && chosen.text != "y" && chosen.text != "n" {
			chosen.text = "CONFIG_" + chosen.text
		}
		s.set(entry.name, chosen.text, chosen.Source)
	} else if on.isTrue() {
		s.set("CONFIG_"+chosen.text, "y", chosen.Source)
	}
	for _, name := range entry.members {
		s.set(name, "n", Source{})
	}
}
