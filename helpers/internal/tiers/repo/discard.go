package repo

import (
	"context"
	"os"
)

// Pristine reports whether a worktree holds a commit and nothing else, bar what git ignores.
func (r Repo) Pristine(ctx context.Context, worker, commit string) (bool, error) {
	w, err := r.worktree(ctx, worker)
	if err != nil || w.admin == "" || !exists(w.path) {
		return false, err
	}
	if at, err := w.git().resolve(ctx, "HEAD"); err != nil || at != commit {
		return false, err
	}
	dirty, err := w.git().dirty(ctx)
	return err == nil && !dirty, err
}

// Discard drops a worktree's uncommitted changes, and keeps what git ignores.
func (r Repo) Discard(ctx context.Context, worker string) error {
	w, err := r.worktree(ctx, worker)
	if err != nil || w.admin == "" {
		return err
	}
	if dirty, err := w.git().dirty(ctx); err != nil || !dirty {
		return err
	}
	if _, err := w.git().run(ctx, "reset", "--quiet", "--hard"); err != nil {
		return err
	}
	if _, err := w.git().run(ctx, "clean", "--quiet", "--force", "-d"); err != nil {
		return err
	}
	return os.MkdirAll(r.Dir(worker), 0o777)
}
