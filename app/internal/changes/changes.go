// Package changes records what tool calls do to files, and takes it back.
package changes

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sync/semaphore"

	"fanout/app/internal/secret"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// limits keep a huge project from holding up a command or filling the disk.
type limits struct {
	// file, baseline and kept are bytes: of one file, and of each rank in the two parts of the store.
	file           int64
	baseline, kept [ranks]int64
	// entries is how many names a scan lists.
	entries int
	// time is what a scan may spend on listing, and again on reading.
	time time.Duration
}

// Tracker follows the files of one project.
type Tracker struct {
	project string
	disk    *files.Disk
	private []string
	limits  limits

	// turn is a lock for the rest, which a stopped call need not wait for.
	turn  *semaphore.Weighted
	store store
	// tree is the project at the last scan, which began at scanned. saved is the tree that the index on disk has.
	tree, saved *node
	scanned     time.Time
	// written overrides tree for files that a tool or an undo wrote while commands ran.
	written map[string]state
	runs    []*run
	// closing ends the waits for stragglers.
	closing chan struct{}
}

// state is what a path holds. It is zero where there is no file.
type state struct {
	hash string
	mode fs.FileMode
}

func before(c tool.Change) state { return state{c.Before, fs.FileMode(c.BeforeMode)} }
func after(c tool.Change) state  { return state{c.After, fs.FileMode(c.AfterMode)} }

func change(path string, from, to state) tool.Change {
	return tool.Change{Path: path, Before: from.hash, BeforeMode: uint32(from.mode), After: to.hash, AfterMode: uint32(to.mode)}
}

func (s state) exists() bool { return s.hash != "" }
func (s state) link() bool   { return s.mode&fs.ModeSymlink != 0 }

// New returns a Tracker that keeps earlier contents in dir, and never looks
// into the private folders. It does no work until a call needs it.
func New(project, dir string, disk *files.Disk, private ...string) *Tracker {
	return &Tracker{
		project: project,
		disk:    disk,
		private: append([]string{dir}, private...),
		limits: limits{
			file: 64 << 20, entries: 500_000, time: 10 * time.Second,
			baseline: [ranks]int64{source: 512 << 20, other: 512 << 20, output: 128 << 20},
			kept:     [ranks]int64{source: 2 << 30, other: 512 << 20, output: 128 << 20},
		},
		turn:    semaphore.NewWeighted(1),
		store:   store{dir: dir, freeSpace: freeSpace, banned: map[string]bool{}},
		written: map[string]state{},
		closing: make(chan struct{}),
	}
}

func (t *Tracker) lock()   { _ = t.turn.Acquire(context.Background(), 1) } // only a context can make it fail
func (t *Tracker) unlock() { t.turn.Release(1) }

// full turns the Path of a Change into one to open.
func (t *Tracker) full(name string) string { return files.Path(t.project, name) }

// Wrap makes the tools that edit or run commands record what they change.
func (t *Tracker) Wrap(tools []tool.Tool) []tool.Tool {
	wrapped := make([]tool.Tool, len(tools))
	for i, inner := range tools {
		if wrapped[i] = inner; inner.Effect != tool.Edit && inner.Effect != tool.Command {
			continue
		}
		wrapped[i].Prepare = func(ctx context.Context, env tool.Env, args json.RawMessage) (tool.Action, error) {
			action, err := inner.Prepare(ctx, env, args)
			if err == nil && env.Record != nil {
				action.Run = t.recorded(env, action)
			}
			return action, err
		}
	}
	return wrapped
}

func (t *Tracker) recorded(env tool.Env, action tool.Action) func(context.Context) (tool.Result, error) {
	return func(ctx context.Context) (tool.Result, error) {
		ctx = files.WithJournal(ctx, func(w files.Write, save func() error) error { return t.journal(ctx, env, w, save) })
		switch action.Effect {
		case tool.Command:
			return t.command(ctx, env, action)
		case tool.None:
			// A thread that learns that its job has ended must find the job's changes recorded.
			defer t.Reap()
		}
		return action.Run(ctx)
	}
}

// journal records a file tool's write, which happens only once it can be undone, unless the file is a secret.
func (t *Tracker) journal(ctx context.Context, env tool.Env, w files.Write, save func() error) error {
	if err := t.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer t.unlock()
	defer t.store.finish(t.limits.kept)
	var from state
	var err error
	keep := func(v version) {
		if t.isSecret(w.Path, v) {
			t.store.ban(v.hash)
		} else if err == nil {
			// What a thread writes itself is no build's output.
			err = t.store.keep(min(rankOf(w.Name), other), v.hash, v.content)
		}
	}
	if w.Old != nil {
		from = state{tool.Hash(w.Before), modeOf(w.Old.Mode())}
		keep(version{from, w.Before})
	}
	to := state{tool.Hash(w.After), from.mode}
	keep(version{to, w.After})
	if err != nil {
		t.store.abandon()
		return say.Errorf("%s was not written, because a copy for undo could not be kept: %w", w.Name, err)
	}
	t.store.flush()
	if err := save(); err != nil {
		t.store.abandon()
		return err
	}
	if info, err := os.Lstat(w.Path); err == nil {
		to.mode = modeOf(info.Mode())
	}
	made := change(w.Name, from, to)
	t.excuse(made)
	env.Record([]tool.Change{made})
	return nil
}

// isSecret reports whether a file holds keys or credentials, or is a copy of one that does.
func (t *Tracker) isSecret(path string, v version) bool {
	return !v.link() && (secret.Path(path) || t.store.isBanned(v.hash) || secret.Content(v.content))
}

// Close records what commands that still run have changed, and stores the
// baseline for the next start.
func (t *Tracker) Close() {
	t.lock()
	defer t.unlock()
	if isClosed(t.closing) {
		return
	}
	close(t.closing)
	t.catchUp()
	t.runs = nil
	if t.tree == nil {
		return
	}
	if t.saveRuns(); t.saved == nil || t.patches() != nil {
		t.saveTree()
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
