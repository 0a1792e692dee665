package tree

import (
	"slices"
	"strings"

	"fanout/helpers/say"

	"github.com/pelletier/go-toml/v2/unstable"
)

var (
	descriptionKeys = []string{"description", "desc"}
	commandKeys     = []string{"verification", "verify", "cmd", "command"}
)

func (c *collector) acceptance(e *entry, v *value) {
	switch v.kind {
	case unstable.String:
		e.addCheck(v.text, "")
	case unstable.Table:
		c.checkTable(e, v)
	default:
		c.wrongType(e, v, say.F(`text in quotes, or { description = "...", verification = "command" }`))
	}
}

// verification reads a command that stands in the task itself, with no acceptance around it.
func (c *collector) verification(e *entry, v *value) {
	switch v.kind {
	case unstable.String:
		e.addCheck("", v.text)
	case unstable.Table:
		c.checkTable(e, v)
	}
}

func (c *collector) checkTable(e *entry, table *value) {
	description := strings.Join(c.texts(e, table.all(descriptionKeys...)), "\n")
	commands := table.all(commandKeys...)
	for _, v := range commands {
		if v.kind != unstable.String {
			c.wrongType(e, v, say.F("a command in quotes"))
		}
		e.addCheck(description, v.text)
		description = ""
	}
	if len(commands) > 0 {
		return
	}
	// An unknown key may hold the command. Running it would be a guess, so it is kept for the Worker to read.
	parts := []string{description}
	for _, v := range table.items {
		if slices.Contains(descriptionKeys, v.name()) {
			continue
		}
		var texts []string
		for _, item := range v.list() {
			if item.kind == unstable.String {
				texts = append(texts, item.text)
			} else if len(item.items) > 0 {
				c.fail(item.line, say.F(`the acceptance of task %q has entries under the unknown key %.80q; write each as { description = "...", verification = "command" }`, e.ID, v.key))
			}
		}
		if len(texts) > 0 {
			parts = append(parts, v.key+": "+strings.Join(texts, "; "))
		}
	}
	e.addCheck(strings.Join(parts, "\n"), "")
}

func (e *entry) addCheck(description, command string) {
	if check := (Check{strings.TrimSpace(description), strings.TrimSpace(command)}); check != (Check{}) {
		e.Checks = append(e.Checks, check)
	}
}
