package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/pretty"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

const maxProjectServers = 32

// projectEntries reads the servers of .mcp.json, in the order of their names.
func projectEntries(brought config.Brought) (entries []entry, err error) {
	i := slices.IndexFunc(brought.Files, func(file config.BroughtFile) bool { return file.Path == config.MCPFile })
	if i < 0 {
		return nil, nil
	}
	// VS Code allows comments and trailing commas.
	data := pretty.Spec([]byte(brought.Files[i].Text))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	var file struct{ MCPServers, Servers map[string]json.RawMessage }
	err = json.Unmarshal(data, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, say.Errorf("%s: line %d is not valid JSON (%v)", config.MCPFile, 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	}
	if err != nil || file.MCPServers == nil && file.Servers == nil {
		return nil, say.Errorf(`%s must have the form {"mcpServers": {"NAME": {…}}}`, config.MCPFile)
	}
	written := map[string]json.RawMessage{}
	maps.Copy(written, file.Servers)
	maps.Copy(written, file.MCPServers)
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if len(entries) == maxProjectServers {
			return entries, say.Errorf("%s has %d servers; only the first %d by name are read", config.MCPFile, len(written), maxProjectServers)
		}
		e := entry{name: name, source: config.MCPFile}
		e.problem = say.Of(e.read(written[name]))
		entries = append(entries, e)
	}
	return entries, nil
}

func (e *entry) read(raw json.RawMessage) error {
	var written struct {
		Type      string            `json:"type"`
		Command   string            `json:"command"`
		Args      []scalar          `json:"args"`
		Env       map[string]scalar `json:"env"`
		EnvFile   string            `json:"envFile"`
		Cwd       string            `json:"cwd"`
		URL       string            `json:"url"`
		ServerURL string            `json:"serverUrl"`
		Headers   map[string]scalar `json:"headers"`
		Disabled  bool              `json:"disabled"`
	}
	if err := json.Unmarshal(raw, &written); err != nil {
		return wrongForm(err)
	}
	e.url, e.dir, e.off = strings.TrimSpace(cmp.Or(written.URL, written.ServerURL)), written.Cwd, written.Disabled
	values := written.Headers
	if command := strings.TrimSpace(written.Command); command != "" {
		e.argv, values = []string{command}, written.Env
		for _, arg := range written.Args {
			e.argv = append(e.argv, string(arg))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		e.values = append(e.values, config.MCPValue{Name: name, Value: string(values[name])})
	}
	switch strings.ToLower(written.Type) {
	case "", "stdio", "http", "streamable-http", "streamable_http", "streamablehttp":
	case "sse":
		e.sse = true
	default:
		return say.Errorf("the type %q is not supported; use stdio, http or sse", written.Type)
	}
	if written.EnvFile != "" {
		return say.Errorf(`"envFile" is not supported; put the variables in "env"`)
	}
	return e.check()
}

func wrongForm(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok || wrong.Field == "" {
		return say.Errorf(`the entry must be an object with a "command" or a "url"`)
	}
	byName := say.F("an object of strings")
	forms := map[string]say.Text{"args": say.F("a list of strings"), "env": byName, "headers": byName, "disabled": say.F("true or false")}
	return say.Errorf("%q must be %s", wrong.Field, cmp.Or(forms[wrong.Field], say.F("a string")))
}

// scalar is a string, which people also write as a number or a boolean.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if strings.ContainsRune(`"{[n`, rune(data[0])) {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func readProject(brought config.Brought) projectState {
	entries, err := projectEntries(brought)
	return projectState{Overview{Brought: brought, Problem: say.Of(err)}, entries}
}
