package tiers

import (
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/internal/tiers/tree"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// RunStatus is where a run stands.
type RunStatus string

// The statuses. A run is Starting until its commands are approved and its worktrees made.
const (
	Planned   RunStatus = "planned"
	Starting  RunStatus = "starting"
	Running   RunStatus = "running"
	Stopped   RunStatus = "stopped"
	Failed    RunStatus = "failed"
	Completed RunStatus = "completed"
)

// TaskState is how far a task has come.
type TaskState string

// The states of a task. Blocked is by a dependency, and Skipped was done before the run.
const (
	Pending  TaskState = "pending"
	Blocked  TaskState = "blocked"
	Working  TaskState = "working"
	Checking TaskState = "checking"
	Stuck    TaskState = "failed"
	Done     TaskState = "done"
	Skipped  TaskState = "skipped"
)

// CheckState is one of not-run, running, passed, failed and waived.
type CheckState string

// Run describes a run as it is now or, if it is Planned, as it would be.
type Run struct {
	// ID is that of the first tier's thread.
	ID     string    `json:"id"`
	Name   string    `json:"name"`
	File   string    `json:"file"`
	Depth  int       `json:"depth"`
	Status RunStatus `json:"status"`
	// Settings are the first tier's, and Publish says that a pull request is opened at the end. A plan has neither.
	Settings *thread.Settings `json:"settings,omitempty"`
	Publish  bool             `json:"publish,omitempty"`
	// Reason says why it stopped or failed, or why its pull request could not be opened.
	Reason say.Text `json:"reason,omitzero"`
	// Branch is empty for a run that works in place, or that ended before any work.
	Branch      string `json:"branch,omitempty"`
	PullRequest string `json:"pullRequest,omitempty"`
	// Remote is set when the branch can be pushed there and a pull request opened.
	Remote string `json:"remote,omitempty"`
	// Commands are what the user can run to take the work further.
	Commands []string   `json:"commands,omitempty"`
	Notes    []say.Text `json:"notes,omitempty"`
	Sessions []Session  `json:"sessions"`
	// Tasks are in pre-order, the root first.
	Tasks []Task `json:"tasks"`
}

// Workers counts the sessions of the last tier.
func (r *Run) Workers() int { return len(r.Sessions) - r.Depth + 1 }

// Session is one tier's thread.
type Session struct {
	tree.Protocol
	Thread   string   `json:"thread"`
	Complete bool     `json:"complete"`
	Evidence say.Text `json:"evidence,omitzero"`
}

// Task is a leaf or a group.
type Task struct {
	ID           string    `json:"id"`
	Parent       string    `json:"parent,omitempty"`
	Name         string    `json:"name"`
	Description  string    `json:"description,omitempty"`
	Depth        int       `json:"depth"`
	Leaf         bool      `json:"leaf"`
	Dependencies []string  `json:"dependencies,omitempty"`
	State        TaskState `json:"state"`
	// Session and Thread are a leaf's Worker, or the Manager at a group's depth.
	Session  string   `json:"session,omitempty"`
	Thread   string   `json:"thread,omitempty"`
	Evidence say.Text `json:"evidence,omitzero"`
	Checks   []Check  `json:"checks"`
}

// Check is an acceptance criterion with its latest result. One with no Command is never run.
type Check struct {
	Description string     `json:"description,omitempty"`
	Command     string     `json:"command,omitempty"`
	State       CheckState `json:"state"`
	Output      string     `json:"output,omitempty"`
}

func (tx txn) view() Run {
	run := tx.describe(func(s *session) bool { return tx.View(s.thread).Cause == gaveUp })
	run.ID, run.Branch, run.PullRequest = tx.id, tx.Branch, tx.opened
	run.Settings, run.Publish = new(tx.View(tx.id).Settings), tx.publishes
	run.Status, run.Reason = tx.ending.Status, say.Sentences(tx.ending.Reason, tx.unpublished)
	switch {
	case tx.live != nil && !tx.live.started:
		run.Status = Starting
	case tx.live != nil:
		run.Status = Running
	case run.Status == "":
		run.Status, run.Reason = Stopped, interrupted.Text
	}
	for i, each := range tx.sessions {
		run.Sessions[i].Complete = tx.complete(each)
	}
	for i, task := range run.Tasks {
		for j, each := range task.Checks {
			if tx.live != nil && tx.live.checking == (check{task.ID, each.Command}) {
				run.Tasks[i].Checks[j].State = "running"
			}
		}
		if tx.live == nil && (task.State == Working || task.State == Checking) {
			run.Tasks[i].State = Pending
		}
	}
	if route := tx.ending.Route; tx.publishable() {
		run.Remote, run.Commands = route.Remote, route.Commands
	} else if route != nil && tx.opened == "" && !route.Empty {
		run.Commands = route.Commands
	}
	if !tx.begun() && tx.live == nil {
		run.Branch = ""
	}
	run.Notes = append(run.Notes, tx.remarks()...)
	return run
}

var nothingToDo = say.F("Every task is already checked, so there was nothing to do.")

func (s *state) remarks() (notes []say.Text) {
	switch route := s.ending.Route; {
	case s.ending.Status == Completed && !s.begun():
		return []say.Text{nothingToDo}
	case s.Origin == nil:
		return []say.Text{say.F("This folder is not in a git repository, so the run works in place and nothing is merged.")}
	case route == nil || s.opened != "":
	case route.Empty:
		notes = append(notes, say.F("The run made no commits, so there is nothing for a pull request."))
	case route.Remote == "":
		notes = append(notes, say.F("The repository has no remote, so the work stays on its branch."))
	case !route.GH:
		notes = append(notes, say.F("gh is not installed, so nothing was pushed and the work stays on its branch."))
	}
	if s.Origin.Dirty {
		notes = append(notes, say.F("The run began from your last commit. It neither sees nor touches your uncommitted changes."))
	}
	if s.ending.Kept != nil {
		notes = append(notes, say.F("These worktrees were kept, since they have files that are not on the branch: %s", strings.Join(s.ending.Kept, ", ")))
	}
	return notes
}

// describe needs no threads, and so also serves a run that is only planned.
func (s *state) describe(stuck func(*session) bool) Run {
	run := Run{Name: s.Tree.Tasks[0].Name, File: s.File, Depth: s.Tree.Depth, Status: Planned}
	if s.Tree.Assumed != "" {
		run.Notes = []say.Text{say.F("The tree's file is not UTF-8, so it was read as %s. If its text looks wrong, save it as UTF-8, or choose the encoding in Settings.", s.Tree.Assumed)}
	}
	owners, states := map[string]*session{}, map[string]TaskState{}
	for _, each := range s.sessions {
		run.Sessions = append(run.Sessions, Session{Protocol: each.Protocol, Thread: each.thread, Evidence: s.evidence(each.last)})
	}
	for _, worker := range s.workers() {
		for _, id := range worker.Tasks {
			owners[id], states[id] = worker, s.leafState(worker, id, stuck(worker))
		}
	}
	for _, task := range s.Tree.Tasks {
		shown := Task{
			ID: task.ID, Parent: task.Parent, Name: task.Name, Description: text.Clip(task.Description, 500), Depth: task.Depth,
			Leaf: s.Tree.IsLeaf(task.ID), Dependencies: task.Dependencies, State: states[task.ID], Checks: s.describeChecks(task),
		}
		owner := owners[task.ID]
		if !shown.Leaf {
			owner = s.sessions[task.Depth-1]
			shown.State = s.groupState(owner, task.ID, states, stuck(owner))
		}
		if task.Done {
			shown.State = Skipped
		} else {
			shown.Session, shown.Thread = owner.SessionID, owner.thread
		}
		if shown.Leaf && shown.State == Done {
			shown.Evidence = s.evidence(*owner.done[task.ID])
		}
		run.Tasks = append(run.Tasks, shown)
	}
	return run
}

func (s *state) leafState(worker *session, id string, stuck bool) TaskState {
	switch claim := s.claiming(worker); {
	case worker.done[id] != nil:
		return Done
	case claim != nil && slices.Contains(claim.Tasks, id):
		return Checking
	case worker.released[id] > 0 && stuck:
		return Stuck
	case worker.released[id] > 0:
		return Working
	case s.blocked(id):
		return Blocked
	}
	return Pending
}

func (s *state) groupState(manager *session, id string, leaves map[string]TaskState, stuck bool) TaskState {
	open := where(s.Tree.Leaves(id), func(leaf string) bool { return manager.done[leaf] == nil && !s.Tree.Task(leaf).Done })
	has := func(states ...TaskState) bool {
		return slices.ContainsFunc(open, func(leaf string) bool { return slices.Contains(states, leaves[leaf]) })
	}
	switch {
	case open == nil:
		return Done
	case s.claiming(manager) != nil:
		return Checking
	case stuck || has(Stuck):
		return Stuck
	case has(Working, Checking, Done):
		return Working
	}
	return Pending
}

func (s *state) describeChecks(task tree.Task) []Check {
	checks := []Check{}
	for _, each := range task.Checks {
		outcome, ran := s.results[check{task.ID, each.Command}]
		shown := Check{Description: each.Description, Command: each.Command, State: "not-run", Output: outcome.Output}
		switch {
		case s.waived[check{task.ID, each.Command}]:
			shown.State = "waived"
		case outcome.Passed:
			shown.State = "passed"
		case ran:
			shown.State = "failed"
		}
		checks = append(checks, shown)
	}
	return checks
}
