package helpers

import (
	"fanout/helpers/internal/thread"
	"fanout/helpers/internal/timeline"
	"fanout/helpers/tool"
)

// Ledger returns what a thread has changed.
func (p *Project) Ledger(id string) (Ledger, error) { return p.engine.Ledger(id) }

// Undo passes a resting thread's ledger to revert, which takes its changes back
// and returns what that changed. The thread and its parent are told. Undoing an
// undo restores the thread's changes.
func (p *Project) Undo(id string, revert func(Ledger) ([]tool.Change, error)) (files []FileChange, err error) {
	err = p.engine.Undo(id, func(ledger Ledger) ([]tool.Change, error) {
		changes, err := revert(ledger)
		files = thread.Net(changes)
		return changes, err
	})
	return files, err
}

// RunAgain has a helper redo its task, telling it which files have changed since its last report.
func (p *Project) RunAgain(id string) error {
	helper, err := p.Find(id)
	if err != nil {
		return err
	}
	var last []Row
	if helper.Parent != nil {
		if err := p.withTimeline(*helper.Parent, func(t *timeline.Timeline, _ Live) {
			for _, row := range t.Reports() {
				if row.Threads[0].ID == helper.ID {
					last = []Row{row}
				}
			}
		}); err != nil {
			return err
		}
	}
	var changed []string
	for _, stale := range p.stale(last) {
		changed = stale.Files
	}
	return p.engine.RunAgain(helper.ID, changed)
}
