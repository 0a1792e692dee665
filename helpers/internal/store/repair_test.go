package store

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const released = "../../testdata/format-1"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openReleased(t *testing.T) (*Store, string) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(released)))
	s, err := Open(dir)
	must(t, err)
	return s, dir
}

func TestALogIsCopiedBeforeItIsUpgraded(t *testing.T) {
	s, dir := openReleased(t)
	must(t, s.Close())
	original, _ := os.ReadFile(released + "/log.sqlite")
	if backup, _ := os.ReadFile(filepath.Join(dir, "log-format-1.sqlite")); !bytes.Equal(backup, original) {
		t.Error("the backup is not the log as it was")
	}

	dir = t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(released)))
	must(t, os.Mkdir(filepath.Join(dir, "log-format-1.sqlite"), 0o700))
	_, err := Open(dir)
	if now, _ := os.ReadFile(filepath.Join(dir, "log.sqlite")); err == nil || !strings.Contains(err.Error(), "no copy could be made") || !bytes.Equal(now, original) {
		t.Errorf("with no backup, the upgrade gave %v", err)
	}
}

// zero overwrites the first page of a table, and closes the store.
func zero(t *testing.T, s *Store, table string) {
	var page, size int64
	must(t, s.db.QueryRow("SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?", table).Scan(&page, &size))
	must(t, s.Close())
	file, err := os.OpenFile(s.path, os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteAt(make([]byte, size), (page-1)*size)
	must(t, err)
	must(t, file.Close())
}

func TestDamagedSummariesAreRebuiltFromTheEvents(t *testing.T) {
	for _, damage := range []string{"", "DROP TABLE threads", "DELETE FROM threads", "UPDATE threads SET summary = '{'", "UPDATE threads SET summary = '{}' WHERE first = 1"} {
		s, dir := openReleased(t)
		want, err := s.Summaries()
		must(t, err)
		events, _ := s.LastSeq()
		if damage == "" {
			zero(t, s, "threads")
		} else {
			_, err = s.db.Exec(damage)
			must(t, err)
			must(t, s.Close())
		}
		s, err = Open(dir)
		must(t, err)
		got, err := s.Summaries()
		if last, _ := s.LastSeq(); err != nil || len(got) != 5 || !reflect.DeepEqual(got, want) || last != events {
			t.Errorf("after %q: %v\n got %+v\nwant %+v", damage, err, got, want)
		}
		must(t, s.Append(nil, got, true))
		must(t, s.Close())
	}
}

func TestALogWithDamagedEventsIsLeftAsItIs(t *testing.T) {
	s, dir := openReleased(t)
	zero(t, s, "events")
	before, _ := os.ReadFile(s.path)
	s, err := Open(dir)
	must(t, err)
	_, err = s.Summaries()
	must(t, s.Close())
	if after, _ := os.ReadFile(s.path); err == nil || !bytes.Equal(before, after) {
		t.Errorf("got %v", err)
	}
}
