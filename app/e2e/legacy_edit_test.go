package e2e

import (
	"testing"

	"fanout/app/internal/provider/mock"
)

func TestAFileInShiftJISIsEditedOnlyWhereItsEncodingIsCertain(t *testing.T) {
	// 表示 and 電源. Windows-1252 has a character for each of the first one's bytes.
	const before, after = "// \x95\\\x8e\xa6\nint a;\n", "// \x95\\\x8e\xa6\nint a; // \x93d\x8c\xb9\n"
	for name, c := range map[string]struct {
		language, flag, argument, added, holds, said string
	}{
		"on a Japanese system": {"ja_JP.UTF-8", "", "", "電源", after, "assumed to be Shift-JIS"},
		"with the flag":        {"en_US.UTF-8", "Shift-JIS", "", "電源", after, "read as Shift-JIS"},
		"on an English system": {"en_US.UTF-8", "", "", "10µF", before, "call again with encoding"},
		"on a model's word":    {"en_US.UTF-8", "", "windows-1252", "10µF", before, "nobody can approve"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.env = append(u.env, "LANG="+c.language)
			u.write("motor.c", before)
			edit := args{"path": "motor.c", "old": "int a;", "new": "int a; // " + c.added, "encoding": c.argument}
			u.connect(mock.Start(u, sequence(mock.Call{Name: "edit_file", Args: edit}, shellCall("cat motor.c"))))
			command := []string{"run", "--mode", "bypassPermissions", "Go"}
			if c.flag != "" {
				command = append(command, "--encoding", c.flag)
			}
			said := u.runs(command...)
			u.contains(said, c.said)
			if u.has("motor.c", c.holds); c.holds == after {
				u.contains(said, "// 表示\nint a; // 電源")
			}
		})
	}
}
