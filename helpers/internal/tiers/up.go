package tiers

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/internal/tiers/marker"
	"fanout/helpers/internal/tiers/repo"
	"fanout/helpers/internal/tiers/tree"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const defaultIdle = time.Minute

var roleLabels = map[string]say.Text{tree.Manager: say.F("Manager"), tree.Worker: say.F("Worker")}

// Start says how to run a tree. A run that continues keeps each option that is not given.
type Start struct {
	File string
	// Settings are those of a new run. Each tier of a run that continues has Change applied to its own or, with
	// no Change, gets this model, effort and mode.
	Settings thread.Settings
	Change   func(*thread.Settings)
	// Workers and Idle are 1 and a minute for a new run, if zero. A run that has begun keeps its Workers.
	Workers int
	Idle    time.Duration
	// Publish is the user's approval to push, and to open a pull request. Withhold takes an earlier one back.
	Publish, Withhold bool
	// Afresh starts a new run even if this tree has one.
	Afresh bool
}

// Plan describes the run that a tree would have, and starts nothing.
func Plan(file string, workers int, legacy text.Encoding) (Run, error) {
	planned, err := plan(file, workers, legacy)
	if err != nil {
		return Run{}, err
	}
	var s state
	s.begin(planned)
	return s.describe(func(*session) bool { return false }), nil
}

func plan(file string, workers int, legacy text.Encoding) (planned began, err error) {
	if planned.Tree, err = tree.Read(file, legacy); err == nil {
		planned.Protocols, err = tree.Plan(planned.Tree, cmp.Or(workers, 1))
	}
	planned.File, planned.Threads = file, make([]string, len(planned.Protocols))
	return planned, err
}

// Up starts a tree's run, continues the one that it has, or joins it if that is up. It returns the run's id.
func (t *Runs) Up(ctx context.Context, start Start) (string, error) {
	planned, err := plan(start.File, start.Workers, t.options.Encoding())
	if err = cmp.Or(err, checkSettings(start.Settings)); err != nil {
		return "", err
	}
	if start.Idle < 0 {
		return "", say.Refuse("the idle time cannot be negative")
	}
	if start.Change == nil {
		start.Change = func(s *thread.Settings) {
			s.Model, s.Effort, s.Mode = start.Settings.Model, start.Settings.Effort, start.Settings.Mode
		}
	}
	t.starting.Lock()
	defer t.starting.Unlock()
	if busy, _ := t.up(); busy != nil {
		if start.Afresh || !busy.continues(planned.Tree) {
			return "", say.Refuse("the tree %q is running in this project; stop it first with `fanout down`", busy.Tree.Tasks[0].Name)
		}
		return busy.id, busy.update(func(tx txn) { tx.choosePublish(start) })
	}
	if !start.Afresh {
		switch r, err := t.runOf(planned.Tree); {
		case err != nil:
			return "", err
		case r == nil:
		case r.begun() || start.Workers == 0 || len(r.Protocols) == len(planned.Protocols):
			return r.id, r.resume(ctx, planned.Tree, start)
		default:
			// It has no work to keep, and not the Workers that are asked for, so a new run takes over its options.
			start.Idle, start.Publish = cmp.Or(start.Idle, r.Idle), start.Publish || r.publishes
		}
	}
	planned.Idle = cmp.Or(start.Idle, defaultIdle)
	if err := t.locate(ctx, &planned); err != nil {
		return "", err
	}
	return t.create(planned, start)
}

// EarlierRun describes the run that Up would take up for a file. It is nil if there is none.
func (t *Runs) EarlierRun(file string) (*Run, error) {
	planned, err := plan(file, 1, t.options.Encoding())
	if err != nil {
		return nil, err
	}
	r, err := t.runOf(planned.Tree)
	if r == nil {
		return nil, err
	}
	return t.View(r.id)
}

// runOf finds the latest run of a tree, if it has one.
func (t *Runs) runOf(edited *tree.Tree) (*run, error) {
	ids, err := t.ids()
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		r, err := t.find(id)
		if err != nil {
			return nil, err
		}
		r.mu.Lock()
		own := r.continues(edited)
		r.mu.Unlock()
		if own {
			return r, nil
		}
	}
	return nil, nil
}

func (tx txn) choosePublish(start Start) {
	if publish := (tx.publishes || start.Publish) && !start.Withhold; publish != tx.publishes {
		tx.record(record{Publish: &publish})
	}
}

// locate gives a run the user's latest commit, and a branch that no other has worked on.
func (t *Runs) locate(ctx context.Context, planned *began) error {
	ids, err := t.ids()
	if err != nil {
		return err
	}
	var taken []string
	for _, id := range ids {
		if r, err := t.find(id); err != nil {
			return err
		} else if r.begun() {
			taken = append(taken, r.Branch)
		}
	}
	planned.Branch = ""
	if planned.Origin, err = repo.Inspect(ctx, t.options.Exec, t.options.Project); err == nil && planned.Origin != nil {
		planned.Branch, err = repo.FreeBranch(ctx, t.options.Exec, t.options.Project, planned.Tree.Tasks[0].ID, taken)
	}
	if err != nil {
		return say.Refuse("%v", err)
	}
	return nil
}

func checkSettings(settings thread.Settings) error {
	if settings.Mode == tool.ModePlan {
		return say.Refuse("Workers cannot work in plan mode; choose another mode, or see the plan with --dry-run")
	}
	return engine.CheckSettings(settings)
}

// continues says whether a tree is the run's own. Descriptions, checks and dependencies
// may have been edited, and tasks ticked off, but the tasks must be the same.
func (s *state) continues(edited *tree.Tree) bool {
	return slices.EqualFunc(s.Tree.Tasks, edited.Tasks, func(was, is tree.Task) bool {
		return was.ID == is.ID && was.Parent == is.Parent && was.Name == is.Name && (is.Done || !was.Done)
	})
}

func (t *Runs) create(planned began, start Start) (string, error) {
	if err := t.claimStatusFiles(""); err != nil {
		return "", err
	}
	r := &run{Runs: t}
	// Held so that nobody loads the run from the log before it is among the loaded ones.
	t.loading.Lock()
	defer t.loading.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.transact(func(tx txn) {
		for i, protocol := range planned.Protocols {
			created := &thread.Created{
				Name: protocol.SessionID, Settings: start.Settings,
				Type: &thread.Type{Name: strings.ToLower(protocol.Role), Label: roleLabels[protocol.Role]},
				Tier: &thread.Tier{Number: protocol.Tier, Role: protocol.Role, Title: text.Clip(planned.Tree.Tasks[0].Name, 120)},
			}
			// Each tier above has one session, so a session's supervisor is at its tier's index less one.
			if protocol.Tier > 1 {
				created.Parent, created.Settings.Mode = planned.Threads[protocol.Tier-2], ""
			}
			planned.Threads[i] = tx.Create(created)
		}
		r.id = planned.Threads[0]
		tx.record(record{Began: &planned})
		tx.choosePublish(start)
		tx.Record(index, r.id)
		for _, each := range tx.sessions {
			tx.send(nil, each, thread.SessionProtocol, each.SessionID, say.Plain(fence(each.String())))
		}
	}); err != nil {
		return "", err
	}
	t.loaded[r.id] = r
	r.start()
	return r.id, nil
}

// claimStatusFiles clears the status files unless they are those of this run.
func (t *Runs) claimStatusFiles(id string) error {
	ids, err := t.ids()
	switch {
	case t.closed:
		return say.Errorf("the project is closing")
	case err != nil || ids != nil && ids[0] == id:
		return err
	}
	return marker.Clear(t.options.Project)
}

// Continue takes up a stopped or failed run with its file as it is now, and says whether the thread's run is such a one.
func (t *Runs) Continue(id string) (continued bool, err error) {
	t.starting.Lock()
	defer t.starting.Unlock()
	r, err := t.find(id)
	if err != nil {
		return false, err
	}
	switch busy, _ := t.up(); {
	case busy == r || r.ending.Status == Completed:
		return false, nil
	case busy != nil:
		return false, say.Refuse("another task tree is running in this project; stop it first")
	}
	edited, err := tree.Read(r.File, t.options.Encoding())
	if err != nil {
		return false, err
	} else if !r.continues(edited) {
		return false, say.Refuse("the tasks in %s are no longer those of this run; put them back, or start a new run", filepath.Base(r.File))
	}
	return true, r.resume(context.Background(), edited, Start{File: r.File})
}

// resume goes on with the tree as it is now. Its acceptance commands are put to the user again before any runs.
func (r *run) resume(ctx context.Context, edited *tree.Tree, start Start) error {
	next := r.began
	if !r.begun() && r.ending.Status != Completed {
		if err := r.locate(ctx, &next); err != nil {
			return err
		}
	}
	if err := r.claimStatusFiles(r.id); err != nil {
		return err
	}
	next.File, next.Tree, next.Idle = start.File, edited, cmp.Or(start.Idle, r.Idle)
	if start.Change != nil && r.ending.Status != Completed {
		for i, id := range r.Threads {
			if err := r.options.Engine.Configure(id, func(settings *thread.Settings) {
				// The lower tiers follow the first one's mode.
				mode := settings.Mode
				if start.Change(settings); i > 0 {
					settings.Mode = mode
				}
			}); err != nil {
				return err
			}
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.transact(func(tx txn) {
		tx.choosePublish(start)
		if tx.Record(index, r.id); r.ending.Status != Completed {
			before := state{began: tx.began}
			tx.record(record{Began: &next})
			tx.rebrief(&before)
		}
	})
	if err == nil {
		r.start()
	}
	return err
}

// CheckSend refuses a message to a tier that nothing would watch or check.
func (t *Runs) CheckSend(id string) error {
	view, err := t.View(id)
	switch {
	case err != nil || view.Status == Running || view.Status == Completed:
		return err
	case view.Status == Starting:
		return say.Refuse("the run has not started yet; approve its acceptance commands first")
	}
	return say.Refuse("this tier's run is not up; continue it first, with Resume or `fanout up`")
}
