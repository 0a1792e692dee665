package catalog

import (
	"strings"
	"testing"
)

func TestToolsAreTranslatedAndNeverWidened(t *testing.T) {
	const (
		commands = "shell|shell_output|shell_stop"
		talk     = "web_fetch|ask_user|web_search|measure|download"
	)
	for fields, want := range map[string]string{
		"color: red":                "all",
		"tools: *":                  "all",
		"tools: ['*']":              "all",
		"tools: {nothing: false}":   "all",
		"tools: []":                 "",
		"tools: {}":                 "",
		"tools: {'*': false}":       "",
		"tools: shell":              commands,
		"tools: Read, Grep,Glob LS": "read_file|grep|glob",
		"tools:\n  - Write\n  - MultiEdit\n  - Bash":            "write_file|edit_file|" + commands,
		"allowed-tools: Read":                                   "read_file",
		"tools: KillShell, BashOutput":                          "shell_stop|shell_output",
		"tools: [codebase, edit/editFiles, web/fetch]":          "read_file|glob|grep|write_file|edit_file|web_fetch",
		"tools: WebSearch, mcp__Parts__find, github/search":     "web_search|mcp__Parts__find|github/search",
		"tools: Read, Bash(git:*)":                              "read_file|Bash(git:*)",
		"tools: Bash (git:*)":                                   "Bash (git:*)",
		"tools: [Bash(echo a, Write, b), Grep]":                 "Bash(echo a,Write,b)|grep",
		"tools: {read: true, grep: yes, bash: false}":           "grep|read_file",
		"tools: {'*': false, read: true}":                       "read_file",
		"tools: {'*': true, bash: false}":                       "read_file|write_file|edit_file|glob|grep|" + talk + "|stamp",
		"tools: {edit: false, bash: false}":                     "read_file|glob|grep|" + talk,
		"tools: {write: true, edit: false}":                     "write_file",
		"disallowedTools: Write, Bash(rm:*)":                    "read_file|edit_file|glob|grep|" + talk,
		"tools: Read, Edit\ndisallowedTools: [Edit]":            "read_file",
		"tools: Read\ndisallowedTools: '*'":                     "",
		"readonly: true":                                        "read_file|glob|grep|" + talk,
		"permissionMode: plan":                                  "read_file|glob|grep|" + talk,
		"permission: {edit: deny, bash: {'rm *': deny}}":        "read_file|glob|grep|" + talk,
		"permission: {'*': deny, read: allow, bash: ask}":       "read_file|" + commands,
		"tools: Read\npermission: {bash: allow, edit: allow}":   "read_file",
		"disallowedTools: WebFetch":                             "read_file|write_file|edit_file|glob|grep|" + commands + "|ask_user|measure|stamp|build",
		"disallowedTools: Edit":                                 "read_file|glob|grep|" + commands + "|" + talk,
		"disallowedTools: stamp, WebSearch, KillShell":          "read_file|write_file|edit_file|glob|grep|shell|shell_output|web_fetch|ask_user|measure|download|build",
		"tools: Read, stamp, build\nreadonly: true":             "read_file",
		"tools: Read\npermissionMode: bypassPermissions":        "read_file",
		"banned: &b [Bash]\ntools: Bash\ndisallowed_tools: *b ": "",
	} {
		t.Run(fields, func(t *testing.T) {
			tools := loadOne(t, "motor.md", file(fields)).Tools
			got := strings.Join(tools, "|")
			if tools == nil {
				got = "all"
			}
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
