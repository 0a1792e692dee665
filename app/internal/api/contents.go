package api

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
func (open *session) ledgers() (map[string][]tool.Change, error) {
	all := map[string][]tool.Change{}
	threads, _ := open.project.Threads(0)
	for _, t := range threads {
		if t.Deleted {
			continue
		}
		ledger, err := open.project.Ledger(t.ID)
		if err != nil {
			return nil, err
		}
		all[t.ID] = slices.Concat(ledger.ToRevert(false), ledger.ToRevert(true))
	}
	return all, nil
}

// recoverContents finishes what a crash left of recording and deleting. What cannot be removed now is tried again at the next start.
func (open *session) recoverContents() {
	open.changes.Recover(open.project.RecordChanges)
	_ = open.changes.Tidy(open.ledgers)
	_ = open.dropWorktreeContents()
	runs, _ := os.ReadDir(open.worktreeStores())
	for _, run := range runs {
		dir := filepath.Join(open.worktreeStores(), run.Name())
		workers, _ := os.ReadDir(dir)
		for _, worker := range workers {
			_ = changes.Upgrade(filepath.Join(dir, worker.Name()))
		}
	}
}

// forgetting calls erase, which deletes threads, and then removes the contents that only they had stored.
func (open *session) forgetting(erase func() error) error {
	if err := open.changes.Forget(erase, open.ledgers); err != nil {
		return err
	}
	return open.dropWorktreeContents()
}

func (open *session) worktreeStores() string { return filepath.Join(open.data, "worktree-contents") }

// dropWorktreeContents removes the stores of deleted runs. A run's id is that of its first thread.
func (open *session) dropWorktreeContents() (err error) {
	runs, _ := os.ReadDir(open.worktreeStores())
	if len(runs) == 0 {
		return nil
	}
	threads, _ := open.project.Threads(0)
	for _, run := range runs {
		if !slices.ContainsFunc(threads, func(t helpers.Thread) bool { return !t.Deleted && strings.HasPrefix(t.ID, run.Name()) }) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(open.worktreeStores(), run.Name())))
		}
	}
	return err
}
