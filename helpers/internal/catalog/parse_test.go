package catalog

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

const clean = `---
name: motor
label: Motor check
description: Checks 10 µF parts at 85 °C.
model: local/small
effort: high
mode: fork
tools: read_file, grep
---
First.

---

Second.
`

func TestFilesAsPeopleSaveThemLoadLikeCleanOnes(t *testing.T) {
	swap := func(from, to string) string {
		if !strings.Contains(clean, from) {
			t.Fatalf("no %q to replace", from)
		}
		return strings.ReplaceAll(clean, from, to)
	}
	encode := func(to encoding.Encoding) string {
		text, err := to.NewEncoder().String(swap("\n", "\r\n"))
		must(t, err)
		return text
	}
	want := Type{
		Name: "motor", Label: say.Plain("Motor check"), Description: say.Plain("Checks 10 µF parts at 85 °C."), Model: "local/small", Effort: "high",
		Mode: Fork, Source: "Saved.MD", Tools: []string{readFile, grep}, Instructions: "First.\n\n---\n\nSecond.",
	}
	for name, content := range map[string]string{
		"clean":                  clean,
		"byte-order mark":        "\uFEFF" + clean,
		"UTF-16 LE":              encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16 BE":              encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"Windows-1252":           encode(charmap.Windows1252),
		"CRLF":                   swap("\n", "\r\n"),
		"CR":                     swap("\n", "\r"),
		"blank lines on top":     "\n \n\t\n" + clean,
		"space after fences":     swap("---\nname", "---  \nname"),
		"capitals":               swap("effort: high\nmode: fork", "Effort: High\nMODE: Fork"),
		"no space after a colon": swap("tools: ", "tools:"),
		"comments":               swap("model: local/small", "# Which model\nmodel: local/small # cheap"),
		"model as a list":        swap("local/small", "[local/small, local/large]"),
		"model as a block list":  swap(" local/small", "\n- local/small\n- local/large"),
		"unknown keys":           swap("mode:", "color: red\nhooks:\n  name: other\nhint: Say: this\nargs: [a] [b]\nmode:"),
	} {
		t.Run(name, func(t *testing.T) {
			if got := loadOne(t, "Saved.MD", content); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAnAssumedEncodingIsNamed(t *testing.T) {
	types := in(t.TempDir())
	types.Encoding = func() text.Encoding { return text.ForLanguage("ja") }
	content := file("label: \x93\x64\x8c\xb9")
	write(t, filepath.Join(types.dir(), "motor.md"), content)
	if got, _ := types.Load().Find("motor"); got.Label.String() != "電源" || !strings.Contains(got.Note.String(), "read as Shift-JIS") {
		t.Errorf("got %+v", got)
	}
	imported := types.Import("fan.md", []byte(content), ImportOptions{})
	if !strings.Contains(fmt.Sprint(imported.Notes), "read as Shift-JIS") || !strings.Contains(held(t, types.Project, "fan.md"), "label: 電源") {
		t.Errorf("got %+v", imported)
	}
}

func TestMissingFieldsGetTheirDefaults(t *testing.T) {
	for _, name := range []string{"motor.md", "motor.MD", "motor.agent.md"} {
		want := Type{Name: "motor", Label: say.Plain("motor"), Description: say.Plain("Checks motors."), Mode: Isolated, Source: name}
		if got := loadOne(t, name, "---\ndescription: Checks motors.\nname:\nmodel: []\ntools:\n---"); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestDescriptionIsReadAsItsAuthorMeantIt(t *testing.T) {
	for written, want := range map[string]string{
		`Use when: a rail sags`:           `Use when: a rail sags`,
		`Checks pin #1 and #2`:            `Checks pin #1 and #2`,
		`#1 choice for C:\plans`:          `#1 choice for C:\plans`,
		`"Quoted: yes" # a comment`:       `Quoted: yes`,
		`"Smart" parts only`:              `"Smart" parts only`,
		`'Checks the rack's rails'`:       `Checks the rack's rails`,
		`[Draft] Checks rails`:            `[Draft] Checks rails`,
		"`make` runner, *fast*":           "`make` runner, *fast*",
		`> 5 V rails only`:                `> 5 V rails only`,
		"One\n  two: three\n\n  four #5":  "One two: three\nfour #5",
		"\n  Use when: late\n  at night":  "Use when: late at night",
		"One\nwrapped by an editor":       "One wrapped by an editor",
		"One\n# a comment":                "One",
		"\"One\n  two\"":                  "One two",
		">-\n  One: 1\n  two #2":          "One: 1 two #2",
		"|\n  One\n  ---\n  model: words": "One\n---\nmodel: words",
	} {
		t.Run(written, func(t *testing.T) {
			got := loadOne(t, "motor.md", "---\ndescription: "+written+"\neffort: low\n---\nBody")
			if got.Description.String() != want || got.Effort != "low" || got.Instructions != "Body" {
				t.Errorf("got %+v, want %q", got, want)
			}
		})
	}
}

func TestLimitsCountCodePointsAfterTrimming(t *testing.T) {
	for _, limit := range []struct {
		reason string
		most   int
		file   func(n int) string
	}{
		{"name", 40, func(n int) string { return file("name: " + strings.Repeat("a", n)) }},
		{"label-long", 60, func(n int) string { return file(`label: " ` + strings.Repeat("🔌", n) + ` "`) }},
		{"description-long", 600, func(n int) string { return "---\ndescription: |\n  " + strings.Repeat("電", n) + "\n---\n" }},
		{"body-long", 16000, func(n int) string {
			return "---\ndescription: x\n---\n\nµ\r\n" + strings.Repeat("µ", n-2) + "\n\n"
		}},
		{"file-large", 32768, func(n int) string { return file() + strings.Repeat("\n", n-len(file())) }},
	} {
		t.Run(limit.reason, func(t *testing.T) {
			loadOne(t, "motor.md", limit.file(limit.most))
			if got := verdicts(loadFiles(t, map[string]string{"motor.md": limit.file(limit.most + 1)})); got != "motor.md:"+limit.reason {
				t.Errorf("one past the limit gave %q", got)
			}
		})
	}
}

func TestSkippedFileSaysCauseAndFixWhileOthersLoad(t *testing.T) {
	for name, test := range map[string]struct{ content, reason, says string }{
		"empty":              {"", "frontmatter", "begin it with a --- line"},
		"plain":              {"# Notes\n", "frontmatter", "does not start with front matter"},
		"binary":             {"\x89PNG\x00\xff\xfe", "frontmatter", "does not start with front matter"},
		"unmarked-utf-16":    {strings.Join(strings.Split(file(), ""), "\x00") + "\x00", "frontmatter", "UTF-16 without a byte-order mark; save it as UTF-8"},
		"false-mark":         {"\uFEFF" + file("label: \xb5"), "frontmatter", "line 3 is not UTF-8"},
		"unclosed":           {"---\ndescription: x\nBody", "frontmatter", "never ends"},
		"open-bracket":       {"---\ndescription: [x\n---\n", "frontmatter", "close every quote and bracket"},
		"open-quote":         {"---\ndescription: \"x\n---\n", "frontmatter", "close every quote and bracket"},
		"open-tools":         {file("tools: [Read, Grep"), "frontmatter", "not valid YAML"},
		"indented-tools":     {file("  tools: Read"), "frontmatter", "line 3"},
		"no-fields":          {"---\njust words\n---\n", "frontmatter", "no fields"},
		"twice":              {"\n\n" + file("tools: Read", "Tools: Bash"), "frontmatter", "line 6: Tools is given twice"},
		"list":               {file("name: [a, b]"), "frontmatter", "name must be text"},
		"tools-number":       {file("tools: 3"), "frontmatter", "tools: read_file, grep"},
		"disallowed-map":     {file("disallowedTools: {Bash: true}"), "frontmatter", "not a list of names"},
		"Motor Check":        {file(), "name", `write "name: motor-check"`},
		"underscore":         {file("name: motor_check"), "name", `write "name: motor-check"`},
		"no-description":     {"---\n---\nBody", "description-missing", `add a "description:" line`},
		"blank-description":  {"---\ndescription: \" \"\n---\n", "description-missing", `add a "description:" line`},
		"longer-description": {"---\ndescription: " + strings.Repeat("x", 712) + "\n---\n", "description-long", "712 characters; the limit is 600"},
		"effort":             {file("effort: extreme"), "effort", "low, medium, high, xhigh or max"},
		"mode":               {file("mode: subagent"), "mode", "use isolated or fork"},
	} {
		t.Run(name, func(t *testing.T) {
			set := loadFiles(t, map[string]string{name + ".md": test.content, "zz.md": file()})
			if verdicts(set) != name+".md:"+test.reason || !strings.Contains(set.Skipped[0].Message.String(), test.says) || len(set.Types) != 5 {
				t.Errorf("%d types; skipped %+v", len(set.Types), set.Skipped)
			}
		})
	}
}

func FuzzParseGivesAValidTypeOrAReason(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte(file("tools: &a {read: true, b: *a}", "permission: {'*': deny}")))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, problem := in("").parseFile("motor.md", data)
		if problem == nil && (got.Name == "" || got.Description.IsZero()) || problem != nil && problem.Message.IsZero() {
			t.Errorf("got %+v, %+v", got, problem)
		}
	})
}
