package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"fanout/helpers/text"

	"golang.org/x/text/encoding/unicode"
)

const (
	root  = "[root]\nid = 'r'\n"
	pair  = root + "[[subtask]]\nid = 'a'\n[[subtask]]\nid = 'b'\n"
	fence = "```"
)

// sub takes two lines, and one more for each key.
func sub(id string, keys ...string) string {
	return strings.Join(append([]string{"[[subtask]]", "id = '" + id + "'"}, keys...), "\n") + "\n"
}

func repeat(n int, part func(i int) string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(part(i))
	}
	return b.String()
}

// chain has the depth n, with the ids 2 to n below the root.
func chain(n int) string {
	return "[root]\nid = 1\n" + repeat(n-1, func(i int) string { return sub(fmt.Sprint(i+2), fmt.Sprint("parent = ", i+1)) })
}

var legacy = text.ForLanguage("ja")

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func mustParse(t *testing.T, text string) *Tree {
	t.Helper()
	tree, err := Parse("plan.toml", []byte(text), legacy)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

// outline marks depth with ">" and done with "*".
func outline(tree *Tree) string {
	var parts []string
	for _, task := range tree.Tasks {
		part := strings.Repeat(">", task.Depth-1) + task.ID
		if task.Done {
			part += "*"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

var shapes = []struct{ name, text, want string }{
	{"root alone", root, "r"},
	{"no parent means the root", pair, "r >a >b"},
	{"child before its parent", root + sub("x", "parent = 'b'") + sub("a", "parent = ''") + sub("b"), "r >a >b >>x"},
	{"root last", sub("a") + root, "r >a"},
	{"root as a list of one", "[[root]]\nid = 'r'\n" + sub("a"), "r >a"},
	{"nested", root + "[[root.subtasks]]\nid = 'a'\n[[root.subtasks.subtask]]\nid = 'x'\n[[packages]]\nid = 'p'\n[[root.subtasks]]\nid = 'b'\n", "r >a >>x >b"},
	{"nested under flat", root + sub("a") + "[[subtask.subtasks]]\nid = 'x'\n" + sub("y", "parent = 'x'"), "r >a >>x >>>y"},
	{"a written parent beats nesting", root + "[[root.subtasks]]\nid = 'a'\n[[root.subtasks]]\nid = 'x'\nparent = 'a'\n", "r >a >>x"},
	{"mixed spellings keep file order", root + sub("a") + "[[root.subtasks]]\nid = 'b'\n[[subtasks]]\nid = 'c'\n" + sub("d"), "r >a >b >c >d"},
	{"other names for subtasks", root + "[[Sub_Tasks]]\nID = 'a'\n[[task]]\nid = 'b'\n[[root.children]]\nid = 'c'\n", "r >a >b >c"},
	{"inline tasks", "root = {id = 'r', subtasks = [{id = 'a', subtask = {id = 'x'}}, {id = 'b'}]}", "r >a >>x >b"},
	{"numbers as written", "[root]\nid = 1\n[[subtask]]\nid = 1.1\nparent = '1'\n[[subtask]]\nid = 1.10\nparent = 1\ndependencies = [1.1]\n" + sub("x", "parent = 1.10"), "1 >1.1 >1.10 >>x"},
	{"unknown keys", "id = 7\nmade = 2026-05-01\ntasks = ['x']\n[metadata]\nid = 'm'\nparent = 'epic'\n" + root + "estimate = {hours = 2}\nverify = true\n", "r"},
	{"eight deep", chain(8), "1 >2 >>3 >>>4 >>>>5 >>>>>6 >>>>>>7 >>>>>>>8"},
	{"legacy encoding", root + sub("\x8a\xee"), "r >基"},
	{"UTF-8 mark", "\ufeff" + pair, "r >a >b"},
	{"UTF-16 little end", utf16(unicode.LittleEndian, root+sub("基板")), "r >基板"},
	{"UTF-16 big end", utf16(unicode.BigEndian, root+sub("電源")+sub("配線", "parent = '電源'")), "r >電源 >>配線"},
	{"bare carriage returns", strings.ReplaceAll(pair, "\n", "\r"), "r >a >b"},
	{"ticked box", root + sub("a", "checkbox = '[x]'") + sub("b", "checkbox = '[ ]'"), "r >a* >b"},
	{"fence", fence + "toml\n" + pair + fence, "r >a >b"},
	{"fence with no label or end", fence + "\n" + pair, "r >a >b"},
	{"tildes, mark and CRLF", "\ufeff" + strings.ReplaceAll("~~~ TOML\n"+pair+"~~~\n", "\n", "\r\n"), "r >a >b"},
	{"prose and other code", "# Plan\nHere's how:\n```sh\nmake\n```\n```toml\n" + pair + "```\nThat's all.\n```\nfanout up\n```\n", "r >a >b"},
	{"several fences", "```toml\n" + pair + "```\nLater:\n```toml\n" + sub("c") + fence, "r >a >b >c"},
	{"fence in a description", root + "description = '''\n```toml\n[root]\n```\n'''\n" + sub("a"), "r >a"},
	{"fence in a fenced description", "```toml\n" + root + "description = '''\n```\nmake\n```\n'''\n" + sub("a") + fence, "r >a"},
	{"checked leaves", root + sub("a", "checkbox = 'Checked'") + sub("b", "checkbox = true") + sub("c", "checkbox = 'in_progress'") + sub("d", "checkbox = false"), "r >a* >b* >c >d"},
	{"nearest checkbox counts", root + "checkbox = 'checked'\n" + sub("a") + sub("g", "checkbox = 'unchecked'") + sub("x", "parent = 'g'"), "r >a* >g >>x"},
	{"group follows its leaves", root + "checkbox = 'unchecked'\n" + sub("a", "checkbox = 'checked'"), "r* >a*"},
}

func TestEveryShapeLoads(t *testing.T) {
	for _, c := range shapes {
		t.Run(c.name, func(t *testing.T) { equal(t, outline(mustParse(t, c.text)), c.want) })
	}
}

func TestTaskKeepsWhatAWorkerNeeds(t *testing.T) {
	tree := mustParse(t, `
[[codebase_ref]]
path = "drivers"
files = ["spi.c", "spi.h"]
summary = "bus code"
[[codebase_ref]]
path = "gadget"
[[acceptance]]
cmd = "make all"
[root]
id = "r"
name = "温度計"
[[subtask]]
id = "a"
title = "Read the sensor"
description = "Poll it."
deliverable = ["a.c", "a.h"]
depends_on = "b"
codebase_ref = { path = "a.pdf", comment = "timing" }
[[subtask]]
id = "b"
deliverable = "b.c"
codebase_ref = "b.pdf"
`)
	equal(t, tree.Depth, 2)
	equal(t, tree.Tasks, []Task{
		{ID: "r", Name: "温度計", Depth: 1, Checks: []Check{{Command: "make all"}}, Refs: []string{"drivers (spi.c, spi.h): bus code", "gadget"}},
		{ID: "a", Parent: "r", Name: "Read the sensor", Description: "Poll it.", Deliverable: "a.c, a.h", Depth: 2, Dependencies: []string{"b"}, Refs: []string{"a.pdf: timing"}},
		{ID: "b", Parent: "r", Name: "b", Deliverable: "b.c", Depth: 2, Refs: []string{"b.pdf"}},
	})
}

func TestOnlyNamedCommandsAreRun(t *testing.T) {
	for _, c := range []struct {
		name, keys string
		want       []Check
	}{
		{"each spelling", "acceptance = [{description = 'd', verification = '1'}, {description = 'e', verify = '2'}, {desc = 'f', cmd = '3'}, 'make']", []Check{{"d", "1"}, {"e", "2"}, {"f", "3"}, {"make", ""}}},
		{"one string", "acceptance = 'It boots'", []Check{{"It boots", ""}}},
		{"headers", "[[subtask.acceptance]]\ndesc = 'd'\ncmd = '1'\n[[subtask.acceptance]]\ndesc = 'e'", []Check{{"d", "1"}, {"e", ""}}},
		{"several commands", "acceptance = {desc = 'd', verify = ['1', '2'], cmd = '3'}", []Check{{"d", "1"}, {"", "2"}, {"", "3"}}},
		{"unknown key is read", "acceptance = {desc = 'd', test = 'make', weight = 2}", []Check{{"d\ntest: make", ""}}},
		{"command on the task", "verification = 'make'", []Check{{"", "make"}}},
		{"CRLF in a command", "acceptance = {cmd = '''\r\ncd fw\r\nmake\r\n'''}", []Check{{"", "cd fw\nmake"}}},
		{"blanks", "acceptance = ['', {}]", nil},
	} {
		t.Run(c.name, func(t *testing.T) { equal(t, mustParse(t, root+sub("a", c.keys)).Task("a").Checks, c.want) })
	}
}

var refusals = []struct{ name, text, want string }{
	{"empty", "", "has no root"},
	{"no root", sub("a"), "has no root"},
	{"two roots", "[[root]]\nid = 1\n[[root]]\nid = 2", "line 3: this is a second root"},
	{"root twice", root + root, `line 3: "root" is already defined on line 1`},
	{"forgotten header", pair + "id = 'c'", `line 7: "id" is already defined on line 6`},
	{"list reopened", root + "subtasks = []\n[[root.subtasks]]", `line 4: "subtasks" is already defined on line 3`},
	{"syntax", root + "name = blink\n", "line 3: this is not valid TOML"},
	{"bare id with two dots", root + "[[subtask]]\nid = 1.1.1\n", "line 4: this is not valid TOML"},
	{"syntax in a fence", "Plan:\n```sh\nls\n```\n```toml\n" + root + "name = 'open\n```\n", "line 8: this is not valid TOML"},
	{"syntax after a quoted fence", root + "description = '''\n```toml\n```\n'''\noops\n", "line 7: this is not valid TOML"},
	{"task after the fence", "```toml\n" + root + "```\n" + sub("a"), `line 5: "[[subtask]]" is outside the code fence`},
	{"other encoding", root + "name = '\x8a'", "not UTF-8, and line 3 is not Shift-JIS"},
	{"UTF-16 with no mark", "[\x00r\x00", "line 1: this is not UTF-8"},
	{"duplicate id", pair + "[[root.subtasks]]\nid = 'a'", `line 7: duplicate id "a", also used on line 3`},
	{"number repeats a string", root + sub("1") + "[[subtask]]\nid = 1", `duplicate id "1"`},
	{"missing id", root + "[[subtask]]\nname = 'x'", `line 3: this "subtask" table has no id`},
	{"blank root id", "[root]\nid = ' '", `line 1: this "root" table has no id`},
	{"control character", "[root]\nid = \"a\\u001bb\"", `line 2: the id "a\x1bb" has a control character`},
	{"long id", root + sub(strings.Repeat("長", 201)), "has 201 characters; the limit is 200"},
	{"unknown parent", root + sub("a", "parent = 'z'"), `line 3: task "a" has the unknown parent "z"`},
	{"root with an unknown parent", root + "parent = 'z'", `unknown parent "z"`},
	{"root under its child", root + "parent = 'a'\n" + sub("a"), `parent "a" makes a cycle`},
	{"own parent", root + sub("a", "parent = 'a'"), `parent cycle, "a" -> "a"`},
	{"parent cycle", root + sub("x", "parent = 'a'") + sub("a", "parent = 'b'") + sub("b", "parent = 'a'"), `line 6: task "a" is in a parent cycle, "a" -> "b" -> "a"`},
	{"unknown dependency", root + sub("a", "dependencies = ['z']"), `line 3: task "a" has the unknown dependency "z"`},
	{"own dependency", root + sub("a", "dependencies = 'a'"), `task "a" depends on itself`},
	{"dependency on an ancestor", root + sub("a", "dependencies = 'r'"), `task "a" depends on "r", which contains it`},
	{"dependency cycle", root + sub("a", "dependencies = 'b'") + sub("b", "dependencies = 'a'"), `dependency cycle, "a" -> "b" -> "a"`},
	{"cycle through a group's leaf", root + sub("g") + sub("x", "parent = 'g'", "dependencies = 'b'") + sub("b", "dependencies = 'g'"), `dependency cycle, "g" -> "x" -> "b" -> "g"`},
	{"cycle through an inherited dependency", root + sub("g", "dependencies = 'b'") + sub("x", "parent = 'g'") + sub("b", "dependencies = 'x'"), `dependency cycle, "g" -> "b" -> "x" -> "g"`},
	{"nine deep", chain(9), `task "9" is at depth 9; the limit is 8`},
	{"root as text", "root = 'r'", `line 1: "root" has the wrong type`},
	{"subtasks as text", root + "subtasks = ['a']", `line 3: "subtasks" of task "r" has the wrong type`},
	{"id as a flag", "[root]\nid = true", `line 2: "id" has the wrong type`},
	{"two parents", root + sub("a", "parent = ['r', 'b']"), `"parent" of task "a" has the wrong type`},
	{"name as a table", root + "name = {en = 'x'}", `"name" of task "r" has the wrong type`},
	{"unknown checkbox", root + "checkbox = 'chekced'", `line 3: task "r" has the checkbox "chekced"`},
	{"pasted space", root + "name =\u00a0'x'", "line 3: this is not valid TOML at U+00A0"},
	{"checkbox as a number", root + "checkbox = 1", `"checkbox" of task "r" has the wrong type`},
	{"dependency as a table", root + "dependencies = [\n{id = 'a'}]", `line 4: "dependencies" of task "r" has the wrong type`},
	{"acceptance as a number", root + "acceptance = [1]", `"acceptance" of task "r" has the wrong type`},
	{"command as a flag", root + "acceptance = {cmd = true}", `"cmd" of task "r" has the wrong type`},
	{"checks under an unknown key", root + "[root.acceptance.build]\ncmd = 'make'", `under the unknown key "build"`},
	{"reference with no path", root + "[[codebase_ref]]\ncomment = 'x'", `line 3: a codebase_ref of task "r" has no path`},
	{"misspelt subtask", root + "[[subtaks]]\nid = 'a'\nparent = 'r'", `line 3: "a" under "subtaks" looks like a task`},
}

func refused(t *testing.T, text, want string) {
	t.Helper()
	_, err := Parse("plan.toml", []byte(text), legacy)
	if err == nil || !strings.HasPrefix(err.Error(), "plan.toml: ") || !strings.Contains(err.Error(), want) || len(err.Error()) > 500 {
		t.Errorf("got %.600v\nwant a short error with %s", err, want)
	}
}

func TestBadTreesAreRefusedByIDAndLine(t *testing.T) {
	for _, c := range refusals {
		t.Run(c.name, func(t *testing.T) { refused(t, c.text, c.want) })
	}
}

func TestHugeInputsAreRefusedBriefly(t *testing.T) {
	ring := func(key string) string {
		return root + repeat(1999, func(i int) string { return sub(fmt.Sprint(i), fmt.Sprint(key, " = ", (i+1)%1999)) })
	}
	for _, c := range []struct{ name, text, want string }{
		{"bytes", root + strings.Repeat("\n", maxBytes), "limit of 1 MB"},
		{"tasks", root + repeat(2000, func(i int) string { return sub(fmt.Sprint(i)) }), `task "1999" is past the limit of 2,000 tasks`},
		{"long chain", chain(2000), "at depth 9"},
		{"parent ring", ring("parent"), "1987 more"},
		{"dependency ring", ring("dependencies"), "1987 more"},
		{"brackets", root + "x = " + strings.Repeat("[", 900_000), "line 3"},
		{"nested tasks", root + strings.Repeat("subtask = {id = 1, ", 3000) + "x = 1" + strings.Repeat("}", 3000), "nested too deeply"},
		{"dotted key", root + strings.Repeat("a.", 400_000) + "a = 1", "nested too deeply"},
		{"keys", repeat(90_000, func(i int) string { return fmt.Sprintf("k%d=1\n", i) }), "has no root"},
		{"fences", strings.Repeat("```\n", 200_000), "line 1"},
	} {
		t.Run(c.name, func(t *testing.T) { refused(t, c.text, c.want) })
	}
}

func TestReadTakesOnlyFilesWithinTheLimit(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "plan.toml")
	if _, err := Read(path, legacy); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), path) {
		t.Errorf("missing file: %v", err)
	}
	if _, err := Read(dir, legacy); err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Errorf("folder: %v", err)
	}
	read := func(size int) (*Tree, error) {
		if err := os.WriteFile(path, []byte(strings.Repeat(" ", size-len(pair))+pair), 0o600); err != nil {
			t.Fatal(err)
		}
		return Read(path, legacy)
	}
	if _, err := read(maxBytes + 1); err == nil || !strings.Contains(err.Error(), "1 MB") {
		t.Errorf("large file: %v", err)
	}
	tree, err := read(maxBytes)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, outline(tree), "r >a >b")
}
