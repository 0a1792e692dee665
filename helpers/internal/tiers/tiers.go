// Package tiers runs a task tree as Manager and Worker threads. A Clock observes
// them, puts transitions on an EventBus in the log, and a Reactor acts on those.
package tiers

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/tiers/repo"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// Means are what the app gives runs to work with.
type Means struct {
	// Worktrees is a folder for the runs' checkouts: absolute, with symbolic links resolved.
	Worktrees string
	// Exec runs git and gh.
	Exec repo.Exec
	// Confine, if set, runs git's hooks in mode auto.
	Confine repo.Confine
	// Workspace returns the tools for the project's folder or a worktree, and a
	// function that ends what they started. Acceptance commands use the one named shell.
	Workspace func(dir string) (tools []tool.Tool, release func())
}

// Options is what runs work with.
type Options struct {
	Means
	Engine *engine.Engine
	// Project is the project's folder.
	Project string
	// Encoding returns what a file that is not Unicode is taken to be in.
	Encoding func() text.Encoding
	// Text returns a thread's timeline.
	Text    func(id string) (string, error)
	Changed func()
}

// Runs are the task-tree runs of one project. At most one is up, since they share its status files.
type Runs struct {
	options  Options
	revision atomic.Int64
	// starting lets one up or close happen at a time.
	starting sync.Mutex
	closed   bool

	loading sync.Mutex
	loaded  map[string]*run
}

// index is the stream that has a run's id for each time that it went up.
const index = "trees"

// interrupted is why a run stops when the app closes or dies.
var interrupted = halt{say.F("Interrupted when Fanout closed.")}

// New reads nothing until it is asked to.
func New(options Options) *Runs { return &Runs{options: options, loaded: map[string]*run{}} }

// Revision rises whenever a run changes.
func (t *Runs) Revision() int64 { return t.revision.Load() }

// ids lists the runs, the latest to go up first.
func (t *Runs) ids() (ids []string, err error) {
	err = engine.Records(t.options.Engine, index, func(_ int64, id string) {
		ids = slices.Insert(slices.DeleteFunc(ids, func(other string) bool { return other == id }), 0, id)
	})
	return slices.DeleteFunc(ids, func(id string) bool {
		_, _, deleted := t.options.Engine.Live(id)
		return deleted != nil
	}), err
}

// find returns the run that a thread is a tier of or, for "", the latest.
func (t *Runs) find(id string) (*run, error) {
	if id == "" {
		ids, err := t.ids()
		if err != nil {
			return nil, err
		} else if ids == nil {
			return nil, errNoRun
		}
		id = ids[0]
	}
	view, _, err := t.options.Engine.Live(id)
	switch {
	case err != nil:
		return nil, err
	case view.Tier == nil:
		return nil, say.Refuse("%s is not a tier of a task tree", view.Name)
	case view.Parent != "":
		return t.find(view.Parent)
	}
	t.loading.Lock()
	defer t.loading.Unlock()
	if t.loaded[id] == nil {
		r := &run{Runs: t, id: id}
		if err := engine.Records(t.options.Engine, Stream(id), r.apply); err != nil {
			return nil, err
		}
		t.loaded[id] = r
	}
	return t.loaded[id], nil
}

var errNoRun = say.Refuse("no task tree has been run in this project; start one with `fanout up TREE`")

// View describes the run that a thread is a tier of or, for "", the latest. It is nil if there is none.
func (t *Runs) View(id string) (*Run, error) {
	r, err := t.find(id)
	if err == errNoRun {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var view Run
	return &view, r.update(func(tx txn) { view = tx.view() })
}

// Tier returns the thread that a name such as tier2 means in the latest run, or "".
func (t *Runs) Tier(name string) (id string, err error) {
	if !strings.Contains(strings.ToLower(name), "tier") {
		return "", nil
	}
	r, err := t.find("")
	if err == errNoRun {
		return "", nil
	} else if err != nil {
		return "", err
	}
	var choices []string
	for _, each := range named(r.sessions, name) {
		id, choices = each.thread, append(choices, each.thread+"  "+each.SessionID)
	}
	if len(choices) > 1 {
		return "", say.Refuse("%s has %d Workers; give the id or the name of one:\n%s", name, len(choices), strings.Join(choices, "\n"))
	}
	return id, nil
}

// Down stops the run that is up, and returns it once all its processes are gone.
func (t *Runs) Down() (*Run, error) {
	t.starting.Lock()
	defer t.starting.Unlock()
	if !t.halt(halt{say.F("Stopped by the user.")}) {
		return nil, say.Refuse("no task tree is running in this project")
	}
	return t.View("")
}

// Close stops the run that is up, for good.
func (t *Runs) Close() {
	t.starting.Lock()
	defer t.starting.Unlock()
	t.closed = true
	t.halt(interrupted)
}

// Current returns the id of the run that is up, or "".
func (t *Runs) Current() string {
	if r, _ := t.up(); r != nil {
		return r.id
	}
	return ""
}

func (t *Runs) up() (*run, *live) {
	t.loading.Lock()
	defer t.loading.Unlock()
	for _, r := range t.loaded {
		r.mu.Lock()
		now := r.live
		r.mu.Unlock()
		if now != nil {
			return r, now
		}
	}
	return nil, nil
}

func (t *Runs) halt(cause halt) bool {
	_, now := t.up()
	if now != nil {
		now.stop(cause)
		<-now.done
	}
	return now != nil
}
