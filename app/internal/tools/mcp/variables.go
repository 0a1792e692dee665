package mcp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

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
		if e.values[i].Value = f.text(value.Value); value.Secret || soundsSecret(value.Name) {
			f.secrets = append(f.secrets, config.SecretForms(e.values[i].Value)...)
		}
	}
	return e
}

func (f *filler) text(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	// Compiled here, so that starting the app does not pay for it.
	return regexp.MustCompile(`\$\{[^}]+\}`).ReplaceAllStringFunc(text, func(reference string) string {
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
		}
		if value == "" {
			return fallback
		}
		if soundsSecret(name) {
			f.secrets = append(f.secrets, value)
		}
		return value
	})
}

func soundsSecret(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"key", "apikey", "token", "secret", "password", "pat", "authorization"}, word)
	})
}
