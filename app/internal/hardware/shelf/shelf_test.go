package shelf

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyItsOwnOldEntriesArePruned(t *testing.T) {
	s := &Shelf{Dir: t.TempDir(), KeepFor: time.Hour}
	old, recent, foreign := s.Path([]byte("old"), ".pdf"), s.Path([]byte("recent"), ".pdf"), filepath.Join(s.Dir, "notes.txt")
	for path, age := range map[string]time.Duration{old: 2 * time.Hour, recent: time.Minute, foreign: 2 * time.Hour} {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	added := s.Path([]byte("new"), ".pdf")
	s.Keep(added, []byte("content"))
	for path, want := range map[string]bool{old: false, recent: true, foreign: true, added: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}
