package api

import "fanout/helpers"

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
}

// UndoResponse has either the files that were written, or conflicts and none.
type UndoResponse struct {
	Files     []helpers.FileChange `json:"files"`
	Undone    bool                 `json:"undone"`
	Conflicts []Conflict           `json:"conflicts"`
}

// Conflict is a file in which a thread's change cannot be taken back.
type Conflict struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Diff shows the later change that collides with it, if the file is text.
	Diff string `json:"diff"`
}
