package engine

import (
	"fmt"
	"maps"
	"strings"

	"fanout/helpers/internal/evidence"
	"fanout/helpers/internal/thread"
	"fanout/helpers/tool"
)

// recordChanges works after a stop and after the run too, since a command's changes are found late.
func (e *Engine) recordChanges(n *node, changes []tool.Change) {
	// If the log cannot be written, halt has said so.
	_ = e.update(func(tx *txn) error {
		// What turns up after an undo is not a resting thread's doing, and must not take the undo's place.
		if late := n.Undone && n.Status.AtRest(); len(changes) > 0 && !e.closed && !late && !n.Deleted {
			tx.changed(n, &thread.Changed{Changes: changes})
		}
		return nil
	})
}

func (tx *txn) changed(n *node, changed *thread.Changed) {
	tx.durable = true
	tx.add(n, changed)
	for _, change := range changed.Changes {
		author := "the helper " + n.Name
		if changed.Undo {
			author = "the user's undo"
		} else if !n.IsHelper() {
			author = fmt.Sprintf("the agent of %q", n.Name)
		}
		tx.engine.authors[change.Path] = authorship{change.After, author}
	}
}

// authorship is who last changed a file since the project was opened, and to what.
type authorship struct{ hash, name string }

// unseen refuses a write over content that the thread has neither read nor written.
func (r *Run) unseen(path, hash string) error {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	known, looked := r.state.Known[path]
	author := r.engine.authors[path]
	switch {
	case known == hash:
		return nil
	case author.hash == hash:
		return fmt.Errorf("%s was changed by %s, and you have not read it since, so nothing was written; read it whole and write again, or use edit_file", path, author.name)
	case looked:
		return fmt.Errorf("%s was changed by the user or another program since you read it, so nothing was written; read it whole again, or use edit_file", path)
	}
	return fmt.Errorf("%s exists and you have not read it whole, so nothing was written; do so first, or use edit_file", path)
}

// listedFiles is how many changed files a report names.
const listedFiles = 100

// vouch adds to an outcome what the app itself knows of the run.
func vouch(outcome *thread.Outcome, state *thread.State, report string) {
	outcome.References = evidence.Check(report, state.Anchor, state.Seen)
	for i, reference := range outcome.References {
		if changed := outdated(state, reference); changed != "" {
			outcome.References[i].Standing = thread.Unverified
			outcome.References[i].Why = "The helper ran it, but " + changed + " has changed since."
		}
	}
	files := state.Ledger.Files()
	outcome.Files, outcome.FileCount = files[:min(len(files), listedFiles)], len(files)
	outcome.RestsOn = maps.Clone(state.RestsOn)
}

// outdated names a file that a verified check ran on, and that the helper has since seen or made otherwise.
func outdated(state *thread.State, reference thread.Reference) string {
	if reference.Kind != "check" || reference.Standing != thread.Verified {
		return ""
	}
	for _, seen := range state.Seen {
		for _, ranOn := range seen.Evidence {
			if seen.Call.ID == reference.Call && ranOn.Hash != "" && ranOn.Hash != state.RestsOn[ranOn.Source] {
				return ranOn.Source
			}
		}
	}
	return ""
}

// Ledger returns what a thread has changed.
func (e *Engine) Ledger(id string) (ledger thread.Ledger, err error) {
	view, _, err := e.Live(id)
	if err == nil && view.Edits > 0 {
		err = e.options.Store.Replay(id, 0, view.Last, ledger.Apply)
	}
	return ledger, err
}

// Undo passes a thread's ledger to revert, which writes the files and returns
// what it changed. That is recorded, and the thread and its parent are told.
func (e *Engine) Undo(id string, revert func(thread.Ledger) ([]tool.Change, error)) error {
	e.undoing.Lock()
	defer e.undoing.Unlock()
	ledger, err := e.Ledger(id)
	if err != nil {
		return err
	}
	if err := e.command(id, func(_ *txn, n *node) error {
		switch {
		case !n.Status.AtRest():
			return refuse("%s is still at work; stop it first", n.Name)
		case !ledger.Undone && len(ledger.Files()) == 0:
			return refuse("%s has changed no files", n.Name)
		}
		for _, change := range ledger.Changes {
			if owner := e.owner(&node{}, change.Path); owner != nil {
				return refuse("%s belongs to %s until it ends; wait for it, or stop it", change.Path, owner.Name)
			}
		}
		return nil
	}); err != nil {
		return err
	}
	changes, err := revert(ledger)
	if err != nil {
		return err
	}
	return e.command(id, func(tx *txn, n *node) error {
		tx.changed(n, &thread.Changed{Changes: changes, Undo: true})
		var paths []string
		for _, file := range thread.Net(ledger.Changes) {
			paths = append(paths, file.Path)
		}
		verb := map[bool]string{true: "undid", false: "restored"}[n.Undone]
		files := thread.Shorten(strings.Join(paths, ", "), 2000)
		for told := n; told != nil; told = told.parent {
			whose := n.Name + "'s"
			if told == n {
				whose = "this thread's"
			}
			tx.add(told, &thread.Input{
				Source: thread.Notice, Note: fmt.Sprintf("You %s %s changes to %s.", verb, whose, files),
				Text: fmt.Sprintf("The user %s %s changes to %s. Leave that as it is, and read these files again before you rely on them.", verb, whose, files),
			})
		}
		return nil
	})
}

// RunAgain has a helper redo its task because files that it rested on have changed.
func (e *Engine) RunAgain(id string, changed []string) error {
	return e.command(id, func(tx *txn, n *node) error {
		if !n.Reports() || !n.Status.AtRest() {
			return refuse("only a helper that has ended can run again, and %s is %s", n.Name, n.Status)
		}
		text := "The user asks you to do your task again, on the files as they are now, and to write a whole new report."
		if len(changed) > 0 {
			text += " These have changed: " + strings.Join(changed, ", ") + "."
		}
		tx.add(n, &thread.Input{Source: thread.Notice, Afresh: true, Text: text, Note: "You asked for the task to be run again."})
		tx.notify(n.parent, "The user has asked "+n.Name+" to do its task again. Its new report will replace the last.")
		tx.begin(n, false)
		return nil
	})
}
