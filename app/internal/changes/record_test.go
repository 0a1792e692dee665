package changes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestReadsDoNoWork(t *testing.T) {
	b := newBench(t, map[string]string{"a": "1\n"})
	b.call("t", "read_file", args{"path": "a"})
	b.Close()
	if _, err := os.Stat(b.store.dir); !os.IsNotExist(err) {
		t.Errorf("the store exists: %v", err)
	}
}

func TestEditsAreRecordedAlsoWhenIgnoredOrOutside(t *testing.T) {
	b := newBench(t, map[string]string{".gitignore": "out\n", "out": "1\n", "../far": "1\n"})
	b.edit("t", "out", "1", "2")
	b.edit("t", "../far", "1", "2")
	b.recordedAs("t", "~out ~"+filepath.ToSlash(filepath.Join(b.top, "far")))
	b.Close()
	b.open()
	b.revert(b.ledger("t"))
	b.holds("out", "1\n")
	b.holds("../far", "1\n")
}

func TestWriteThatCannotBeUndoneIsRefused(t *testing.T) {
	b := newBench(t, map[string]string{"a": "1\n", "../store": "in the way"})
	if _, err := b.try(t.Context(), b.env("t"), "write_file", args{"path": "a", "content": "2\n"}); err == nil {
		t.Error("it was written")
	}
	b.holds("a", "1\n")
	b.recordedAs("t", "")
}

func TestOthersEditsAreNotLaidToACommand(t *testing.T) {
	b := newBench(t, map[string]string{"user": "1\n", "tool": "1\n", "both": "1\n2\n3\n"})
	b.during("t", func() {})
	b.put("user", "2\n")
	b.during("t", func() {
		b.edit("other", "tool", "1", "2")
		b.call("other", "write_file", args{"path": "new/file", "content": "x"})
		b.put("both", "one\n2\n3\n")
		b.edit("other", "both", "2", "two")
		b.put("both", "one\ntwo\nthree\n")
		b.put("private/key", "x")
		b.put(".git/index", "x")
	})
	b.recordedAs("t", "~both? ~both?")
	b.revert(b.ledger("t"))
	b.holds("both", "1\ntwo\n3\n")
}

func TestUndoIsNotLaidToACommand(t *testing.T) {
	b := newBench(t, map[string]string{"a": "1\n"})
	b.edit("other", "a", "1", "2")
	b.during("t", func() { b.revert(b.ledger("other")) })
	b.recordedAs("t", "")
}

func TestChangeDuringAnOverlapGoesToEachThreadUnlessProven(t *testing.T) {
	b := newBench(t, nil)
	b.during("t", func() {
		b.put("early", "1")
		b.duringCommand("other", "printf 1 >own", func() {
			b.put("shared", "1")
			b.put("own", "1")
		})
		b.put("late", "1")
	})
	b.recordedAs("t", "+early? +shared? +late?")
	b.recordedAs("other", "+own +shared?")
}

func TestEditingGitignoreAddsAndDeletesNothing(t *testing.T) {
	b := newBench(t, map[string]string{".gitignore": "build/\n*.o\n", "build/x": "1", "a.o": "1", "src/a": "1", "b": "1"})
	b.during("t", func() {
		b.put(".gitignore", "src/\nb\n")
		b.put("b", "2")
	})
	b.during("t", func() { b.put("src/a", "2") })
	b.during("t", func() { b.put("build/x", "2") })
	b.recordedAs("t", "~.gitignore? ~b? ~build/x?")
}

func TestChangeWithinOneClockTickIsFound(t *testing.T) {
	b := newBench(t, map[string]string{"a": "1"})
	b.during("t", func() {
		b.put("a", "2")
		// A coarse clock would have left the stamp as the last scan saw it.
		now, err := stampAt(b.full("a"))
		b.must(err)
		n := b.tree.child("a")
		n.Stamp, n.Racy = now, now.racy(time.Unix(0, now.Changed))
	})
	b.recordedAs("t", "~a?")
}

func TestContentsThatNoChangeNeedsAreDropped(t *testing.T) {
	b := newBench(t, nil)
	for i := range 5 {
		b.put("a", fmt.Sprint(i))
		b.during("t", func() {})
	}
	if b.stored("baseline") != 1 || b.stored("kept-other") != 0 {
		t.Errorf("the store has %d and %d contents", b.stored("baseline"), b.stored("kept-other"))
	}
}

func TestRestartKeepsTheBaselineAndMendsIt(t *testing.T) {
	b := newBench(t, map[string]string{"a": "first", "b": "second"})
	b.during("t", func() {})
	b.tree.each(func(n *node) { n.Racy = false })
	b.saveTree()
	b.Close()
	b.must(os.Truncate(b.store.inBaseline(b.tree.child("b").Hash), 0))
	b.open()
	b.during("t", func() {
		if b.tree.child("a") != b.saved.child("a") || b.tree.child("b") == b.saved.child("b") {
			t.Error("only the file whose copy is damaged should have been read")
		}
		b.must(os.Remove(b.full("a")))
		b.must(os.Remove(b.full("b")))
	})
	b.revert(b.ledger("t"))
	b.holds("a", "first")
	b.holds("b", "second")
}

func TestChangesPastTheLimitsAreListedButNotUndone(t *testing.T) {
	for name, tighten := range map[string]func(*limits){
		"file": func(l *limits) { l.file = 50 }, "baseline": func(l *limits) { l.baseline[other] = 50 }, "kept": func(l *limits) { l.kept[other] = 50 },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"big": strings.Repeat("x", 99), "idle": strings.Repeat("y", 99), "small": "1"})
			tighten(&b.limits)
			b.during("t", func() {
				b.put("big", "cut")
				b.put("small", "2")
			})
			b.recordedAs("t", "~big? ~small?")
			b.collides("t", "big", "limits")
		})
	}
}

func TestFoldersPastTheCountLimitMarkTheRecordIncomplete(t *testing.T) {
	b := newBench(t, map[string]string{"a": "1", "b": "1", "d/1": "1", "d/2": "1", "d/3": "1"})
	b.limits.entries = 5
	b.during("t", func() { b.must(os.Remove(b.full("a"))) })
	b.during("t", func() { b.put("c", "1") })
	b.recordedAs("t", "-a? incomplete +c? incomplete")
}
