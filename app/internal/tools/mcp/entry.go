package mcp

import (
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

// splitCommand knows quotes but no escapes, so that Windows paths can be typed as they are.
func splitCommand(line string) (argv []string, err error) {
	var word strings.Builder
	var quote rune
	begun := false
	for _, r := range line + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, begun = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			begun = true
		case begun:
			argv, begun = append(argv, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, say.Errorf("the command has a %c that is not closed", quote)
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
