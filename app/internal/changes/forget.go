package changes

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"fanout/helpers/tool"
)

// Ledgers returns, for every thread that there is, all the changes that an undo or a redo could revert.
type Ledgers func() (map[string][]tool.Change, error)

func (t *Tracker) owedFile() string { return filepath.Join(t.store.dir, "sweep") }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Forget calls erase, which deletes threads, and then drops all that only they had stored.
func (t *Tracker) Forget(erase func() error, ledgers Ledgers) error {
	// If this fails there is no store, or else Tidy cannot finish the work after a crash.
	_ = os.WriteFile(t.owedFile(), nil, 0o600)
	if err := erase(); err != nil {
		_ = os.Remove(t.owedFile())
		return err
	}
	t.lock()
	defer t.unlock()
	return t.collect(ledgers)
}

// Tidy finishes a Forget that was cut short, or that the first release left undone.
func (t *Tracker) Tidy(ledgers Ledgers) error {
	t.lock()
	defer t.unlock()
	if exists(t.owedFile()) || outdated(t.store.dir) {
		return t.collect(ledgers)
	}
	return nil
}

// outdated reports whether a store's baseline may be the first release's, which held secrets too.
func outdated(dir string) bool {
	return exists(filepath.Join(dir, "index")) || exists(filepath.Join(dir, "baseline")) && !exists(filepath.Join(dir, "tree"))
}

// Upgrade drops the first release's baseline from a store that no Tracker is using.
func Upgrade(dir string) error {
	if !outdated(dir) {
		return nil
	}
	return New("", dir, nil).dropBaseline()
}

func (t *Tracker) collect(ledgers Ledgers) error {
	threads, err := ledgers()
	if err != nil {
		return errors.Join(err, t.dropBaseline())
	}
	t.runs = slices.DeleteFunc(t.runs, func(r *run) bool {
		_, lives := threads[r.env.Thread]
		return !lives
	})
	if len(t.runs) > 0 {
		// This sweeps the baseline, which they need, and can add to their ledgers.
		t.catchUp()
		if threads, err = ledgers(); err != nil {
			return err
		}
	}
	needed := map[string]bool{}
	for _, ledger := range threads {
		for _, c := range ledger {
			needed[c.Before], needed[c.After] = true, true
		}
	}
	for _, s := range t.written {
		needed[s.hash] = true
	}
	err = t.dropBaseline()
	for r := range ranks {
		for _, info := range listing(t.store.inKept(r, "")) {
			if !needed[info.Name()] {
				err = errors.Join(err, os.Remove(t.store.inKept(r, info.Name())))
			}
		}
	}
	t.store.measured = false
	for _, info := range listing(t.savedFor("")) {
		if _, lives := threads[info.Name()]; !lives {
			err = errors.Join(err, os.RemoveAll(t.savedFor(info.Name())))
		}
	}
	if err == nil {
		_ = os.Remove(t.owedFile())
	}
	return err
}

// dropBaseline costs the next command a copy of the project. While one runs, the baseline stays.
func (t *Tracker) dropBaseline() (err error) {
	if len(t.runs) > 0 {
		return nil
	}
	t.tree, t.saved = nil, nil
	clear(t.written)
	for _, name := range []string{"running", "tree", "baseline", "index"} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(t.store.dir, name)))
	}
	return err
}
