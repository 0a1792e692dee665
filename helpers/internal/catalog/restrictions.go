package catalog

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"fanout/helpers/say"
)

// planLike matches the modes in which other tools' agents change nothing.
var planLike = regexp.MustCompile(`(?i)plan|read|^(ask|chat|architect|review|explore|research)`)

// keepRestrictions rewrites the restrictions that the loader would pass over as ones that it enforces.
func (c *conversion) keepRestrictions() {
	if mode := c.text("permissionMode"); mode != "plan" {
		c.keepReadOnly("permissionMode", mode)
	}
	if c.node("tools") != nil && c.value("tools") == nil && c.value("allowed-tools") == nil && c.node("tools").Tag == "!!null" {
		c.setList("tools", nil)
		c.changed("tools", say.F("was blank, and is now an empty list; remove the line to allow every tool"))
	}
	c.keepHookGuards()
	c.keepServerBans()
}

func (c *conversion) keepReadOnly(key, mode string) {
	if planLike.MatchString(mode) && !isYes(c.value("readonly")) {
		c.setText("readonly", "true")
		c.changed("readonly", say.F("set, because %s %q changes no files", key, mode))
	}
}

// keepHookGuards bans the tools whose calls a Claude Code hook could have refused.
func (c *conversion) keepHookGuards() {
	banned, ok := readNames(c.value("disallowedTools"))
	hooks, _ := c.value("hooks").(map[string]any)
	guards, _ := hooks["PreToolUse"].([]any)
	var added []string
	for _, guard := range guards {
		rule, _ := guard.(map[string]any)
		matcher, _ := rule["matcher"].(string)
		for _, name := range guarded(matcher) {
			if !slices.Contains(banned, name) {
				banned, added = append(banned, name), append(added, name)
			}
		}
	}
	if ok && len(added) > 0 {
		c.setList("disallowedTools", banned)
		c.changed("disallowedTools", say.F("added %s, because Fanout does not run the hook that checked those calls", strings.Join(added, ", ")))
	}
}

// guarded lists the tools that a hook's matcher, a regular expression, applies to.
func guarded(matcher string) []string {
	pattern, err := regexp.Compile(matcher)
	if err != nil || pattern.MatchString("") {
		return []string{"*"}
	}
	names := slices.DeleteFunc([]string{"Read", "Write", "Edit", "Glob", "Grep", "Bash", "WebFetch", "WebSearch"}, func(name string) bool {
		return !pattern.MatchString(name)
	})
	if strings.Contains(matcher, mcpPrefix) {
		names = append(names, mcpPrefix+"*")
	}
	return names
}

// keepServerBans answers a ban on some MCP tools with a list that has none, since a list cannot say "all but these".
func (c *conversion) keepServerBans() {
	_, denied, _ := readTools(c.value("tools"))
	disallowed, _ := readNames(c.value("disallowedTools"))
	denied = slices.Concat(denied, disallowed, c.folder.refused(c.value("permission")), c.folder.refused(c.value("permissions")))
	i := slices.IndexFunc(denied, func(name string) bool {
		name, _, _ = strings.Cut(name, "(")
		// opencode writes an MCP tool as server_tool. Its other two names of that form are rules, not tools.
		return !c.folder.isOwn(c.folder.translate(name)[0]) && strings.ContainsAny(name, "_/*") && name != "external_directory" && name != "doom_loop"
	})
	t, problem := c.folder.parse("helper.md", c.String())
	if i < 0 || problem != nil || t.Tools != nil && !slices.ContainsFunc(t.Tools, isServers) {
		return
	}
	if t.Tools == nil {
		t.Tools = c.folder.everyTool()
	}
	c.setList("tools", slices.DeleteFunc(t.Tools, isServers))
	c.changed("tools", say.F("listed without MCP tools, to keep the ban on %s", denied[i]))
}

func isServers(tool string) bool {
	_, _, ok := splitMCP(tool)
	return ok
}

// noteLosses says what stays in the file but means nothing, or something else, here.
func (c *conversion) noteLosses(t Type) {
	if t.UnknownTools != nil {
		c.notes = append(c.notes, say.F("these names give no tool in Fanout: %s", strings.Join(t.UnknownTools, ", ")))
	}
	for _, key := range []string{"permission", "permissions"} {
		rules, _ := c.value(key).(map[string]any)
		var partly []string
		for _, name := range slices.Sorted(maps.Keys(rules)) {
			if _, scoped := rules[name].(map[string]any); scoped && len(c.folder.refused(rules[name])) > 0 && c.folder.isOwn(c.folder.translate(name)[0]) {
				partly = append(partly, name)
			}
		}
		if len(partly) > 0 {
			c.notes = append(c.notes, say.F("Fanout cannot deny a part of a tool, so it denies all of: %s", strings.Join(partly, ", ")))
		}
		if asks(c.value(key)) {
			c.notes = append(c.notes, say.F(`the thread's mode decides when to ask, in place of the file's "ask" rules`))
		}
	}
	var ignored []string
	for _, f := range c.fields {
		if name := fieldName(f.key); name != "" && !slices.Contains(fieldNames, name) && !slices.Contains(ignored, f.key) {
			ignored = append(ignored, f.key)
		}
	}
	if len(ignored) > 0 {
		c.notes = append(c.notes, say.F("these keys are kept, but Fanout does not read them: %s", strings.Join(ignored, ", ")))
	}
}

func asks(permission any) bool {
	rules, _ := permission.(map[string]any)
	return permission == "ask" || slices.ContainsFunc(slices.Collect(maps.Values(rules)), asks)
}
