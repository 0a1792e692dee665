package repo

import (
	"context"
)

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
