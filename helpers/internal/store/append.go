package store

import (
	"context"
	"database/sql"
	"encoding/json"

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
	if err := s.append(context.Background(), events, summaries, durable, erase); err != nil {
		return say.Errorf("cannot write the log %s: %w. Free some space or mend the cause, then start Fanout again", s.path, err)
	}
	if erase != nil {
		s.scrub(context.Background(), erase)
	}
	return nil
}

func (s *Store) append(ctx context.Context, events []thread.Event, summaries []thread.Summary, durable bool, erase []string) error {
	if durable != s.synced {
		level := "NORMAL"
		if durable {
			level = "FULL"
		}
		if _, err := s.writer.ExecContext(ctx, "PRAGMA synchronous = "+level); err != nil {
			return err
		}
		s.synced = durable
	}
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for _, id := range erase {
		if _, err := tx.Exec("DELETE FROM events WHERE thread = ?", id); err != nil {
			return err
		}
	}
	for _, event := range events {
		key := sql.NullString{String: event.Key(), Valid: event.Key() != ""}
		if err := insert(tx, "INSERT INTO events (body, seq, thread, at, kind, key) VALUES (?, ?, ?, ?, ?, ?)",
			event.Body, event.Seq, event.Thread, event.At, event.Body.Kind(), key); err != nil {
			return err
		}
	}
	for _, summary := range summaries {
		if err := insert(tx, "INSERT OR REPLACE INTO threads (summary, first) VALUES (?, ?)", summary, summary.First); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// insert passes value, as JSON, as the statement's first argument.
func insert(tx *sql.Tx, statement string, value any, rest ...any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = tx.Exec(statement, append([]any{string(data)}, rest...)...)
	return err
}
