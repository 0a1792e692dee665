package project

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/changes"
	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// UndoRequest takes a thread's changes back or, if they are undone, restores them.
type UndoRequest struct {
	Thread string `json:"thread"`
	// Redo, if given, is which of the two is meant. It takes up what the last one left, and a mere repeat is refused.
	Redo *bool `json:"redo,omitempty"`
	// Uncertain says what to do with changes that something else may have made:
	// keep or revert. If there are any and it is empty, nothing is written.
	Uncertain string `json:"uncertain,omitempty"`
	// Revert names files whose uncertain changes go, although the others' are kept.
	Revert []string `json:"revert,omitempty"`
	// Skip names files to leave as they are. With SkipConflicts, so are all that have a conflict.
	Skip          []string `json:"skip,omitempty"`
	SkipConflicts bool     `json:"skipConflicts,omitempty"`
}

// UndoResponse has the files that were written. With Refused there are none, because of the conflicts; otherwise those were skipped.
type UndoResponse struct {
	Files     []helpers.FileChange `json:"files"`
	Undone    bool                 `json:"undone"`
	Conflicts []changes.Conflict   `json:"conflicts"`
	Refused   bool                 `json:"refused,omitempty"`
	// Uncertain says that the conflicts are changes of uncertain author, which the request must decide on.
	Uncertain bool `json:"uncertain,omitempty"`
	// Redo says which of the two it was. Left has the files that it kept or skipped.
	Redo bool                 `json:"redo,omitempty"`
	Left []helpers.FileChange `json:"left,omitempty"`
	// Incomplete says that commands may have changed other files unseen, which are not undone.
	Incomplete bool `json:"incomplete,omitempty"`
	// Saved is a folder with copies of the files that commands had changed, as the undo found them.
	Saved string `json:"saved,omitempty"`
}

// record returns what a thread has changed, and the tracker that has the contents.
func (p *Project) record(t helpers.Thread) (helpers.Ledger, *changes.Tracker, error) {
	ledger, err := p.Core.Ledger(t.ID)
	if err != nil {
		return ledger, nil, err
	}
	store, err := p.worktreeStore(t)
	if store != "" {
		return ledger, changes.New(p.Dir, store, p.Disk), nil
	}
	return ledger, p.changes, err
}

// Diff returns the unified diff of a thread's own changes to one file.
func (p *Project) Diff(t helpers.Thread, path string) (none say.Text, err error) {
	ledger, tracker, err := p.record(t)
	if err != nil {
		return none, err
	}
	return tracker.Diff(ledger.ToRevert(false), path)
}

// doubtsWithDiffs is how many uncertain files come with their diffs. A build can leave thousands.
const doubtsWithDiffs = 20

func (p *Project) doubts(ledger []tool.Change, paths []string) (conflicts []changes.Conflict) {
	for i, path := range paths {
		doubt := changes.Conflict{Path: path, Reason: changes.Doubt}
		if i < doubtsWithDiffs {
			// Without a diff, the reason still stands.
			doubt.Diff, _ = p.changes.Diff(ledger, path)
		}
		conflicts = append(conflicts, doubt)
	}
	return conflicts
}

// choice works out what a request means for a ledger.
func (in UndoRequest) choice(thread string, ledger helpers.Ledger) (changes.Choice, error) {
	choice := changes.Choice{Thread: thread, Redo: ledger.Undone, Again: ledger.CutShort, Skip: in.Skip, SkipConflicts: in.SkipConflicts}
	if in.Redo != nil {
		choice.Redo = *in.Redo
	} else if in.Uncertain == "revert" && !ledger.CutShort && slices.ContainsFunc(ledger.Files(), func(f helpers.FileChange) bool { return f.Uncertain }) {
		// To ask for the changes that an undo kept is not to ask for a redo.
		choice.Redo = false
	}
	list, ticked := ledger.ToRevert(choice.Redo), map[string]bool{}
	if choice.Redo != ledger.Undone && len(helpers.Net(list)) == 0 && (choice.Redo || !ledger.Incomplete) {
		if choice.Redo {
			return choice, say.Refuse("nothing is left to restore: that has been done already, or the thread has changed files since its undo")
		}
		return choice, say.Refuse("that has been done already")
	}
	recorded := map[string]bool{}
	for _, change := range list {
		recorded[change.Path] = true
	}
	for _, path := range slices.Concat(in.Skip, in.Revert) {
		if !recorded[path] {
			return choice, say.Refuse("no change to %s is recorded", path)
		}
	}
	for _, path := range in.Revert {
		ticked[path] = true
	}
	switch in.Uncertain {
	case "keep", "revert":
		choice.Ticked = func(path string) bool { return in.Uncertain == "revert" || ticked[path] }
	case "":
	default:
		return choice, say.Refuse("uncertain takes keep or revert")
	}
	return choice, nil
}

// Undo takes back a thread's changes, or restores them.
func (p *Project) Undo(found helpers.Thread, in UndoRequest) (out UndoResponse, err error) {
	if store, err := p.worktreeStore(found); err != nil || store != "" {
		return out, cmp.Or(err, error(say.Refuse("%s worked in a git worktree, not in your files; its commits are on the run's branch, where git can revert them", found.Name)))
	}
	out = UndoResponse{Files: []helpers.FileChange{}, Conflicts: []changes.Conflict{}}
	err = p.Core.Revert(found.ID, func(ledger helpers.Ledger, record func(helpers.Reverted) error) error {
		choice, err := in.choice(found.ID, ledger)
		if err != nil {
			return err
		}
		list := ledger.ToRevert(choice.Redo)
		if out.Redo, out.Undone, out.Incomplete = choice.Redo, ledger.Undone, ledger.Incomplete && !choice.Redo; out.Incomplete && len(list) == 0 {
			return nil
		}
		did, err := p.revert(list, choice, func(plan []tool.Change) error {
			return record(helpers.Reverted{Redo: choice.Redo, Planned: true, Changes: plan})
		}, &out)
		if err != nil {
			return err
		}
		if did.Took == nil {
			out.Refused, out.Left = len(out.Conflicts) > 0, helpers.Net(list)
			return nil
		}
		done := helpers.Reverted{Redo: choice.Redo, Changes: did.Made, Took: did.Took}
		ledger.Revert(done)
		out.Files, out.Left, out.Undone, out.Saved = helpers.Net(did.Made), helpers.Net(ledger.ToRevert(choice.Redo)), ledger.Undone, did.Saved
		done.Partial = len(out.Left) > 0 || out.Incomplete
		return record(done)
	})
	return out, err
}

// revert puts in out what stood in the way.
func (p *Project) revert(list []tool.Change, choice changes.Choice, announce func([]tool.Change) error, out *UndoResponse) (changes.Outcome, error) {
	did, err := p.changes.Revert(list, choice, announce)
	out.Conflicts, out.Uncertain = append(out.Conflicts, p.doubts(list, did.Doubts)...), did.Doubts != nil
	out.Conflicts = append(out.Conflicts, did.Conflicts...)
	return did, err
}

// ledgers is the project's changes.Ledgers.
func (p *Project) ledgers() (map[string][]tool.Change, error) {
	all := map[string][]tool.Change{}
	for _, t := range p.threads() {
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
	_ = p.tidySeen()
	stores, _ := fs.Glob(os.DirFS(p.worktreeStores()), "*/*")
	for _, store := range stores {
		_ = changes.Upgrade(filepath.Join(p.worktreeStores(), store))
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
		if !slices.ContainsFunc(threads, func(t helpers.Thread) bool { return strings.HasPrefix(t.ID, run.Name()) }) {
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
