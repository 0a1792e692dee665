package api

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"fanout/app/internal/changes"
	"fanout/app/internal/config"
	"fanout/helpers"
	"fanout/helpers/tool"
)

// The routes of changes, undo and stale reports.
var (
	ListChanges = route[ThreadRequest, ChangesResponse]("changes")
	Diff        = route[DiffRequest, Text]("diff")
	Undo        = route[UndoRequest, UndoResponse]("undo")
	RunAgain    = route[ThreadRequest, Empty]("runAgain")
	SetLimits   = route[helpers.Limits, Empty]("limits")
)

// ChangesResponse lists the files that a thread has changed. It is empty once they are undone.
type ChangesResponse struct {
	Files  []helpers.FileChange `json:"files"`
	Undone bool                 `json:"undone"`
}

// DiffRequest asks for the unified diff of a thread's own changes to one file.
type DiffRequest struct {
	Thread string `json:"thread"`
	Path   string `json:"path"`
}

// UndoRequest takes a thread's changes back or, if they are undone, restores them.
type UndoRequest struct {
	Thread string `json:"thread"`
	// Redo, if given, is which of the two is meant, so that a repeat is refused.
	Redo *bool `json:"redo,omitempty"`
	// Uncertain says what to do with changes that something else may have made:
	// keep or revert. If there are any and it is empty, nothing is written.
	Uncertain string `json:"uncertain,omitempty"`
}

// UndoResponse has either the files that were written, or conflicts and none.
type UndoResponse struct {
	Files     []helpers.FileChange `json:"files"`
	Undone    bool                 `json:"undone"`
	Conflicts []Conflict           `json:"conflicts"`
	// Uncertain says that the conflicts are changes of uncertain author, which the request must decide on.
	Uncertain bool `json:"uncertain,omitempty"`
}

// Conflict is a file in which a thread's change cannot be taken back.
type Conflict struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Diff shows the later change that collides with it, if the file is text.
	Diff string `json:"diff"`
}

var errCollision = errors.New("the changes collide")

func (s *Server) routeChanges() {
	onThread(s, ListChanges, func(p *helpers.Project, id string, _ ThreadRequest) (ChangesResponse, error) {
		ledger, err := p.Ledger(id)
		return ChangesResponse{ledger.Files(), ledger.Undone}, err
	})
	onThread(s, RunAgain, func(p *helpers.Project, id string, _ ThreadRequest) (Empty, error) {
		return Empty{}, p.RunAgain(id)
	})
	inProject(s, Diff, diff)
	inProject(s, Undo, undo)
	changeApp(s, SetLimits, func(_ context.Context, _ *session, in helpers.Limits) error {
		if in.CostUSD < 0 || in.Minutes < 0 || in.Steps < 0 {
			return helpers.Refusal("a limit cannot be negative; 0 means the default")
		}
		return s.options.Config.Update(func(saved *config.Settings) { saved.Limits = config.Limits(in) })
	})
}

// limits returns the user's caps, with the defaults where there are none.
func (s *Server) limits() helpers.Limits {
	saved, _ := s.options.Config.Settings()
	usual := helpers.DefaultLimits()
	return helpers.Limits{
		CostUSD: cmp.Or(max(saved.Limits.CostUSD, 0), usual.CostUSD),
		Minutes: cmp.Or(max(saved.Limits.Minutes, 0), usual.Minutes),
		Steps:   cmp.Or(max(saved.Limits.Steps, 0), usual.Steps),
	}
}

func diff(open *session, in DiffRequest) (Text, error) {
	found, err := open.project.Find(in.Thread)
	if err != nil {
		return Text{}, err
	}
	ledger, err := open.project.Ledger(found.ID)
	if err != nil {
		return Text{}, err
	}
	tracker := open.changes
	if store, err := worktreeStore(open, found); err != nil {
		return Text{}, err
	} else if store != "" {
		tracker = changes.New(open.dir, store)
	}
	text, err := tracker.Diff(ledger.Changes, in.Path)
	return Text{text}, err
}

func doubts(open *session, ledger helpers.Ledger) (conflicts []Conflict) {
	listed := map[string]bool{}
	for _, change := range ledger.Changes {
		if change.Uncertain && !listed[change.Path] {
			listed[change.Path] = true
			// Without a diff, the reason still stands.
			diff, _ := open.changes.Diff(ledger.Changes, change.Path)
			conflicts = append(conflicts, Conflict{change.Path, "something else that ran at the time may have made this change", diff})
		}
	}
	return conflicts
}

func undo(open *session, in UndoRequest) (out UndoResponse, err error) {
	found, err := open.project.Find(in.Thread)
	if err != nil {
		return out, err
	}
	if store, err := worktreeStore(open, found); err != nil || store != "" {
		return out, cmp.Or(err, error(helpers.Refusal(found.Name+" worked in a git worktree, not in your files; its commits are on the run's branch, where git can revert them")))
	}
	out = UndoResponse{Files: []helpers.FileChange{}, Conflicts: []Conflict{}}
	files, err := open.project.Undo(found.ID, func(ledger helpers.Ledger) ([]tool.Change, error) {
		if out.Undone = ledger.Undone; in.Redo != nil && *in.Redo != ledger.Undone {
			return nil, helpers.Refusal("that has been done already")
		}
		own := slices.DeleteFunc(slices.Clone(ledger.Changes), func(change tool.Change) bool { return change.Uncertain })
		switch {
		case ledger.Undone || len(own) == len(ledger.Changes) || in.Uncertain == "revert":
			own = ledger.Changes
		case in.Uncertain != "keep":
			out.Conflicts, out.Uncertain = doubts(open, ledger), true
			return nil, errCollision
		case len(own) == 0:
			return nil, helpers.Refusal("none of its changes is certainly its own, so there is nothing else to undo")
		}
		made, conflicts, err := open.changes.Revert(own)
		for _, conflict := range conflicts {
			out.Conflicts, err = append(out.Conflicts, Conflict(conflict)), errCollision
		}
		return made, err
	})
	if errors.Is(err, errCollision) {
		return out, nil
	}
	out.Files, out.Undone = files, !out.Undone
	return out, err
}
