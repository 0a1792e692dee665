package changes

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fanout/helpers/tool"
)

func (b *bench) build(round, objects int) {
	for i := range objects {
		b.put(fmt.Sprintf("obj%d.o", i), fmt.Sprintf("%05d%5000d", round, i))
	}
}

func (b *bench) storeSize() (size int64) {
	var seen []fs.FileInfo
	_ = filepath.Walk(b.store.dir, func(_ string, info fs.FileInfo, err error) error {
		for _, other := range seen {
			if os.SameFile(info, other) {
				return nil
			}
		}
		if err == nil && !info.IsDir() {
			seen, size = append(seen, info), size+info.Size()
		}
		return nil
	})
	return size
}

func TestBuildOutputNeitherCrowdsOutNorEvictsSource(t *testing.T) {
	b := newBench(t, map[string]string{"main.c": "int first;\n"})
	b.limits.baseline, b.limits.kept = [ranks]int64{50_000, 50_000, 50_000}, [ranks]int64{50_000, 50_000, 50_000}
	b.edit("early", "main.c", "first", "second")
	for round := range 5 {
		b.during("builder", func() { b.build(round, 30) })
	}
	board := strings.Repeat("(via)\n", 3000)
	b.put("board.kicad_pcb", board)
	b.during("t", func() { b.put("board.kicad_pcb", "") })
	b.revert(b.ledger("t"))
	b.revert(b.ledger("early"))
	b.holds("board.kicad_pcb", board)
	b.holds("main.c", "int first;\n")
	if size := b.storeSize(); size > 130_000 {
		t.Errorf("the store has %d bytes", size)
	}
}

func TestStoreLeavesRoomOnASmallDiskAndSpendsItOnSource(t *testing.T) {
	const disk = 300_000
	b := newBench(t, nil)
	b.store.freeSpace = func(string) (int64, error) { return disk - b.storeSize(), nil }
	for round := range 5 {
		b.during("builder", func() { b.build(round, 80) })
	}
	b.put("main.c", strings.Repeat("x", 20_000))
	b.during("t", func() { b.put("main.c", "") })
	b.revert(b.ledger("t"))
	for i := range 80 {
		b.put(fmt.Sprint(i, ".c"), fmt.Sprintf("%5000d", i))
	}
	b.during("t", func() {})
	if size := b.storeSize(); size > disk*6/10 {
		t.Errorf("the store has taken %d of %d bytes", size, disk)
	}
}

func TestSecretsAreNotCopied(t *testing.T) {
	key := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("hush", 16) + "\n"
	b := newBench(t, map[string]string{".env": "A=hush1\n", ".ssh/id_ed25519": "hush2", "notes.txt": key, "main.c": "1"})
	b.during("t", func() {
		b.put("copy.txt", "A=hush1\n")
		b.put("notes.txt", key+"more")
		b.put("main.c", "2")
	})
	b.edit("t", ".env", "hush1", "hush3")
	b.call("t", "write_file", args{"path": "new.txt", "content": "# " + key})
	b.recordedAs("t", "+copy.txt? ~main.c? ~notes.txt? ~.env +new.txt")
	choice := everything
	choice.SkipConflicts = true
	out, err := b.Revert(b.ledger("t"), choice, unheard)
	if b.must(err); len(out.Conflicts) != 4 {
		t.Fatalf("the conflicts are %v", out.Conflicts)
	}
	for _, conflict := range out.Conflicts {
		if !strings.Contains(conflict.Reason.String(), "keys or credentials") {
			t.Errorf("got %v", conflict)
		}
	}
	b.holds("main.c", "1")
	b.holds("new.txt", "# "+key)
	if b.Close(); b.holding(b.store.dir, "hush") != nil {
		t.Errorf("secrets are in %v", b.holding(b.store.dir, "hush"))
	}
}

func TestForgettingAThreadSparesWhatOthersNeed(t *testing.T) {
	b := newBench(t, map[string]string{"a": "first\n"})
	b.edit("stays", "a", "first", "shared")
	b.edit("goes", "a", "shared", "private")
	b.during("goes", func() { b.put("b", "private too") })
	_, err := b.Revert(b.ledger("goes"), Choice{Thread: "goes", Ticked: everything.Ticked}, unheard)
	b.must(err)
	ledgers := func() (map[string][]tool.Change, error) {
		return map[string][]tool.Change{"stays": b.ledger("stays")}, nil
	}
	// The first try fails after the thread has gone from the log, and the next start finishes it.
	if b.Forget(func() error { return nil }, func() (map[string][]tool.Change, error) { return nil, fs.ErrClosed }) == nil {
		t.Fatal("the failure was not reported")
	}
	b.crash()
	if b.must(b.Tidy(ledgers)); b.holding(b.store.dir, "private") != nil {
		t.Errorf("%v are left", b.holding(b.store.dir, "private"))
	}
	b.put("a", "shared\nthe user's\n")
	b.revert(b.ledger("stays"))
	b.holds("a", "first\nthe user's\n")
}

func TestCrashRecordsOnlyWhatChangedSinceTheCommandBegan(t *testing.T) {
	b := newBench(t, map[string]string{"a": "1", "gone": "1", "d/f": "1", "edited": "1"})
	b.during("earlier", func() {})
	b.put("a", "uncommitted")
	b.put("new/file", "1")
	b.must(os.Remove(b.full("gone")))
	b.must(os.RemoveAll(b.full("d")))
	_, err := b.Watch(t.Context(), b.env("t"))
	b.must(err)
	b.edit("other", "edited", "1", "2")
	b.put("a", "overwritten")
	b.crash()
	b.crash()
	b.recordedAs("t", "~a?")
	b.revert(b.ledger("t"))
	b.holds("a", "uncommitted")
}
