package mcp

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

const fromSettings = "settings"

// entry is a server as it is written down, before variables are filled in.
type entry struct {
	name, source string
	argv         []string
	dir          string
	url          string
	sse          bool
	// values are the variables of argv, or the headers for url. Those that are secret are in key.
	values []config.MCPValue
	key    string
	off    bool
	// problem says why it cannot run.
	problem say.Text
}

func entryOf(saved config.MCPServer) entry {
	e := entry{name: saved.Name, source: fromSettings, url: saved.URL, values: saved.Values, key: saved.Key, off: saved.Off}
	var err error
	if e.argv, err = splitCommand(saved.Command); err == nil {
		err = e.check()
	}
	e.problem = say.Of(err)
	return e
}

// Check says why a server cannot be saved beside others.
func Check(server config.MCPServer, others []config.MCPServer) error {
	if problem := entryOf(server).problem; !problem.IsZero() {
		return say.Errorf("%v", problem)
	}
	for _, other := range others {
		if strings.EqualFold(slug(other.Name), slug(server.Name)) {
			return say.Errorf("there is a server named %q already; choose another name", other.Name)
		}
	}
	return nil
}

func (e entry) check() error {
	switch {
	case strings.TrimSpace(e.name) == "":
		return say.Errorf("give the server a name")
	case len(e.argv) == 0 && e.url == "":
		return say.Errorf("give the server a command or a URL")
	case len(e.argv) > 0 && e.url != "":
		return say.Errorf("give the server a command or a URL, not both")
	case e.url != "" && !strings.HasPrefix(e.url, "${"):
		if scheme, _, _ := strings.Cut(strings.ToLower(e.url), "://"); scheme != "http" && scheme != "https" {
			return say.Errorf("the URL must start with http:// or https://")
		}
	}
	for i, value := range e.values {
		if value.Name == "" || strings.ContainsAny(value.Name, "=\x00") || e.url != "" && !httpguts.ValidHeaderFieldName(value.Name) {
			return say.Errorf("%q cannot be the name of a variable or a header", value.Name)
		}
		if slices.ContainsFunc(e.values[:i], func(other config.MCPValue) bool { return other.Name == value.Name }) {
			return say.Errorf("%s is given twice", value.Name)
		}
	}
	return nil
}

// A command has quotes but no escapes, so that Windows paths can be typed as they are.
var (
	quoted   = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
	argument = regexp.MustCompile(`(?:` + quoted.String() + `|[^\s\pZ])+`)
)

func splitCommand(line string) (argv []string, err error) {
	if bare := quoted.ReplaceAllString(line, ""); strings.ContainsAny(bare, `"'`) {
		return nil, say.Errorf("the command has a %c that is not closed", bare[strings.IndexAny(bare, `"'`)])
	}
	for _, each := range argument.FindAllString(line, -1) {
		argv = append(argv, quoted.ReplaceAllString(each, "$1$2"))
	}
	return argv, nil
}

// runs says what starting the server does, a fact a line.
func (e entry) runs() []say.Text {
	lines, sign := []say.Text{}, "="
	if e.url != "" {
		lines, sign = append(lines, say.Plain(visible(e.url))), ": "
	}
	if len(e.argv) > 0 {
		words := make([]string, len(e.argv))
		for i, word := range e.argv {
			words[i] = visible(word)
		}
		lines = append(lines, say.Plain(strings.Join(words, " ")))
	}
	if e.dir != "" {
		lines = append(lines, say.F("in %s", visible(e.dir)))
	}
	for _, value := range e.values {
		line := say.Plain(visible(value.Name) + sign + visible(value.Value))
		if value.Secret {
			line = say.F("%s(secret)", visible(value.Name)+sign)
		}
		lines = append(lines, line)
	}
	return lines
}

// visible quotes a word that could pass for several, or hide a part of itself.
func visible(word string) string {
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return r == ' ' || r == '"' || !unicode.IsPrint(r) }) {
		return strconv.Quote(word)
	}
	return word
}

func (e entry) origin() say.Text {
	if e.source == fromSettings {
		return say.F("settings")
	}
	return say.Plain(e.source)
}

// filler fills in variables, and notes the values that must not be shown.
type filler struct {
	project string
	getenv  func(string) string
	secrets []string
	err     error
}

func (f *filler) entry(e entry, stored map[string]string) entry {
	e.argv, e.values = slices.Clone(e.argv), slices.Clone(e.values)
	e.url, e.dir = f.text(e.url), f.text(e.dir)
	for i, word := range e.argv {
		e.argv[i] = f.text(word)
	}
	for i, value := range e.values {
		if value.Secret {
			value.Value = stored[value.Name]
		}
		if e.values[i].Value = f.text(value.Value); value.Secret || soundsSecret.MatchString(value.Name) {
			f.secrets = append(f.secrets, config.SecretForms(e.values[i].Value)...)
		}
	}
	return e
}

var variable = regexp.MustCompile(`\$\{[^}]+\}`)

func (f *filler) text(text string) string { return variable.ReplaceAllStringFunc(text, f.value) }

func (f *filler) value(reference string) string {
	name, fallback, hasFallback := strings.Cut(reference[2:len(reference)-1], ":-")
	switch name = strings.TrimPrefix(name, "env:"); {
	case name == "workspaceFolder" || name == "CLAUDE_PROJECT_DIR":
		return f.project
	case name == "userHome":
		return cmp.Or(f.getenv("HOME"), f.getenv("USERPROFILE"))
	case strings.HasPrefix(name, "input:"):
		f.err = say.Errorf("%s is not supported; use a ${VARIABLE}, or add the server in Settings with its secret", reference)
		return ""
	}
	value := f.getenv(name)
	if value == "" && !hasFallback {
		f.err = say.Errorf("the variable %s is not set; set it in your shell's profile and reopen the project, or write ${%s:-default}", name, name)
	} else if soundsSecret.MatchString(name) {
		f.secrets = append(f.secrets, value)
	}
	return cmp.Or(value, fallback)
}

var soundsSecret = regexp.MustCompile(`(?i)(^|\PL)(key|apikey|token|secret|password|pat|authorization)($|\PL)`)
