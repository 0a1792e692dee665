package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"os"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
)

// Append stores events and the summaries that result, all or nothing. The commit
// survives the death of the process and, if durable, a loss of power. The earlier
// events of the threads in erase are first overwritten.
func (s *Store) Append(events []thread.Event, summaries []thread.Summary, durable bool, erase ...string) error {
	if damage := s.damage.Load(); damage != nil {
		return *damage
	}
	if err := s.append(events, summaries, durable, erase); err != nil {
		return say.Errorf("cannot write the log %s: %w. Free some space or mend the cause, then start Fanout again", s.path, err)
	}
	if erase != nil {
		s.scrub(erase)
	}
	return nil
}

func (s *Store) append(events []thread.Event, summaries []thread.Summary, durable bool, erase []string) error {
	if durable != s.synced {
		if err := s.exec("PRAGMA synchronous = " + map[bool]string{false: "NORMAL", true: "FULL"}[durable]); err != nil {
			return err
		}
		s.synced = durable
	}
	err := s.repeat("BEGIN")
	// These two do nothing after the first failure, which they leave in err.
	exec := func(statement string, args ...any) {
		if err == nil {
			err = s.repeat(statement, args...)
		}
	}
	encode := func(value any) string {
		data, unfit := json.Marshal(value)
		err = cmp.Or(err, unfit)
		return string(data)
	}
	for _, id := range erase {
		exec("DELETE FROM events WHERE thread = ?", id)
	}
	for _, e := range events {
		exec("INSERT INTO events (seq, thread, at, kind, key, body) VALUES (?, ?, ?, ?, nullif(?, ''), ?)", e.Seq, e.Thread, e.At, e.Kind(), e.Key(), encode(e.Body))
	}
	for _, summary := range summaries {
		exec("INSERT OR REPLACE INTO threads (first, summary) VALUES (?, ?)", summary.First, encode(summary))
	}
	if exec("COMMIT"); err != nil {
		// SQLite has already rolled back after some failures.
		_ = s.exec("ROLLBACK")
	}
	return err
}

// Replay passes a thread's events with after < seq <= through to apply, in order.
func (s *Store) Replay(id string, after, through int64, apply func(thread.Event)) error {
	return s.events(apply, "thread = ? AND seq > ? AND seq <= ?", id, after, through)
}

// Sayings passes all threads' inputs, revisions, replies, requests and answers after a seq to apply, in order.
func (s *Store) Sayings(after int64, apply func(thread.Event)) error {
	return s.events(apply, "seq > ? AND kind IN ('input', 'revised', 'replied', 'asked', 'answered')", after)
}

func (s *Store) events(apply func(thread.Event), where string, args ...any) error {
	return s.each(func(rows *sql.Rows) (err error) {
		var event thread.Event
		var kind string
		var body sql.RawBytes
		if err := rows.Scan(&event.Seq, &event.Thread, &event.At, &kind, &body); err != nil {
			return err
		}
		if event.Body, err = thread.Decode(kind, body); err != nil {
			return say.Errorf("event %d is damaged: %w", event.Seq, err)
		}
		apply(event)
		return nil
	}, "SELECT seq, thread, at, kind, body FROM events WHERE "+where+" ORDER BY seq", args...)
}

// LastSeq returns the seq of the last event, or 0.
func (s *Store) LastSeq() (seq int64, err error) {
	err = s.each(func(rows *sql.Rows) error { return rows.Scan(&seq) }, "SELECT coalesce(max(seq), 0) FROM events")
	return seq, err
}

// ThreadWithKey returns the thread that holds the event sent with key, or "".
func (s *Store) ThreadWithKey(key string) (id string, err error) {
	if key != "" {
		err = s.each(func(rows *sql.Rows) error { return rows.Scan(&id) }, "SELECT thread FROM events WHERE key = ?", key)
	}
	return id, err
}

func (s *Store) each(scan func(*sql.Rows) error, query string, args ...any) (err error) {
	defer func() {
		if err != nil {
			err = s.unreadable(err)
			s.damage.CompareAndSwap(nil, new(err))
		}
	}()
	rows, err := s.db.Query(query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// unscrubbed is a file that is there while the log's unused space may hold erased text.
func (s *Store) unscrubbed() string { return s.path + ".unscrubbed" }

// scrub leaves nothing of erased threads in the backups, or in the log's unused space.
func (s *Store) scrub(erased []string) {
	for format := 1; format < version; format++ {
		backup := &Store{path: s.backupPath(format)}
		if _, missing := os.Stat(backup.path); missing == nil && errors.Join(backup.forget(erased), backup.disconnect()) != nil {
			_ = os.Remove(backup.path)
		}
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
