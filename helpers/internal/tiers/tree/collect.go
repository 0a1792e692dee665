package tree

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"fanout/helpers/say"
)

// entry is a task as the file gives it, before it has a place in the tree.
type entry struct {
	Task
	table    *value
	checkbox *bool
	children []*entry
}

// collector keeps the first error, so that reading a task is a plain list of its keys.
type collector struct {
	entries []*entry
	err     error
}

// collect returns the root and then the other tasks in file order.
func collect(doc *value) ([]*entry, error) {
	roots := doc.all("root")
	if len(roots) == 0 {
		return nil, say.Errorf("the task tree has no root; add a [root] table with an id and a name")
	}
	if len(roots) > 1 {
		return nil, errorAt(roots[1].line, say.F("this is a second root; keep one [root] and make the others [[subtask]]"))
	}
	var c collector
	c.task(roots[0], "")
	if c.err != nil {
		return nil, c.err
	}
	for _, v := range doc.items {
		if v.name() != "root" {
			c.attach(c.entries[0], v)
		}
	}
	slices.SortStableFunc(c.entries[1:], func(a, b *entry) int { return a.table.offset - b.table.offset })
	return c.entries, c.err
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// name folds a key, so that Subtasks or sub_tasks is not passed over as unknown.
func (v *value) name() string { return separators.Replace(strings.ToLower(v.key)) }

// all returns what a table holds under any of the names, with lists spread out.
func (v *value) all(names ...string) []*value {
	var found []*value
	for _, item := range v.items {
		if slices.Contains(names, item.name()) {
			found = append(found, item.list()...)
		}
	}
	return found
}

func (c *collector) fail(line int, problem say.Text) {
	if c.err == nil {
		c.err = errorAt(line, problem)
	}
}

func (c *collector) wrongType(e *entry, v *value, want say.Text) {
	if e.ID == "" {
		c.fail(v.line, say.F("%.80q has the wrong type of value; write %s", v.key, want))
	}
	c.fail(v.line, say.F("%.80q of task %q has the wrong type of value; write %s", v.key, e.ID, want))
}

func (c *collector) task(table *value, parent string) {
	e := &entry{table: table}
	if table.kind != unstable.Table {
		c.wrongType(&entry{Task: Task{ID: parent}}, table, say.F("a table with an id and a name"))
		return
	}
	if e.ID = c.oneID(e, "id"); e.ID == "" {
		c.fail(table.line, say.F(`this %.80q table has no id; add one, such as id = "1.1"`, table.key))
	}
	if len(c.entries) == maxTasks {
		c.fail(table.line, say.F("task %q is past the limit of 2,000 tasks; split the tree into several", e.ID))
	}
	if c.err != nil {
		return
	}
	c.entries = append(c.entries, e)
	e.Parent = cmp.Or(c.oneID(e, "parent", "parentid"), parent)
	e.Name = strings.Join(c.texts(e, table.all("name")), " ")
	for _, v := range table.items {
		switch v.name() {
		case "title":
			if v.kind == unstable.String {
				e.Name = cmp.Or(e.Name, strings.TrimSpace(v.text))
			}
		case "checkbox":
			c.checkbox(e, v)
		default:
			c.attach(e, v)
		}
	}
	e.Name = cmp.Or(e.Name, e.ID)
	e.Description = strings.Join(c.texts(e, table.all("description", "desc")), "\n")
	e.Deliverable = strings.Join(c.texts(e, table.all("deliverable", "deliverables")), ", ")
	for _, v := range table.all("dependencies", "dependency", "dependson", "depends", "deps") {
		if id := c.id(e, v); id != "" {
			e.Dependencies = append(e.Dependencies, id)
		}
	}
}

// checkbox refuses a word it does not know, since a guess would skip work or redo it.
func (c *collector) checkbox(e *entry, v *value) {
	if v.kind != unstable.String && v.kind != unstable.Bool {
		c.wrongType(e, v, say.F(`"checked" or "unchecked"`))
	}
	switch separators.Replace(strings.ToLower(strings.Trim(v.text, "[] \t"))) {
	case "checked", "true", "done", "completed", "x":
		e.checkbox = new(true)
	case "unchecked", "false", "todo", "pending", "partial", "inprogress", "":
		e.checkbox = new(false)
	default:
		c.fail(v.line, say.F(`task %q has the checkbox %.80q; write "checked" or "unchecked"`, e.ID, v.text))
	}
}

// attach reads the keys that may stand in a task or, for the root, at the top of the file.
func (c *collector) attach(e *entry, v *value) {
	name := v.name()
	for _, item := range v.list() {
		switch {
		case name == "subtask" || name == "subtasks":
			c.task(item, e.ID)
		case (name == "task" || name == "tasks" || name == "children") && item.kind == unstable.Table && v.kind == unstable.Array:
			c.task(item, e.ID)
		case name == "acceptance" || name == "acceptancecriteria":
			c.acceptance(e, item)
		case name == "verification" || name == "verify":
			c.verification(e, item)
		case name == "codebaseref" || name == "codebaserefs":
			c.ref(e, item)
		default:
			c.unknown(item, v.kind == unstable.Array)
		}
		if c.err != nil {
			return
		}
	}
}

// unknown lets any key through, unless it holds a task that would then never be done.
func (c *collector) unknown(v *value, inList bool) {
	if v.byKey["id"] != nil && (len(v.all("checkbox", "acceptance", "subtask", "subtasks")) > 0 || inList && v.byKey["parent"] != nil) {
		c.fail(v.line, say.F("%.80q under %.80q looks like a task, but tasks are not read from there; write it as a [[subtask]]", v.byKey["id"].text, v.key))
	}
	for _, item := range v.items {
		c.unknown(item, v.kind == unstable.Array)
	}
}

func (c *collector) oneID(e *entry, names ...string) string {
	found := e.table.all(names...)
	if len(found) == 0 {
		return ""
	}
	if len(found) > 1 {
		c.wrongType(e, found[1], say.F("a single id"))
	}
	return c.id(e, found[0])
}

func (c *collector) id(e *entry, v *value) string {
	id := c.text(e, v)
	// Ids are printed one line to a key, on terminals too.
	hidden := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) }
	if strings.ContainsFunc(v.text, hidden) {
		c.fail(v.line, say.F("the id %.80q has a control character; remove it", v.text))
	}
	if n := utf8.RuneCountInString(id); n > maxIDRunes {
		c.fail(v.line, say.F("the id that starts %.40q has %d characters; the limit is %d, so shorten it", id, n, maxIDRunes))
	}
	return id
}

func (c *collector) text(e *entry, v *value) string {
	if v.kind != unstable.String && v.kind != unstable.Integer && v.kind != unstable.Float {
		c.wrongType(e, v, say.F("text in quotes"))
	}
	return strings.TrimSpace(v.text)
}

// texts leaves out the blank ones.
func (c *collector) texts(e *entry, values []*value) []string {
	var texts []string
	for _, v := range values {
		if text := c.text(e, v); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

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

func (c *collector) ref(e *entry, v *value) {
	if v.kind != unstable.Table {
		e.Refs = append(e.Refs, c.texts(e, v.list())...)
		return
	}
	ref := strings.Join(c.texts(e, v.all("path")), ", ")
	if files := strings.Join(c.texts(e, v.all("files")), ", "); ref == "" {
		ref = files
	} else if files != "" {
		ref += " (" + files + ")"
	}
	if ref == "" {
		c.fail(v.line, say.F(`a codebase_ref of task %q has no path; add one, such as path = "src"`, e.ID))
	}
	if notes := c.texts(e, v.all("description", "desc", "comment", "summary")); len(notes) > 0 {
		ref += ": " + strings.Join(notes, " ")
	}
	e.Refs = append(e.Refs, ref)
}
