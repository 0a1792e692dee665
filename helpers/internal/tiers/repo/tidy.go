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
	view, err := r.worktree(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, worker := range append([]string{""}, workers...) {
		w := view.sibling(worker)
		if failure := w.tidy(ctx, head); failure != nil {
			err = errors.Join(err, say.Errorf("the worktree %s could not be removed: %w", w.path, failure))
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

func (w *worktree) tidy(ctx context.Context, head string) error {
	if work, err := w.holdsWork(ctx, head); err != nil || work {
		return err
	}
	if err := w.remove(); err != nil || w.worker == "" {
		return err
	}
	g := w.shared()
	tip, err := g.resolve(ctx, heads+w.branch())
	if err != nil || tip == "" {
		return err
	}
	if merged, err := g.contains(ctx, head, tip); err != nil || !merged {
		return err
	}
	if holder, err := g.checkedOutIn(ctx, w.branch()); err != nil || holder != "" {
		return err
	}
	_, err = g.run(ctx, "update-ref", "-d", heads+w.branch(), tip)
	return err
}

func (w *worktree) holdsWork(ctx context.Context, head string) (bool, error) {
	if w.admin == "" {
		return !vacant(w.path), nil
	}
	if w.halfMade() {
		return false, nil
	}
	if err := w.mend(ctx); err != nil {
		return true, err
	}
	if w.has("locked") || w.has("MERGE_HEAD") || w.unfinished() != nil {
		return true, nil
	}
	// A submodule's commits may be nowhere else.
	if nested, err := w.nestedRepositories(ctx); err != nil || len(nested) > 0 {
		return true, err
	}
	if merged, err := w.git().contains(ctx, head, "HEAD"); err != nil || !merged {
		return true, err
	}
	return w.git().dirty(ctx)
}
