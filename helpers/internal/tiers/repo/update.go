package repo

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/helpers/say"
)

const (
	// mergingFile is in a worktree's git folder while Fanout merges there, and names both commits.
	mergingFile = "fanout-merging"
	maxMessage  = 8000
)

// Update commits what a Worker left, merges the run's branch into that, and returns the commit.
// A *Conflict leaves the worktree for the Worker to resolve, and a *Refusal for it to put right.
func (r Repo) Update(ctx context.Context, worker, message string) (commit string, err error) {
	w := r.worktree(ctx, worker)
	head := w.shared().head()
	w.ensure(head)
	w.git().awaitLocks()
	w.fail(w.conflict())
	w.fail(w.unfinished())
	w.leaveOtherBranch()
	h := w.hooks()
	w.explain(func() { w.recommit(h, head, message) }, func(err error) error {
		return say.Errorf("the work in %s could not be committed: %w", w.path, err)
	})
	w.do(func() error { return os.RemoveAll(filepath.Join(w.admin, conflictsFile)) })
	w.merge(h, head)
	commit = w.git().run("rev-parse", "--verify", "HEAD")
	return commit, w.err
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
func (w *worktree) leaveOtherBranch() {
	g, own := w.git(), heads+w.branch()
	if branch := g.branch(); branch == "" || branch == w.branch() {
		return
	}
	if tip := g.resolve(own); tip != "" && !g.contains("HEAD", tip) || g.checkedOutIn(w.branch()) != "" {
		g.run("update-ref", "--no-deref", "HEAD", "HEAD")
	} else {
		g.run("update-ref", own, "HEAD", tip)
		g.run("symbolic-ref", "HEAD", own)
	}
}

func (w *worktree) commit(h *hooks, message string) {
	g := w.git()
	// There is no such tree while files are in conflict.
	staged, _ := g.try("write-tree")
	w.stage()
	if _, same := g.ask("diff-index", "--cached", "--quiet", "--ignore-submodules=none", "HEAD", "--"); same && !w.has("MERGE_HEAD") {
		return
	}
	err := h.commit(cmp.Or(strings.TrimSpace(cut(message, maxMessage)), "Commit the work of "+w.worker))
	if exitCode(err) > 0 && staged != "" {
		// What a hook has refused must not stay staged, where ignoring it would not help.
		_, _ = g.try("read-tree", "--reset", staged)
	}
	w.fail(err)
}

func (w *worktree) stage() {
	g, nested := w.git(), w.nestedRepositories()
	// To add a nested repository, git would run in it, with whatever settings the Worker gave it.
	add := []string{"add", "--all", "--", "."}
	for _, path := range nested {
		add = append(add, ":(literal,exclude)"+path)
	}
	g.run(add...)
	g.run("reset", "--quiet", w.Origin.Commit, "--", ":(glob)"+statusFolders, ":(glob)"+statusFolders+"/**")
	if len(nested) > 0 {
		g.run(append([]string{"update-index", "--"}, nested...)...)
	}
}

// nestedRepositories lists the submodules that are checked out.
func (w *worktree) nestedRepositories() (paths []string) {
	for _, entry := range w.git().list("ls-files", "--stage", "-z") {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000 ") && exists(filepath.Join(w.path, path, ".git")) {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths)
}

func (w *worktree) merge(h *hooks, target string) {
	g, note := w.git().asAuthor(), filepath.Join(w.admin, mergingFile)
	before := g.run("rev-parse", "--verify", "HEAD")
	merged := g.contains(before, target)
	for retried := false; !merged && w.err == nil; retried = true {
		w.write(note, before+" "+target)
		_, failure := g.try("merge", "--quiet", "--ff", "--no-commit", "--no-squash", "--no-log", target)
		if failure == nil && w.has("MERGE_HEAD") {
			failure, retried = h.concludeMerge("Merge branch '"+w.Branch+"'"), true
		}
		var conflict error
		if merged = failure == nil; exitCode(failure) < 0 {
			// If it was killed, its note stays for undoCutMerge.
			w.fail(failure)
		} else if conflict = w.conflict(); conflict == nil && w.has("MERGE_HEAD") {
			// A merge that met a lock can stay open with nothing merged. Concluding it would undo others' work.
			g.run("reset", "--quiet", "--merge")
		}
		w.do(func() error { return os.Remove(note) })
		if w.fail(conflict); merged {
			return
		}
		if g.awaitLocks(); retried {
			w.fail(say.Errorf("%s could not be merged in %s: %w", w.Branch, w.path, failure))
		}
	}
}

// undoCutMerge puts back the files of a merge that was killed, which would pass for the Worker's work.
func (w *worktree) undoCutMerge() {
	g, note := w.git(), filepath.Join(w.admin, mergingFile)
	before, target, cut := strings.Cut(readLine(note), " ")
	if !cut {
		return
	}
	if g.resolve("HEAD") == before {
		paths := g.list("diff", "--name-only", "--no-renames", "-z", "--end-of-options", "HEAD..."+target, "--")
		paths = slices.AppendSeq(paths, maps.Keys(w.unmerged()))
		w.do(func() error { return removeIn(w.path, paths) })
		g.run("reset", "--quiet")
		// This writes only the missing files, and its exit status 1 is about the others.
		g.ask("checkout-index", "--all", "--quiet")
	}
	w.do(func() error { return os.Remove(note) })
}

// removeIn removes those of a folder's files that are there, and follows no link out of it.
func removeIn(dir string, paths []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	for _, path := range paths {
		_ = root.Remove(filepath.FromSlash(path))
	}
	return root.Close()
}
