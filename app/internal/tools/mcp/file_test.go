package mcp

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"fanout/app/internal/config"
)

func TestProjectFileIsReadAsPeopleWriteIt(t *testing.T) {
	for file, want := range map[string]string{
		`{"mcpServers": {"a": {"command": " uvx ", "args": ["x y", 80], "env": {"DEBUG": true}}}}`:             `a untrusted [uvx "x y" 80 DEBUG=true]`,
		"\uFEFF{\r\n// VS Code\r\n\"servers\": {\"a\": {\"url\": \"https://h/mcp\",},}}":                       "a untrusted [https://h/mcp]",
		"\xff\xfe" + strings.Join(strings.Split(`{"mcpServers":{"a":{"command":"x"}}} `, ""), "\x00") + "\x00": "a untrusted [x]",
		`{"mcpServers": {"a": {"command": "x", "disabled": true}}}`:                                            "a off",
		`{"mcpServers": {"a": {"command": "x\u202ey"}}}`:                                                       `["x\u202ey"]`,
		`{"mcpServers": {"a": {"args": "x"}, "b": {"command": "x"}}}`:                                          `"args" must be a list of strings; b untrusted`,
		`{"mcpServers": {"a": {"command": "x", "env": {"A": ["x"]}}}}`:                                         `"env" must be an object of strings`,
		`{"mcpServers": {"a": {"type": "ws", "url": "wss://h"}}}`:                                              `the type "ws" is not supported`,
		`{"mcpServers": {"a": {"command": "x", "url": "https://h/mcp"}}}`:                                      "not both",
		`{"mcpServers": {"a": null}}`:                                                                          "a command or a URL",
		"{\"mcpServers\": {\n\"a\": {\"command\" \"x\"}}}":                                                     "line 2 is not valid JSON",
		`[]`: "must have the form",
	} {
		project := t.TempDir()
		if err := os.WriteFile(filepath.Join(project, ".mcp.json"), []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		shown := Preview(config.ReadBrought(project))
		got := shown.Problem.String()
		for _, server := range shown.Servers {
			got += fmt.Sprintf("%s %s %v %s; ", server.Name, server.State, server.Runs, server.Problem)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", file, got, want)
		}
	}
}

func TestNamesFitEveryVendorAndStayDistinct(t *testing.T) {
	names := []string{"find_part", "find.part", "find part", "部品", "抵抗", strings.Repeat("a", 90), strings.Repeat("a", 91)}
	renamed, seen := rename(names, 40, unfitInName), map[string]bool{}
	for _, name := range names {
		if got := renamed[name]; seen[got] || !regexp.MustCompile(`^[\w-]{1,40}$`).MatchString(got) {
			t.Errorf("%s became %s", name, got)
		}
		seen[renamed[name]] = true
	}
	if renamed["find_part"] != "find_part" || slug("my__parts.db") != "my_parts_db" || slug("部品") == slug("抵抗") {
		t.Errorf("got %v, and the slugs %s and %s", renamed, slug("my__parts.db"), slug("部品"))
	}
}

func TestSchemasAreLoosenedToWhatVendorsTake(t *testing.T) {
	for given, want := range map[string]string{
		`null`: `{"properties":{},"type":"object"}`,
		`{"properties":{"a[]":{"type":"array"}},"required":["a[]","gone"]}`:                          `{"properties":{"a__":{"items":{},"type":"array"}},"required":["a__"],"type":"object"}`,
		`{"oneOf":[{"properties":{"a":{"type":"int"}},"required":["a"]},{"properties":{"b":true}}]}`: `{"properties":{"a":{},"b":{}},"type":"object"}`,
		`{"$ref":"#","properties":{"a":{"$ref":"#/$defs/gone","pattern":"(?=x)"}}}`:                  `{"properties":{"a":{}},"type":"object"}`,
	} {
		var schema any
		if err := json.Unmarshal([]byte(given), &schema); err != nil {
			t.Fatal(err)
		}
		if got, _ := fitSchema(schema); string(got) != want {
			t.Errorf("%s became %s", given, got)
		}
	}
}

func TestCommandHasQuotesButNoEscapes(t *testing.T) {
	for line, want := range map[string]string{
		`C:\bin\srv.exe  --name="a b"c ''`: `["C:\\bin\\srv.exe" "--name=a bc" ""] <nil>`,
		"x\u3000\"it's\" '\"$1\"'":         `["x" "it's" "\"$1\""] <nil>`,
		`x "a 'b'`:                         `[] the command has a " that is not closed`,
	} {
		if argv, err := splitCommand(line); fmt.Sprintf("%q %v", argv, err) != want {
			t.Errorf("%s gave %q, %v", line, argv, err)
		}
	}
}
