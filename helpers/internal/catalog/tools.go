package catalog

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

const (
	readFile    = "read_file"
	writeFile   = "write_file"
	editFile    = "edit_file"
	glob        = "glob"
	grep        = "grep"
	shell       = "shell"
	shellOutput = "shell_output"
	shellStop   = "shell_stop"
	webFetch    = "web_fetch"
	askUser     = "ask_user"
)

var (
	// everyTool is what "all but these" is taken from, so a new tool belongs here.
	everyTool = []string{
		readFile, writeFile, editFile, glob, grep, shell, shellOutput, shellStop, webFetch, askUser, "message_parent",
		"web_search", "check_board", "view_board", "query_netlist", "list_components", "read_bom", "source_bom",
		"find_parts", "search_library", "read_datasheet", "read_serial", "set_part", "export_bom", "update_layout",
	}
	shells = []string{shell, shellOutput, shellStop}
	// writers change files as edit_file does, under other names.
	writers = []string{writeFile, "set_part", "export_bom", "update_layout"}
	// changing are the tools that can change a file.
	changing = slices.Concat([]string{editFile}, writers, shells)
)

// meanings maps the names of Fanout, Claude Code, Copilot and opencode, in
// lowercase, to Fanout's tools.
var meanings = func() map[string][]string {
	all := map[string][]string{}
	for _, name := range everyTool {
		all[name] = []string{name}
	}
	for names, tools := range map[string][]string{
		"read view readfile read/readfile search/readfile":                        {readFile},
		"write create createfile edit/createfile":                                 {writeFile},
		"edit multiedit patch apply_patch":                                        {editFile},
		"editfiles edit/editfiles":                                                {writeFile, editFile},
		"ls list filesearch search/filesearch listdirectory search/listdirectory": {glob},
		"textsearch search/textsearch":                                            {grep},
		"search codebase search/codebase":                                         {readFile, glob, grep},
		"shell bash powershell execute runcommands terminalcommand runinterminal execute/runinterminal runcommands/runinterminal": shells,
		"bashoutput getterminaloutput execute/getterminaloutput":                                                                  {shellOutput},
		"killshell killbash":           {shellStop},
		"webfetch fetch web web/fetch": {webFetch},
		"websearch":                    {"web_search"},
		"askuserquestion question":     {askUser},
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = tools
		}
	}
	return all
}()

// translate leaves alone a name that it does not know. That includes a scoped
// one such as Bash(git:*), whose scope could not be enforced: it matches nothing.
func translate(name string) []string {
	if tools, ok := meanings[strings.TrimSuffix(strings.ToLower(name), "(*)")]; ok {
		return tools
	}
	return []string{name}
}

// parseTools works out Type.Tools. Where a file asks for something finer than
// whole tools, the type gets less than it asked for, never more.
func parseTools(fields map[string]*yaml.Node) ([]string, *Skipped) {
	values := map[string]any{}
	for _, key := range []string{"tools", "allowedtools", "disallowedtools", "readonly", "permission", "permissions", "permissionmode"} {
		if node := fields[key]; node != nil {
			var value any
			if err := node.Decode(&value); err != nil {
				return nil, skip("frontmatter", "line %d: %s cannot be read; name each tool once", node.Line, key)
			}
			values[key] = value
		}
	}
	key := "tools"
	if values[key] == nil {
		key = "allowedtools"
	}
	allowed, denied, ok := readTools(values[key])
	if !ok {
		return nil, skip("frontmatter", "line %d: the tools are not a list of names; write them like \"tools: read_file, grep\"", fields[key].Line)
	}
	disallowed, ok := readNames(values["disallowedtools"])
	if !ok {
		return nil, skip("frontmatter", "line %d: disallowedTools is not a list of names; write it like \"disallowedTools: shell, web_fetch\"", fields["disallowedtools"].Line)
	}
	denied = append(denied, disallowed...)
	if isYes(values["readonly"]) || values["permissionmode"] == "plan" {
		denied = append(denied, changing...)
	}
	denied = slices.Concat(denied, refused(values["permission"]), refused(values["permissions"]))

	var tools []string
	if allowed != nil && !slices.Contains(allowed, "*") {
		tools = []string{}
		for _, name := range allowed {
			for _, tool := range translate(name) {
				if !slices.Contains(tools, tool) {
					tools = append(tools, tool)
				}
			}
		}
	}
	return without(tools, denied), nil
}

// without takes tools away from a list, where nil means all. A scoped name
// takes away the whole tool, and a name may hold wildcards.
func without(tools, denied []string) []string {
	var banned []string
	for _, name := range denied {
		name, _, _ = strings.Cut(name, "(")
		banned = append(banned, translate(name)...)
	}
	isBanned := func(tool string) bool {
		return slices.ContainsFunc(banned, func(pattern string) bool {
			matched, _ := path.Match(pattern, tool)
			return matched || overlapsMCP(pattern, tool)
		})
	}
	if tools == nil {
		if !slices.ContainsFunc(everyTool, isBanned) && !isBanned(mcpPrefix+"*") {
			return nil
		}
		tools = slices.Clone(everyTool)
		// A ban also covers the tools that would get round it, since nobody asked for those by name.
		if isBanned(editFile) || isBanned(writeFile) {
			banned = append(banned, writers...)
		}
		if isBanned(webFetch) {
			banned = append(banned, "read_datasheet")
		}
		if isBanned(shell) {
			banned = append(banned, "update_layout")
		}
	}
	return slices.DeleteFunc(tools, isBanned)
}

// readTools reads a list, a string or a map. Allowed is nil if the value does
// not narrow the tools to those that it names.
func readTools(value any) (allowed, denied []string, ok bool) {
	switches, isMap := value.(map[string]any)
	if !isMap {
		allowed, ok = readNames(value)
		return allowed, nil, ok
	}
	if len(switches) == 0 {
		return []string{}, nil, true
	}
	for _, name := range slices.Sorted(maps.Keys(switches)) {
		switch {
		case isYes(switches[name]):
			allowed = append(allowed, name)
		case name != "*":
			denied = append(denied, name)
		case allowed == nil:
			allowed = []string{}
		}
	}
	return allowed, denied, true
}

func readNames(value any) ([]string, bool) {
	switch value := value.(type) {
	case nil:
		return nil, true
	case string:
		return splitNames(value), true
	case []any:
		// Joined first, since YAML cuts [Bash(git add, git diff)] at the comma.
		var items []string
		for _, item := range value {
			name, ok := item.(string)
			if !ok {
				return nil, false
			}
			items = append(items, name)
		}
		return splitNames(strings.Join(items, ",")), true
	}
	return nil, false
}

// splitNames cuts at commas, semicolons and spaces outside parentheses. It never returns nil.
func splitNames(text string) []string {
	names, depth, start := []string{}, 0, 0
	add := func(end int) {
		if name := strings.TrimSpace(strings.TrimLeft(text[start:end], ",;")); name != "" {
			names = append(names, name)
		}
		start = end
	}
	for i, r := range text {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth = max(depth-1, 0)
		case depth > 0:
		case r == ',', r == ';', unicode.IsSpace(r) && !strings.HasPrefix(strings.TrimSpace(text[i:]), "("):
			add(i)
		}
	}
	add(len(text))
	return names
}

func isYes(value any) bool {
	word, _ := value.(string)
	return value == true || slices.Contains([]string{"true", "yes", "on", "allow", "ask"}, strings.ToLower(word))
}

// refused lists the tools that opencode's permission field denies, wholly or in part.
func refused(permission any) []string {
	if permission == "deny" {
		return []string{"*"}
	}
	rules, _ := permission.(map[string]any)
	var names []string
	for name, rule := range rules {
		if len(refused(rule)) == 0 {
			continue
		}
		if name != "*" {
			names = append(names, name)
			if name == "edit" {
				names = append(names, writeFile)
			}
			continue
		}
		// "*" is the rule for the tools that have none of their own.
		others := slices.Clone(everyTool)
		for own := range rules {
			others = slices.DeleteFunc(others, func(tool string) bool { return slices.Contains(translate(own), tool) })
		}
		names = append(names, others...)
	}
	return names
}
