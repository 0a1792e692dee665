// Package store keeps a project's events in one SQLite file, with one writer.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver

	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// ErrLocked means that another process has the log open.
var ErrLocked = say.Errorf("another Fanout has this project's log open")

// version is the format of the log, kept in SQLite's user_version. Format 2 added some kinds of
// event, and has a say.Text for many a string. Format 3 added the kind "checked" and those of branches.
// Earlier events are read as they are.
const version = 3

const pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"

const schema = `
CREATE TABLE events (
	seq    INTEGER PRIMARY KEY,
	thread TEXT NOT NULL,
	at     INTEGER NOT NULL,
	kind   TEXT NOT NULL,
	key    TEXT,
	body   TEXT NOT NULL
);
CREATE INDEX events_by_thread ON events (thread, seq);
CREATE UNIQUE INDEX events_by_key ON events (key) WHERE key IS NOT NULL;
CREATE TABLE threads (
	first   INTEGER PRIMARY KEY,
	summary TEXT NOT NULL
);`

// Store is an open log. Reads are safe from any goroutine; Append is not.
type Store struct {
	path   string
	lock   *flock.Flock
	db     *sql.DB
	writer *sql.Conn
	// prepared has the statements that every Append repeats.
	prepared map[string]*sql.Stmt
	// synced is whether the writer's commits currently wait for the disk.
	synced bool
	// damage is the first failure to read. Nothing is written after it.
	damage atomic.Pointer[error]
}

// Open locks and opens the log in dir, creating both if need be.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, say.Errorf("cannot create the data folder: %w", err)
	}
	s := &Store{path: filepath.Join(dir, "log.sqlite"), lock: flock.New(filepath.Join(dir, "lock"))}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, say.Errorf("cannot lock %s: %w", s.path, err)
	} else if !locked {
		return nil, ErrLocked
	}
	if err := s.begin(); err != nil {
		_ = s.Close()
		return nil, s.unreadable(err)
	}
	return s, nil
}

func (s *Store) begin() error {
	// SQLite would take an emptied log for a new one.
	marker := filepath.Join(filepath.Dir(s.path), "begun")
	_, unmarked := os.Stat(marker)
	if info, err := os.Stat(s.path); unmarked == nil && (err != nil || info.Size() == 0) {
		return say.Errorf("it is empty or missing")
	}
	if err := s.connect(); err != nil || unmarked == nil {
		return err
	}
	return os.WriteFile(marker, nil, 0o600)
}

func (s *Store) dial() (err error) {
	location := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.path), "/"),
		RawQuery: "_pragma=busy_timeout(5000)",
	}
	if s.db, err = sql.Open("sqlite", location.String()); err != nil {
		return err
	}
	s.db.SetMaxOpenConns(3)
	s.prepared = map[string]*sql.Stmt{}
	s.writer, err = s.db.Conn(context.Background())
	return err
}

func (s *Store) exec(statement string, args ...any) error {
	_, err := s.writer.ExecContext(context.Background(), statement, args...)
	return err
}

// repeat is exec for a statement that is parsed only once.
func (s *Store) repeat(statement string, args ...any) (err error) {
	prepared := s.prepared[statement]
	if prepared == nil {
		if prepared, err = s.writer.PrepareContext(context.Background(), statement); err != nil {
			return err
		}
		s.prepared[statement] = prepared
	}
	_, err = prepared.Exec(args...)
	return err
}

// connect opens the file, and gives it the present format.
func (s *Store) connect() error {
	if err := s.dial(); err != nil {
		return err
	}
	var found int
	if err := s.writer.QueryRowContext(context.Background(), "PRAGMA user_version").Scan(&found); err != nil {
		return err
	}
	if found > version {
		return say.Errorf("it has format %d, and this Fanout reads up to %d; update Fanout", found, version)
	}
	setup := pragmas
	if found == 0 {
		setup += fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT;", schema, version)
	} else if found < version {
		return s.migrate(found)
	}
	err := s.exec(setup)
	if _, done := os.Stat(s.unscrubbed()); err == nil && done == nil {
		s.vacuum()
	}
	return err
}

func (s *Store) backupPath(format int) string {
	return filepath.Join(filepath.Dir(s.path), fmt.Sprintf("log-format-%d.sqlite", format))
}

// migrate keeps a copy of the log, and then brings it to the present format. It copies bytes,
// which works for a log that is damaged in part too.
func (s *Store) migrate(format int) error {
	err := s.disconnect()
	data, unread := os.ReadFile(s.path)
	if err = cmp.Or(err, unread); err == nil {
		err = whole.Replace(s.backupPath(format), data)
	}
	if err != nil {
		return say.Errorf("it needs an upgrade, and no copy could be made first: %w", err)
	} else if err := s.dial(); err != nil {
		return err
	}
	return s.exec(fmt.Sprintf("%s PRAGMA user_version = %d", pragmas, version))
}

func (s *Store) unreadable(err error) error {
	return say.Errorf("cannot read the log %s: %w. It was left as it is; if it is damaged, move its folder away to start afresh", s.path, err)
}

// Close closes the log and lets another process open it.
func (s *Store) Close() error { return errors.Join(s.disconnect(), s.lock.Close()) }

func (s *Store) disconnect() (err error) {
	for _, statement := range s.prepared {
		err = errors.Join(err, statement.Close())
	}
	if s.writer != nil {
		err = errors.Join(err, s.writer.Close())
	}
	if s.db != nil {
		err = errors.Join(err, s.db.Close())
	}
	s.writer, s.synced = nil, false
	return err
}
