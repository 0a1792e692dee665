package catalog

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// names lists the app's tools that match.
func (f Folder) names(match func(tool.Tool) bool) (names []string) {
	for _, t := range f.Tools {
		if match(t) {
			names = append(names, t.Name)
		}
	}
	return names
}

func (f Folder) everyTool() []string { return f.names(func(tool.Tool) bool { return true }) }

func (f Folder) isOwn(name string) bool { return slices.Contains(f.everyTool(), name) }

// translate leaves alone a name that it does not know. That includes a scoped
// one such as Bash(git:*), whose scope could not be enforced: it matches nothing.
func (f Folder) translate(name string) []string {
	bare := strings.TrimSuffix(strings.ToLower(name), "(*)")
	if meant := f.names(func(t tool.Tool) bool { return t.Name == bare || slices.Contains(strings.Fields(t.Aliases), bare) }); meant != nil {
		return meant
	}
	return []string{name}
}

func (f Folder) makeReadOnly(t *Type) {
	if t.ReadOnly = true; t.Tools == nil {
		t.Tools = f.everyTool()
	}
	changing := f.names(func(t tool.Tool) bool { return t.Effect.Changes() })
	t.Tools = slices.DeleteFunc(t.Tools, func(name string) bool { return slices.Contains(changing, name) })
}

// parseTools works out Type.Tools. Where a file asks for something finer than
// whole tools, the type gets less than it asked for, never more.
func (f Folder) parseTools(t *Type, d *document) *Skipped {
	for _, key := range []string{"tools", "allowedtools", "disallowedtools", "readonly", "permission", "permissions", "permissionmode"} {
		if node := d.node(key); node != nil && node.Decode(new(any)) != nil {
			return skip("frontmatter", say.F("line %d: %s cannot be read; name each tool once", node.Line, key))
		}
	}
	key := "tools"
	if d.value(key) == nil {
		key = "allowedtools"
	}
	allowed, denied, ok := readTools(d.value(key))
	if !ok {
		return skip("frontmatter", say.F("line %d: the tools are not a list of names; write them like \"tools: read_file, grep\"", d.node(key).Line))
	}
	disallowed, ok := readNames(d.value("disallowedtools"))
	if !ok {
		return skip("frontmatter", say.F("line %d: disallowedTools is not a list of names; write it like \"disallowedTools: shell, web_fetch\"", d.node("disallowedtools").Line))
	}
	denied = slices.Concat(denied, disallowed, f.refused(d.value("permission")), f.refused(d.value("permissions")))

	var tools []string
	if allowed != nil && !slices.Contains(allowed, "*") {
		tools = []string{}
		for _, name := range allowed {
			for _, meant := range f.translate(name) {
				if !slices.Contains(tools, meant) {
					tools = append(tools, meant)
				}
			}
		}
	}
	if t.Tools = f.without(tools, denied); isYes(d.value("readonly")) || d.value("permissionmode") == "plan" {
		f.makeReadOnly(t)
	}
	return nil
}

// without takes tools away from a list, where nil means all. A scoped name
// takes away the whole tool, and a name may hold wildcards.
func (f Folder) without(tools, denied []string) []string {
	var banned []string
	for _, name := range denied {
		name, _, _ = strings.Cut(name, "(")
		banned = append(banned, f.translate(name)...)
	}
	isBanned := func(name string) bool {
		return slices.ContainsFunc(banned, func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched || overlapsMCP(pattern, name)
		})
	}
	if tools != nil {
		return slices.DeleteFunc(tools, isBanned)
	} else if !slices.ContainsFunc(f.everyTool(), isBanned) && !isBanned(mcpPrefix+"*") {
		return nil
	}
	// A ban also covers the tools that would get round it, since nobody asked for those by name.
	covered := map[tool.Effect]bool{}
	for _, t := range f.Tools {
		covered[t.Effect] = covered[t.Effect] || t.Broad && isBanned(t.Name)
	}
	// A command can edit too.
	covered[tool.Command] = covered[tool.Command] || covered[tool.Edit]
	return append([]string{}, f.names(func(t tool.Tool) bool { return !isBanned(t.Name) && (t.Apart || !covered[t.Effect]) })...)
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
func (f Folder) refused(permission any) []string {
	if permission == "deny" {
		return []string{"*"}
	}
	rules, _ := permission.(map[string]any)
	var names []string
	for name, rule := range rules {
		if len(f.refused(rule)) == 0 {
			continue
		}
		if name != "*" {
			names = append(names, name)
			if name == "edit" {
				names = append(names, "write")
			}
			continue
		}
		// "*" is the rule for the tools that have none of their own.
		others := f.everyTool()
		for own := range rules {
			others = slices.DeleteFunc(others, func(other string) bool { return slices.Contains(f.translate(own), other) })
		}
		names = append(names, others...)
	}
	return names
}
