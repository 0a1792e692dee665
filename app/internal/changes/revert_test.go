package changes

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"fanout/helpers/text"
)

func wide(text string) string {
	return "\xFF\xFE" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	for name, c := range map[string][4]string{
		"neighbours":        {"a\nb\nc\n", "a\nB\nc\n", "A\nB\nC\n", "A\nb\nC\n"},
		"inserted around":   {"a\nb\nc\n", "a\nB\nc\n", "a\n1\nB\n2\nc\n", "a\n1\nb\n2\nc\n"},
		"CRLF":              {"a\r\nb\r\n", "a\r\n", "A\r\n", "A\r\nb\r\n"},
		"no final newline":  {"a\nb", "a\nB", "a\nB\nc", "a\nb\nc"},
		"byte-order mark":   {"\uFEFFa\n", "\uFEFFA\n", "\uFEFF0\nA\n", "\uFEFF0\na\n"},
		"Shift-JIS":         {"\x82\xa0\nb\n", "\x82\xa2\nb\n", "\x82\xa2\n\x82\xa4\n", "\x82\xa0\n\x82\xa4\n"},
		"UTF-16":            {wide("a\r\nb\r\n"), wide("A\r\nb\r\n"), wide("A\r\nB\r\n"), wide("a\r\nB\r\n")},
		"undone by hand":    {"a\nb\n", "A\nb\n", "a\nB\n", "a\nB\n"},
		"put back by hand":  {"a\nb\nc\n", "a\nc\n", "a\nb\nC\n", "a\nb\nC\n"},
		"among equal lines": {"a\nx\nx\nb\n", "a\nx\nx\nx\nb\n", "A\nx\nx\nx\nB\n", "A\nx\nx\nB\n"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"f": c[0]})
			b.during("t", func() { b.put("f", c[1]) })
			b.put("f", c[2])
			made := b.revert(b.ledger("t"))
			b.holds("f", c[3])
			b.revert(made)
			b.holds("f", c[2])
		})
	}
}

func TestCollisionWritesNothing(t *testing.T) {
	const none = "(no file)"
	for reason, c := range map[string][3]string{
		"same lines":    {"a\n", "b\n", "c\n"},
		"was added":     {none, "a\n", "a\nb\n"},
		"created again": {"a\n", none, "b\n"},
		"deleted since": {"a\n", "b\n", none},
		"not text":      {"\x00\x01\x02a\nb\n", "\x00\x01\x02A\nb\n", "\x00\x01\x02A\nB\n"},
		"line ends":     {"a\nb\n", "a\n", "a\r\n"},
	} {
		t.Run(reason, func(t *testing.T) {
			b := newBench(t, map[string]string{"clean": "1"})
			set := func(content string) {
				if b.put("f", content); content == none {
					b.must(os.Remove(b.full("f")))
				}
			}
			set(c[0])
			b.during("t", func() {
				set(c[1])
				b.put("clean", "2")
			})
			set(c[2])
			if conflict := b.collides("t", "f", reason); conflict.Diff.IsZero() {
				t.Error("the conflict has no diff")
			}
			set(c[0])
			b.revert(b.ledger("t"))
			b.holds("clean", "1")
		})
	}
}

func TestKiCadsLockIsAConflict(t *testing.T) {
	b := newBench(t, map[string]string{"a.kicad_sch": "1\n"})
	b.edit("t", "a.kicad_sch", "1", "2")
	b.put("~a.kicad_sch.lck", "")
	b.collides("t", "a.kicad_sch", "KiCad has it open")
}

func TestFailedWriteRollsTheOthersBack(t *testing.T) {
	b := newBench(t, map[string]string{"a": "1", "z": "1"})
	b.during("t", func() {
		for _, name := range []string{"a", "new", "z"} {
			b.put(name, "2")
		}
	})
	steps, _ := b.plan(b.ledger("t"), false)
	_, err := b.secure(steps, "")
	b.must(err)
	b.put("z", "saved during the undo")
	was := b.snapshot()
	if _, err := b.apply(steps); err == nil || len(steps) != 3 {
		t.Fatalf("%d steps gave %v", len(steps), err)
	}
	b.isAs(was)
}

func TestDiffShowsOnlyTheThreadsOwnChanges(t *testing.T) {
	b := newBench(t, map[string]string{"f": "a\nb\nc\n", "g": "a\n"})
	b.edit("t", "f", "a", "A")
	b.edit("other", "f", "b", "B")
	b.edit("t", "f", "c", "C")
	b.edit("t", "g", "a", "b")
	b.edit("other", "g", "b", "c")
	b.edit("t", "g", "c", "d")
	b.during("t", func() { b.put("bin", "\x00\x01\x02\x03") })
	for path, want := range map[string]string{
		"f":   "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n-a\n+A\n B\n-c\n+C\n",
		"g":   "--- a/g\n+++ b/g\n@@ -1 +1 @@\n-a\n+b\n--- a/g\n+++ b/g\n@@ -1 +1 @@\n-c\n+d\n",
		"bin": "Binary files /dev/null (0 bytes) and b/bin (4 bytes) differ\n",
	} {
		if got, err := b.Diff(b.ledger("t"), path); got.String() != want || err != nil {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
}

// Three authors take turns on lines of their own, which lie next to each other's.
func TestUndoLeavesWhatTheOthersAloneWouldHaveMade(t *testing.T) {
	authors := []string{"t", "other", "user"}
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			newline := []string{"\n", "\r\n"}[random.IntN(2)]
			// Some files are large enough that an exact diff is given up.
			size := []int{6, 30, 900}[random.IntN(3)]
			first := make([]string, size)
			for i := range first {
				first[i] = fmt.Sprint("line ", i, newline)
			}
			// A fixed line follows each group of three, or the boundary between two authors' rewrites would be unknowable.
			render := func(slots []string) string {
				var out strings.Builder
				for i, slot := range slots {
					if out.WriteString(slot); i%3 == 2 {
						fmt.Fprint(&out, "end ", i, newline)
					}
				}
				return out.String()
			}
			slots, without := slices.Clone(first), slices.Clone(first)
			b := newBench(t, map[string]string{"f": render(slots)})
			grows := make([]bool, size/3)
			for i := range grows {
				grows[i] = random.IntN(2) == 0
			}
			for turn := range 8 {
				who := random.IntN(3)
				for range 1 + random.IntN(size/3) {
					group := random.IntN(size / 3)
					i, lines := 3*group+who, 1
					if grows[group] {
						// One author has this whole group, and may add and delete lines.
						if i, lines = 3*group+random.IntN(3), random.IntN(4); group%3 != who {
							continue
						}
					}
					slots[i] = ""
					for n := range lines {
						slots[i] += fmt.Sprint("edit ", i, turn, n, newline)
					}
					if who != 0 {
						without[i] = slots[i]
					}
				}
				if write := func() { b.put("f", render(slots)) }; authors[who] == "user" {
					write()
				} else {
					b.during(authors[who], write)
				}
			}
			made := b.revert(b.ledger("t"))
			b.holds("f", render(without))
			b.revert(made)
			b.holds("f", render(slots))
		})
	}
}

func TestMovedFileStaysIfItCannotGoBack(t *testing.T) {
	b := newBench(t, map[string]string{"a": "only", "c": "1"})
	b.duringCommand("t", "mv a b", func() { b.must(os.Rename(b.full("a"), b.full("b"))) })
	b.edit("t", "c", "1", "2")
	b.put("a", "new")
	out, err := b.Revert(b.ledger("t"), Choice{SkipConflicts: true}, unheard)
	if b.must(err); len(out.Conflicts) != 2 {
		t.Errorf("the conflicts are %v", out.Conflicts)
	}
	b.holds("b", "only")
	b.holds("c", "1")
}

func TestFileSavedDuringOneCommandAndRemovedByTheNextComesBack(t *testing.T) {
	b := newBench(t, nil)
	b.during("t", func() { b.put("a", "the user's") })
	b.duringCommand("t", "rm a", func() { b.must(os.Remove(b.full("a"))) })
	_, err := b.Revert(b.ledger("t"), Choice{Ticked: func(string) bool { return false }}, unheard)
	b.must(err)
	b.holds("a", "the user's")
}

func TestADiffIsReadInTheLegacyEncodingAndSaysSo(t *testing.T) {
	b := newBench(t, map[string]string{"a.c": "// \x92\xef\x8dR\n"})
	b.disk.Encoding = func() text.Encoding { return text.ForLanguage("ja") }
	b.edit("t", "a.c", "抵抗", "電源")
	want := "a.c is not UTF-8, and is assumed to be Shift-JIS.\n--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-// 抵抗\n+// 電源\n"
	if got, err := b.Diff(b.ledger("t"), "a.c"); got.String() != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	b.revert(b.ledger("t"))
	b.holds("a.c", "// \x92\xef\x8dR\n")
}
