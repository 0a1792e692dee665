package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"fanout/helpers/say"
	"fanout/helpers/whole"
)

func (s *Store) backupPath() string {
	return filepath.Join(filepath.Dir(s.path), "log-format-1.sqlite")
}

// migrate keeps a copy of the log as it is, and then brings it to the present format.
func (s *Store) migrate() error {
	if err := errors.Join(s.disconnect(), s.backUp()); err != nil {
		return say.Errorf("it needs an upgrade, and no copy could be made first: %w", err)
	}
	if err := s.dial(); err != nil {
		return err
	}
	return s.exec(fmt.Sprintf("%s PRAGMA user_version = %d", pragmas, version))
}

// backUp copies bytes, which works for a log that is damaged in part too.
func (s *Store) backUp() error {
	data, err := os.ReadFile(s.path)
	if err != nil {
		return err
	}
	return whole.Replace(s.backupPath(), data)
}

// unscrubbed is a file that is there while the log's unused space may hold erased text.
func (s *Store) unscrubbed() string { return s.path + ".unscrubbed" }

// scrub leaves nothing of erased threads in the backup, or in the log's unused space.
func (s *Store) scrub(erased []string) {
	backup := &Store{path: s.backupPath()}
	if _, missing := os.Stat(backup.path); missing == nil && errors.Join(backup.forget(erased), backup.disconnect()) != nil {
		_ = os.Remove(backup.path)
	}
	s.vacuum()
}

// vacuum is done again at the next start if the disk has no room for it.
func (s *Store) vacuum() {
	_ = os.WriteFile(s.unscrubbed(), nil, 0o600)
	if s.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)") == nil {
		_ = os.Remove(s.unscrubbed())
	}
}

func (s *Store) forget(threads []string) error {
	if err := s.dial(); err != nil {
		return err
	}
	for _, id := range threads {
		if err := cmp.Or(s.exec("DELETE FROM events WHERE thread = ?", id), s.exec("DELETE FROM threads WHERE summary ->> 'id' = ?", id)); err != nil {
			return err
		}
	}
	return s.exec("VACUUM")
}
