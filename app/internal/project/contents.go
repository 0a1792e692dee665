package project

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/changes"
	"fanout/helpers"
	"fanout/helpers/tool"
)

// ledgers is the project's changes.Ledgers.
func (p *Project) ledgers() (map[string][]tool.Change, error) {
	all := map[string][]tool.Change{}
	for _, t := range p.threads() {
		if t.Deleted {
			continue
		}
		ledger, err := p.Core.Ledger(t.ID)
		if err != nil {
			return nil, err
		}
		all[t.ID] = slices.Concat(ledger.ToRevert(false), ledger.ToRevert(true))
	}
	return all, nil
}

// recoverContents finishes what a crash left of recording and deleting. What cannot be removed now is tried again at the next start.
func (p *Project) recoverContents() {
	p.changes.Recover(p.Core.RecordChanges)
	_ = p.changes.Tidy(p.ledgers)
	_ = p.dropWorktreeContents()
	runs, _ := os.ReadDir(p.worktreeStores())
	for _, run := range runs {
		dir := filepath.Join(p.worktreeStores(), run.Name())
		workers, _ := os.ReadDir(dir)
		for _, worker := range workers {
			_ = changes.Upgrade(filepath.Join(dir, worker.Name()))
		}
	}
}

func (p *Project) worktreeStores() string { return filepath.Join(p.data(), "worktree-contents") }

// dropWorktreeContents removes the stores of deleted runs. A run's id is that of its first thread.
func (p *Project) dropWorktreeContents() (err error) {
	runs, _ := os.ReadDir(p.worktreeStores())
	if len(runs) == 0 {
		return nil
	}
	threads := p.threads()
	for _, run := range runs {
		if !slices.ContainsFunc(threads, func(t helpers.Thread) bool { return !t.Deleted && strings.HasPrefix(t.ID, run.Name()) }) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(p.worktreeStores(), run.Name())))
		}
	}
	return err
}

func (p *Project) worktreeContents(run, worker string) string {
	return filepath.Join(p.worktreeStores(), run[:8], worker)
}

// worktreeStore returns the folder with the earlier contents of a thread that worked in a worktree, or else "".
func (p *Project) worktreeStore(t helpers.Thread) (string, error) {
	if t.Tier == nil {
		return "", nil
	}
	run, err := p.Core.Tree(t.ID)
	if err != nil || run.Branch == "" {
		return "", err
	}
	return p.worktreeContents(run.ID, t.Name), nil
}
