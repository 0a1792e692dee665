package api

import (
	"fanout/app/internal/project"
	"fanout/helpers"
	"fanout/helpers/say"
)

// ChangesResponse lists the files that a thread has changed, without those that have been undone.
type ChangesResponse struct {
	Files  []helpers.FileChange `json:"files"`
	Undone bool                 `json:"undone"`
	// Redoable says that there are undone changes to restore, as there can be after a redo that left some.
	Redoable bool `json:"redoable,omitempty"`
	// Incomplete says that commands may have changed other files unseen, and CutShort that the last undo or redo did not end.
	Incomplete bool `json:"incomplete,omitempty"`
	CutShort   bool `json:"cutShort,omitempty"`
}

// DiffRequest asks for the unified diff of a thread's own changes to one file.
type DiffRequest struct{ Thread, Path string }

// The routes of changes and undo.
var (
	ListChanges = route("changes", onThread|reads, func(c *call, _ ThreadRequest) (ChangesResponse, error) {
		ledger, err := c.Core.Ledger(c.thread.ID)
		return ChangesResponse{ledger.Files(), ledger.Undone, len(ledger.ToRevert(true)) > 0, ledger.Incomplete, ledger.CutShort}, err
	})
	Diff = route("diff", onThread|reads, func(c *call, in DiffRequest) (say.Text, error) { return c.Diff(c.thread, in.Path) })
	Undo = route("undo", onThread, func(c *call, in project.UndoRequest) (project.UndoResponse, error) { return c.Undo(c.thread, in) })
)
