package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"fanout/helpers/say"
)

// Tidy removes the run's worktrees and merged Worker branches. It returns the folders that it kept
// for the work in them.
func (r Repo) Tidy(ctx context.Context, workers []string) (kept []string, err error) {
	head, err := r.Head(ctx)
	if err != nil {
		return nil, err
	}
	for _, worker := range append([]string{""}, workers...) {
		w := r.worktree(ctx, worker)
		if w.tidy(head); w.err != nil {
			err = errors.Join(err, say.Errorf("the worktree %s could not be removed: %w", w.path, w.err))
		}
		if exists(w.path) {
			kept = append(kept, w.path)
		}
	}
	entries, _ := os.ReadDir(r.Folder)
	for _, entry := range entries {
		if strings.Contains(entry.Name(), asideSuffix) {
			kept = append(kept, filepath.Join(r.Folder, entry.Name()))
		}
	}
	// This fails unless it is empty.
	_ = os.Remove(r.Folder)
	return kept, err
}

func (w *worktree) tidy(head string) {
	if w.holdsWork(head) {
		return
	}
	if w.do(w.remove); w.worker == "" {
		return
	}
	g := w.shared()
	if tip := g.resolve(heads + w.branch()); tip != "" && g.contains(head, tip) && g.checkedOutIn(w.branch()) == "" {
		g.run("update-ref", "-d", heads+w.branch(), tip)
	}
}

func (w *worktree) holdsWork(head string) bool {
	if w.admin == "" {
		return !vacant(w.path)
	}
	if w.halfMade() {
		return false
	}
	if w.mend(); w.has("locked") || w.has("MERGE_HEAD") || w.unfinished() != nil {
		return true
	}
	// A submodule's commits may be nowhere else.
	return len(w.nestedRepositories()) > 0 || !w.git().contains(head, "HEAD") || w.git().dirty()
}

// Pristine reports whether a worktree holds a commit and nothing else, bar what git ignores.
func (r Repo) Pristine(ctx context.Context, worker, commit string) (bool, error) {
	w := r.worktree(ctx, worker)
	same := w.admin != "" && exists(w.path) && w.git().resolve("HEAD") == commit && !w.git().dirty()
	return same && w.err == nil, w.err
}

// Discard drops a worktree's uncommitted changes, and keeps what git ignores.
func (r Repo) Discard(ctx context.Context, worker string) error {
	w := r.worktree(ctx, worker)
	if w.admin != "" && w.git().dirty() {
		w.git().run("reset", "--quiet", "--hard")
		w.git().run("clean", "--quiet", "--force", "-d")
		w.makeDir()
	}
	return w.err
}
