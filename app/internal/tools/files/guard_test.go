package files

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"fanout/helpers/text"
	"fanout/helpers/tool"
)

func TestReadGivesEvidenceOfTheBytes(t *testing.T) {
	b := newBench(t, map[string]string{"a": "1\r\n"})
	want := []tool.Evidence{{Source: "a", Hash: tool.Hash([]byte("1\r\n")), Read: true}}
	if got := b.call("read_file", args{"path": "a"}).Evidence; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAFileCountsAsReadOnlyIfNothingWasLeftOut(t *testing.T) {
	for text, whole := range map[string]bool{"": true, "[12 more characters: x]\n": true, "1\n2\n3\n": false, "1\n" + strings.Repeat("x", 3000): false} {
		if got := newBench(t, map[string]string{"a": text}).call("read_file", args{"path": "a", "limit": 2}).Evidence[0]; got.Read != whole {
			t.Errorf("%.30q gives %+v", text, got)
		}
	}
}

func TestWriteOverUnseenContentIsRefused(t *testing.T) {
	b := newBench(t, map[string]string{"a": "1\n"})
	seen := ""
	b.unseen = func(path, hash string) error {
		if hash != seen {
			return errors.New(path + " is unseen")
		}
		return nil
	}
	if _, err := b.prepare("write_file", args{"path": "a", "content": "x"}); err == nil {
		t.Error("the write was prepared")
	}
	b.call("write_file", args{"path": "new", "content": "x"})
	b.call("edit_file", args{"path": "a", "old": "1", "new": "2"})
	seen = tool.Hash([]byte("2\n"))
	action := b.action("write_file", args{"path": "a", "content": "x"})
	b.put("a", "3\n")
	if _, err := action.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "a is unseen") {
		t.Errorf("the write gave %v", err)
	}
	b.holds("a", "3\n")
}

func TestWriteUnderKiCadAsks(t *testing.T) {
	for _, c := range []struct {
		lock, path string
		asks       bool
	}{
		{"hw/~top.kicad_sch.lck", "hw/top.kicad_sch", true},
		{"hw/~top.kicad_pcb.lck", "hw/top.kicad_pcb", true},
		{"hw/~top.kicad_sch.lck", "hw/sub/amp.kicad_sch", true},
		{"hw/~top.kicad_pro.lck", "hw/amp.kicad_sch", true},
		{"hw/~top.kicad_pcb.lck", "hw/amp.kicad_sch", false},
		{"hw/~top.kicad_sch.lck", "hw/notes.md", false},
		{"~other.kicad_sch.lck", "hw/amp.kicad_sch", false},
	} {
		b := newBench(t, map[string]string{"hw/top.kicad_pro": "{}", c.path: "1\n"})
		edit := args{"path": c.path, "old": "1", "new": "2"}
		early := b.action("edit_file", edit)
		b.put(c.lock, "")
		if got := b.action("edit_file", edit); got.Once != c.asks || strings.Contains(got.Caution.String(), "next save") != c.asks {
			t.Errorf("%v gave %+v", c, got.Intent)
		}
		if _, err := early.Run(t.Context()); (err != nil) != c.asks {
			t.Errorf("%v: an edit from before the lock gave %v", c, err)
		}
	}
}

func TestHiddenKeyIsNeverWritten(t *testing.T) {
	b := newBench(t, map[string]string{".env": "KEY=dummy\nA=1\n", "doc": text.HiddenKey + "\nA=1\n"})
	b.fails("write_file", args{"path": ".env", "content": "KEY=" + text.HiddenKey + "\nA=2\n"}, "use edit_file on other lines")
	b.fails("edit_file", args{"path": ".env", "old": "A=1", "new": "A=" + text.HiddenKey}, "leave that one alone")
	b.call("edit_file", args{"path": "doc", "old": "A=1", "new": "A=2"})
}
