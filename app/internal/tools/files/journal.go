package files

import (
	"context"
	"io/fs"

	"fanout/helpers/whole"
)

// Write is a file tool's write that is about to happen.
type Write struct {
	// Path is absolute, and Name is as in an Intent's Targets.
	Path, Name string
	// Old describes the file that holds Before. It is nil if there is none.
	Old           fs.FileInfo
	Before, After []byte
}

// Journal goes around a write, which happens only if it calls save.
type Journal func(w Write, save func() error) error

type journalKey struct{}

// WithJournal returns a context for an Action's Run, whose writes then pass through journal.
func WithJournal(ctx context.Context, journal Journal) context.Context {
	return context.WithValue(ctx, journalKey{}, journal)
}

func commit(ctx context.Context, p place, now version, content []byte) error {
	save := func() error { return describe(p, whole.Write(p.path, content, whole.Options{Old: now.info})) }
	if journal, ok := ctx.Value(journalKey{}).(Journal); ok {
		return journal(Write{Path: p.path, Name: p.name, Old: now.info, Before: now.raw, After: content}, save)
	}
	return save()
}
