package store

import (
	"cmp"
	"context"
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
func (s *Store) migrate(ctx context.Context) error {
	if err := errors.Join(s.disconnect(), s.backUp(s.backupPath())); err != nil {
		return say.Errorf("it needs an upgrade, and no copy could be made first: %w", err)
	}
	if err := s.dial(ctx); err != nil {
		return err
	}
	_, err := s.writer.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d", pragmas, version))
	return err
}

// backUp copies bytes, which works for a log that is damaged in part too.
func (s *Store) backUp(path string) error {
	data, err := os.ReadFile(s.path)
	if err != nil {
		return err
	}
	return whole.Replace(path, data)
}

// unscrubbed is a file that is there while the log's unused space may hold erased text.
func (s *Store) unscrubbed() string { return s.path + ".unscrubbed" }

// scrub leaves nothing of erased threads in a backup, or in the log's unused space. With
// no room on the disk for the second, it is done at the next start.
func (s *Store) scrub(ctx context.Context, erased []string) {
	if erased != nil {
		backup := &Store{path: s.backupPath()}
		if _, missing := os.Stat(backup.path); missing == nil && errors.Join(backup.forget(ctx, erased), backup.disconnect()) != nil {
			_ = os.Remove(backup.path)
		}
	}
	_ = os.WriteFile(s.unscrubbed(), nil, 0o600)
	if _, err := s.writer.ExecContext(ctx, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"); err == nil {
		_ = os.Remove(s.unscrubbed())
	}
}

func (s *Store) forget(ctx context.Context, threads []string) error {
	if err := s.dial(ctx); err != nil {
		return err
	}
	for _, id := range threads {
		_, first := s.writer.ExecContext(ctx, "DELETE FROM events WHERE thread = ?", id)
		_, second := s.writer.ExecContext(ctx, "DELETE FROM threads WHERE summary ->> 'id' = ?", id)
		if err := cmp.Or(first, second); err != nil {
			return err
		}
	}
	_, err := s.writer.ExecContext(ctx, "VACUUM")
	return err
}
