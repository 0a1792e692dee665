package e2e

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"fanout/app/internal/provider/mock"
	"fanout/helpers/tool"
)

func shellCall(command string) mock.Call {
	return mock.Call{Name: "shell", Args: args{"command": command}}
}

func writeCall(path, content string) mock.Call {
	return mock.Call{Name: "write_file", Args: args{"path": path, "content": content}}
}

// hasAgentDo runs a thread that makes these calls, and returns its id.
func (u *user) hasAgentDo(calls ...mock.Call) string {
	u.connect(mock.Start(u, sequence(calls...)))
	u.runs("run", "--mode", "bypassPermissions", "Go")
	return u.threads()[0].ID
}

func (u *user) has(path, want string) {
	u.Helper()
	if got := u.read(path); got != want {
		u.Fatalf("%s holds %q, want %q", path, got, want)
	}
}

// stored lists the files with a text in them that Fanout has beside its logs.
func (u *user) stored(text string) (paths []string) {
	u.must(filepath.WalkDir(filepath.Join(u.home(), "fanout"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(path, "contents") {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
				paths = append(paths, path)
			}
		}
		return err
	}))
	return paths
}

// paused starts a thread whose last command runs first, and then waits for a file called go in the home folder.
func (u *user) paused(first string, before ...mock.Call) *process {
	u.connect(mock.Start(u, sequence(append(before, shellCall(first+"; echo yes > ~/ready; until [ -e ~/go ]; do sleep 0.05; done"))...)))
	p := u.starts("run", "--mode", "bypassPermissions", "Go")
	u.until("yes", func() string {
		ready, _ := os.ReadFile(filepath.Join(u.home(), "ready"))
		return string(ready)
	})
	return p
}

func TestWhatTheUserSavesDuringACommandSurvivesUndo(t *testing.T) {
	u := newUser(t)
	u.write("notes.c", "old")
	run := u.paused("cat notes.c", writeCall("own", "x"))
	u.write("notes.c", "my notes")
	u.write("new.kicad_sch", "my schematic")
	u.must(os.WriteFile(filepath.Join(u.home(), "go"), nil, 0o600))
	u.ends(run, 0, 0)
	main := u.threads()[0].ID
	_, refusal := u.exits(1, "undo", main)
	u.contains(refusal, "notes.c", "new.kicad_sch", "--uncertain keep")
	u.lacks(u.runs("undo", main, "--uncertain", "keep"), "Undone")
	u.has("own", "")
	u.has("notes.c", "my notes")
	u.contains(u.runs("changes", main), "notes.c", "--rest")

	_, saved, _ := strings.Cut(u.runs("undo", main, "--uncertain", "revert", "--skip", "notes.c"), "saved in ")
	u.has("new.kicad_sch", "")
	u.has("notes.c", "my notes")
	if copied, err := os.ReadFile(filepath.Join(strings.TrimSpace(saved), "new.kicad_sch")); string(copied) != "my schematic" {
		t.Fatalf("the saved copy is %q (%v)", copied, err)
	}
	u.contains(u.runs("undo", main), "Restored")
	u.has("own", "x")
	u.has("new.kicad_sch", "my schematic")
	// A redo makes nothing more certain than it was.
	_, refusal = u.exits(1, "undo", main)
	u.contains(refusal, "new.kicad_sch")
}

func TestUndoNeverRemovesAFileThatWasMovedInFromAnIgnoredFolder(t *testing.T) {
	u := newUser(t)
	u.write(".gitignore", "captures/\n")
	for _, name := range []string{"captures/cal.csv", "captures/raw.csv"} {
		u.write(name, "only "+name)
		u.must(os.Chtimes(filepath.Join(u.project, name), time.Time{}, time.Now().Add(-time.Hour)))
	}
	main := u.hasAgentDo(shellCall("mv captures/cal.csv cal.csv"), shellCall("mv captures/r*.csv ."), shellCall("echo 1 > ~/a; touch -t 202001010000 ~/a; cp -p ~/a copy"))
	_, refusal := u.exits(1, "undo", main, "--uncertain", "revert")
	u.contains(refusal, "raw.csv", "only copy")
	u.exits(1, "undo", main, "--uncertain", "revert", "--skip-conflicts")
	u.has("captures/cal.csv", "only captures/cal.csv")
	u.has("cal.csv", "")
	u.has("raw.csv", "only captures/raw.csv")
	u.has("copy", "")
}

func TestCommandThatACrashCutShortCanBeUndone(t *testing.T) {
	u := newUser(t)
	u.write("main.c", "uncommitted")
	u.ends(u.paused("echo broken > main.c"), syscall.SIGKILL, -1)
	main := u.threads()[0].ID
	u.contains(u.runs("changes", main), "main.c")
	u.runs("undo", main, "--uncertain", "revert")
	u.has("main.c", "uncommitted")
}

func TestUndoOfAnIncompleteRecordSaysSoAndFails(t *testing.T) {
	u := newUser(t)
	u.write("main.c", "sound")
	u.ends(u.paused("echo broken > main.c", writeCall("own", "x")), syscall.SIGKILL, -1)
	for _, index := range u.stored("main.c") {
		u.must(os.Truncate(index, 10))
	}
	told, warning := u.exits(1, "undo", u.threads()[0].ID)
	u.contains(warning, "the record is incomplete")
	u.lacks(told, "Undone")
	u.has("own", "")
}

func TestUndoReachesDeepIntoALargeWorkspace(t *testing.T) {
	u := newUser(t)
	u.write("lib/0/0", "")
	for i := 1; i < 105_000; i++ {
		dir := filepath.Join(u.project, "lib", fmt.Sprint(i/1000))
		if i%1000 == 0 {
			u.write(fmt.Sprintf("lib/%d/0", i/1000), "")
		} else {
			u.must(os.Link(filepath.Join(dir, "0"), filepath.Join(dir, fmt.Sprint(i%1000))))
		}
	}
	u.write("lib/99/deep/pins.h", "sound")
	main := u.hasAgentDo(writeCall("own", "x"), shellCall("echo broken > lib/99/deep/pins.h"))
	u.contains(u.runs("undo", main), "Undone")
	u.has("lib/99/deep/pins.h", "sound")
}

func TestRebuiltAndHugeFilesDoNotHoldSourceHostage(t *testing.T) {
	u := newUser(t)
	u.write("main.c", "old")
	main := u.hasAgentDo(
		mock.Call{Name: "edit_file", Args: args{"path": "main.c", "old": "old", "new": "new"}},
		shellCall("date > main.o; date > main.map; truncate -s 65M disk.img"),
	)
	u.write("main.o", "rebuilt")
	_, refusal := u.exits(1, "undo", main, "--uncertain", "revert")
	u.contains(refusal, "main.o", "disk.img", "--skip-conflicts")
	told := u.runs("undo", main, "--uncertain", "revert", "--skip-conflicts")
	u.contains(told, "Left as they are", "main.o", "disk.img")
	u.lacks(told, "Undone")
	u.has("main.c", "old")
	u.has("main.map", "")
	u.has("main.o", "rebuilt")
}

func TestRedoAfterAKilledUndoRestoresEveryFile(t *testing.T) {
	u := newUser(t)
	const count = 400
	for i := range count {
		u.write(fmt.Sprintf("%03d.c", i), fmt.Sprintln("old", i))
	}
	main := u.hasAgentDo(shellCall("sed -i s/old/new/ *.c"))
	undo := u.starts("undo", main, "--uncertain", "revert")
	for u.Context().Err() == nil && u.read("020.c") != "old 20\n" && undo.stderr.String() == "" {
	}
	u.ends(undo, syscall.SIGKILL, -2)
	if !strings.Contains(u.runs("changes", main, "--json"), `"undone":true`) {
		u.contains(u.runs("undo", main, "--uncertain", "revert"), "Undone")
	}
	u.has("399.c", "old 399\n")
	u.contains(u.runs("undo", main), "Restored")
	for i := range count {
		u.has(fmt.Sprintf("%03d.c", i), fmt.Sprintln("new", i))
	}
	if entries, _ := os.ReadDir(u.project); len(entries) != count {
		t.Errorf("the project has %d files", len(entries))
	}
}

func TestKeysAreNotStoredAndADeletedThreadLeavesNoContents(t *testing.T) {
	u := newUser(t)
	u.write(".ssh/id_ed25519", "the key")
	main := u.hasAgentDo(writeCall("plan.md", "the plan"), shellCall("tr a-z A-Z < plan.md > loud.md"))
	u.runs("undo", main, "--uncertain", "revert")
	if u.stored("the key") != nil || u.stored("the plan") == nil || u.stored("THE PLAN") == nil {
		t.Fatalf("the key is in %v, the plan in %v", u.stored("the key"), u.stored("the plan"))
	}
	// The first release's baseline had keys, and a deleted run's store stayed.
	contents := filepath.Dir(filepath.Dir(u.stored("THE PLAN")[0]))
	for _, name := range []string{"index", "baseline/" + tool.Hash([]byte("the key")), "../worktree-contents/0a1b2c3d/worker/kept/1"} {
		u.must(os.MkdirAll(filepath.Dir(filepath.Join(contents, name)), 0o700))
		u.must(os.WriteFile(filepath.Join(contents, name), []byte("the key"), 0o600))
	}
	_, address := u.serves()
	if u.stored("the key") != nil || u.stored("the plan") == nil {
		t.Fatalf("after a start, the key is in %v, the plan in %v", u.stored("the key"), u.stored("the plan"))
	}
	u.post(address, "delete", `{"thread":"`+main+`"}`)
	if left := append(u.stored("the plan"), u.stored("THE PLAN")...); left != nil {
		t.Fatalf("%v are left", left)
	}
}

func TestDeletedTreeLeavesNoContents(t *testing.T) {
	m := newMaintainer(newUser(t), chain(2))
	m.connect(mock.Start(t, tiers("r", func(context.Context, string, string) string { return "echo by the worker > done.txt" })))
	m.runs("up", "tree.toml", "--mode", "bypassPermissions")
	_, address := m.serves()
	if m.stored("by the worker") == nil {
		t.Fatal("the Worker's change has no copy")
	}
	m.post(address, "delete", `{"thread":"`+m.threads()[0].ID+`"}`)
	if left := m.stored("by the worker"); left != nil {
		t.Fatalf("%v are left", left)
	}
}

func TestUndoOwnsUpToWhatACommandDidToIgnoredFiles(t *testing.T) {
	for command, status := range map[string]int{
		"sed -i 's/1/2/' main.c local.h": 1, "rm captures/cal.csv && echo x > n.txt": 1, "mv main.c captures/cal.csv": 1,
		"rm -rf build && echo x > n.txt": 0, "echo x > /dev/null; echo x > n.txt": 0,
	} {
		u := newUser(t)
		u.write(".gitignore", "captures/\nlocal.h\nbuild/\n")
		for _, name := range []string{"main.c", "local.h", "captures/cal.csv", "build/main.o"} {
			u.write(name, "1\n")
		}
		told, _ := u.exits(status, "undo", u.hasAgentDo(shellCall(command)))
		if u.has("main.c", "1\n"); strings.Contains(told, "Undone") != (status == 0) {
			t.Errorf("after %s, undo said: %s", command, told)
		}
	}
}

func TestUndoKeepsAnIgnoredFileThatWasMovedByOtherMeans(t *testing.T) {
	u := newUser(t)
	u.write(".gitignore", "captures/\n")
	u.write("captures/cal.csv", "only\n")
	u.write("captures/raw.csv", "rewritten\n")
	main := u.hasAgentDo(shellCall("mv captures/cal.csv cal.csv && echo x >> cal.csv"), writeCall("raw.csv", "rewritten\n"), shellCall("rm captures/raw.csv"))
	told, _ := u.exits(1, "undo", main, "--uncertain", "revert", "--skip-conflicts")
	u.has("cal.csv", "only\nx\n")
	u.contains(told, "only copy", "is saved in")
	u.contains(strings.Join(u.stored("rewritten"), " "), "/raw.csv")
}
