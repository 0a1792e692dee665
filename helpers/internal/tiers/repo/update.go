package repo

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/whole"
)

const (
	// mergingFile is in a worktree's git folder while Fanout merges there, and names both commits.
	mergingFile = "fanout-merging"
	maxMessage  = 8000
)

// Update commits what a Worker left, merges the run's branch into that, and returns the commit.
// A *Conflict leaves the worktree for the Worker to resolve, and a *Refusal for it to put right.
func (r Repo) Update(ctx context.Context, worker, message string) (commit string, err error) {
	head, err := r.Head(ctx)
	if err != nil {
		return "", err
	}
	w, err := r.worktree(ctx, worker)
	if err != nil {
		return "", err
	}
	if err := w.ensure(ctx, head); err != nil {
		return "", err
	}
	if err := w.git().awaitLocks(ctx); err != nil {
		return "", err
	}
	if err := w.checkConflicts(ctx); err != nil {
		return "", err
	}
	if err := w.unfinished(); err != nil {
		return "", err
	}
	if err := w.leaveOtherBranch(ctx); err != nil {
		return "", err
	}
	h, err := w.hooks(ctx)
	if err != nil {
		return "", err
	}
	if err := w.recommit(ctx, h, head, message); err != nil {
		return "", say.Errorf("the work in %s could not be committed: %w", w.path, err)
	}
	if err := os.RemoveAll(filepath.Join(w.admin, conflictsFile)); err != nil {
		return "", err
	}
	if err := w.merge(ctx, h, head); err != nil {
		return "", err
	}
	return w.git().run(ctx, "rev-parse", "--verify", "HEAD")
}

// unfinished returns an error for an operation whose remaining commits HEAD lacks.
func (w *worktree) unfinished() error {
	switch {
	case w.has("rebase-merge"), w.has("rebase-apply"):
		return say.Errorf("%s is in the middle of a rebase; continue or abort it first", w.path)
	case w.has("sequencer"):
		return say.Errorf("%s is in the middle of a cherry-pick or revert; continue or abort it first", w.path)
	}
	return nil
}

// leaveOtherBranch changes no file. The branch that a Worker has switched to may be the user's,
// which Fanout's commits must not move.
func (w *worktree) leaveOtherBranch(ctx context.Context) error {
	g, own := w.git(), heads+w.branch()
	if branch, err := g.branch(ctx); err != nil || branch == "" || branch == w.branch() {
		return err
	}
	tip, err := g.resolve(ctx, own)
	if err != nil {
		return err
	}
	free := tip == ""
	if !free {
		if free, err = g.contains(ctx, "HEAD", tip); err != nil {
			return err
		}
	}
	holder, err := g.checkedOutIn(ctx, w.branch())
	if err != nil {
		return err
	}
	if !free || holder != "" {
		_, err = g.run(ctx, "update-ref", "--no-deref", "HEAD", "HEAD")
	} else if _, err = g.run(ctx, "update-ref", own, "HEAD", tip); err == nil {
		_, err = g.run(ctx, "symbolic-ref", "HEAD", own)
	}
	return err
}

func (w *worktree) commit(ctx context.Context, h *hooks, message string) error {
	// There is no such tree while files are in conflict.
	staged, _ := w.git().run(ctx, "write-tree")
	if err := w.stage(ctx); err != nil {
		return err
	}
	_, same, err := w.git().ask(ctx, "diff-index", "--cached", "--quiet", "--ignore-submodules=none", "HEAD", "--")
	if err != nil || same && !w.has("MERGE_HEAD") {
		return err
	}
	message = cmp.Or(strings.TrimSpace(cut(message, maxMessage)), "Commit the work of "+w.worker)
	err = h.commit(ctx, message)
	if exitCode(err) > 0 && staged != "" {
		// What a hook has refused must not stay staged, where ignoring it would not help.
		_, _ = w.git().run(ctx, "read-tree", "--reset", staged)
	}
	return err
}

func (w *worktree) stage(ctx context.Context) error {
	nested, err := w.nestedRepositories(ctx)
	if err != nil {
		return err
	}
	// To add a nested repository, git would run in it, with whatever settings the Worker gave it.
	add := []string{"add", "--all", "--", "."}
	for _, path := range nested {
		add = append(add, ":(literal,exclude)"+path)
	}
	steps := [][]string{add, {"reset", "--quiet", w.repo.Origin.Commit, "--", ":(glob)" + statusFolders, ":(glob)" + statusFolders + "/**"}}
	if len(nested) > 0 {
		steps = append(steps, append([]string{"update-index", "--"}, nested...))
	}
	for _, args := range steps {
		if _, err := w.git().run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// nestedRepositories lists the submodules that are checked out.
func (w *worktree) nestedRepositories(ctx context.Context) (paths []string, err error) {
	entries, err := w.git().list(ctx, "ls-files", "--stage", "-z")
	for _, entry := range entries {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000 ") && exists(filepath.Join(w.path, path, ".git")) {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths), err
}

func (w *worktree) merge(ctx context.Context, h *hooks, target string) error {
	g, err := w.git().asAuthor(ctx)
	if err != nil {
		return err
	}
	before, err := g.run(ctx, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return err
	}
	if merged, err := g.contains(ctx, before, target); err != nil || merged {
		return err
	}
	note := filepath.Join(w.admin, mergingFile)
	for retried := false; ; retried = true {
		if err := whole.Replace(note, []byte(before+" "+target)); err != nil {
			return err
		}
		_, failure := g.run(ctx, "merge", "--quiet", "--ff", "--no-commit", "--no-squash", "--no-log", target)
		if failure == nil && w.has("MERGE_HEAD") {
			failure, retried = h.concludeMerge(ctx, "Merge branch '"+w.repo.Branch+"'"), true
		}
		if failure == nil {
			return os.Remove(note)
		}
		if exitCode(failure) < 0 {
			return failure
		}
		err := w.checkConflicts(ctx)
		if _, conflict := errors.AsType[*Conflict](err); conflict {
			return cmp.Or(os.Remove(note), err)
		}
		// A merge that met a lock can stay open with nothing merged. Concluding it would undo others' work.
		if err == nil && w.has("MERGE_HEAD") {
			_, err = g.run(ctx, "reset", "--quiet", "--merge")
		}
		if err != nil {
			return err
		}
		if err := errors.Join(os.Remove(note), g.awaitLocks(ctx)); err != nil || retried {
			return say.Errorf("%s could not be merged in %s: %w", w.repo.Branch, w.path, errors.Join(failure, err))
		}
	}
}

// undoCutMerge puts back the files of a merge that was killed, which would pass for the Worker's work.
func (w *worktree) undoCutMerge(ctx context.Context) error {
	g, note := w.git(), filepath.Join(w.admin, mergingFile)
	before, target, cut := strings.Cut(readLine(note), " ")
	if !cut {
		return nil
	}
	at, err := g.resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	if at == before {
		if err := w.restoreMerged(ctx, target); err != nil {
			return err
		}
	}
	return os.Remove(note)
}

func (w *worktree) restoreMerged(ctx context.Context, target string) error {
	g := w.git()
	paths, err := g.list(ctx, "diff", "--name-only", "--no-renames", "-z", "--end-of-options", "HEAD..."+target, "--")
	if err != nil {
		return err
	}
	unmerged, err := w.unmerged(ctx)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(w.path)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, path := range slices.AppendSeq(paths, maps.Keys(unmerged)) {
		_ = root.Remove(filepath.FromSlash(path))
	}
	if _, err := g.run(ctx, "reset", "--quiet"); err != nil {
		return err
	}
	// This writes only the missing files, and its exit status 1 is about the others.
	_, _, err = g.ask(ctx, "checkout-index", "--all", "--quiet")
	return err
}
