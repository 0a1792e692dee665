package helpers

import (
	"fanout/helpers/internal/thread"
	"fanout/helpers/internal/timeline"
	"fanout/helpers/tool"
)

// Ledger returns what a thread has changed.
func (p *Project) Ledger(id string) (Ledger, error) { return p.engine.Ledger(id) }

// RecordChanges adds to a thread's ledger what was found only after a crash.
// With lingering, no call was running, only processes that one had left.
func (p *Project) RecordChanges(id string, changes []tool.Change, lingering bool) {
	p.engine.RecordChanges(id, changes, lingering)
}

// Revert passes a resting thread's ledger to write, which undoes or redoes all of it or a part. It calls
// record with its plan before it writes, and again when it has ended. The thread and its parent are told.
func (p *Project) Revert(id string, write func(ledger Ledger, record func(Reverted) error) error) error {
	return p.engine.Revert(id, write)
}

// Net sums changes up by file.
func Net(changes []tool.Change) []FileChange { return thread.Net(changes) }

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
