// Package cmdfile lets any program open, instruct and close tabs by writing JSON
// files, and exports the tabs' state as files.
package cmdfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const (
	// pollEvery bounds the delay after a missed file event. hurryEvery is used while something is timed.
	pollEvery  = 500 * time.Millisecond
	hurryEvery = 50 * time.Millisecond
	// exportEvery is the least time between two exports, so that a stream of tokens is not one each.
	exportEvery = 20 * time.Millisecond
)

// Options is what an Adapter works with.
type Options struct {
	Engine *engine.Engine
	// Dir is the runtime folder.
	Dir string
	// Changed has a value when a thread may have changed.
	Changed <-chan struct{}
	// Describe says what a tab of a thread with these settings starts with.
	Describe func(parent thread.Settings) engine.Start
	// FindCLI returns an error unless that outside agent can run a tab.
	FindCLI func(ctx context.Context, name string) error
	// MostMode returns the most permission that the user allows a tab.
	MostMode func() tool.Mode
	// Encoding returns what a command that is not Unicode is taken to be in.
	Encoding func() text.Encoding
	// Watch asks for file events. Without them, commands are found by polling alone.
	Watch bool
}

// Adapter serves the protocol for one project.
type Adapter struct {
	folder
	options Options
	stop    context.CancelFunc
	done    chan struct{}

	// mu guards the exports.
	mu sync.Mutex
	// tabs has every thread with an agent id, oldest first.
	tabs    []*tab
	byAgent map[string]*tab
	cursor  int64
	// listed is the manifest's tabs as last written.
	listed string
	closed bool
}

// Open takes a number in the runtime folder, refuses the commands that were left there, and writes the manifest.
func Open(options Options) (*Adapter, error) {
	held, err := take(options.Dir)
	if err != nil {
		return nil, say.Refuse("cannot use %s as the runtime folder: %w", options.Dir, err)
	}
	a := &Adapter{folder: held, options: options, done: make(chan struct{}), byAgent: map[string]*tab{}}
	a.refuseLeftovers()
	a.Export()
	var ctx context.Context
	ctx, a.stop = context.WithCancel(context.Background())
	go a.serve(ctx)
	return a, nil
}

func (a *Adapter) serve(ctx context.Context) {
	defer close(a.done)
	// Where the system has no watch to spare, its channels stay nil and polling does the work.
	watcher, rewatch := &fsnotify.Watcher{}, func() {}
	if a.options.Watch {
		if made, err := fsnotify.NewWatcher(); err == nil {
			defer func() { _ = made.Close() }()
			watcher, rewatch = made, func() { _ = made.Add(a.Commands()) }
		}
	}
	rewatch()
	poll := time.NewTimer(0)
	defer poll.Stop()
	var tidied time.Time
	var rested <-chan time.Time
	for changed := a.options.Changed; ; {
		select {
		case <-ctx.Done():
			return
		case <-changed:
			changed, rested = nil, time.After(exportEvery)
			a.Export()
			continue
		case <-rested:
			changed = a.options.Changed
			continue
		case event := <-watcher.Events:
			if _, own := a.commandID(event.Name); !own || event.Has(fsnotify.Remove) {
				continue
			}
		case <-watcher.Errors:
		case <-poll.C:
		}
		if _, err := os.Stat(a.responses()); errors.Is(err, fs.ErrNotExist) && os.MkdirAll(a.responses(), 0o700) == nil {
			rewatch()
		}
		if time.Since(tidied) > time.Minute {
			tidied = time.Now()
			a.removeOldAnswers()
		}
		unfinished := a.answerAll(ctx)
		a.noteReadAnswers()
		if a.Export() || unfinished {
			poll.Reset(hurryEvery)
		} else {
			poll.Reset(pollEvery)
		}
	}
}

// Pause stops the taking of commands.
func (a *Adapter) Pause() {
	a.stop()
	<-a.done
}

// Close comes once all threads are at rest. It leaves their last status, removes the manifest and frees the number.
func (a *Adapter) Close() error {
	a.Pause()
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return nil
	}
	for _, t := range a.tabs {
		t.holds = nil
	}
	a.export()
	a.closed = true
	err := os.Remove(a.Manifest())
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return errors.Join(err, a.lock.Close())
}
