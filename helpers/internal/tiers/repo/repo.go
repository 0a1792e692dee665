// Package repo does the git and gh work of a task-tree run, in worktrees of its own, so that the
// user's checkout is never touched. Every step can be repeated after it was cut short.
package repo

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"fanout/helpers/say"
)

// Exec runs a program in dir, and returns its standard output. Its error holds standard error,
// wraps *exec.ExitError for a non-zero exit, and exec.ErrNotFound for a missing program.
type Exec = func(ctx context.Context, dir string, argv ...string) (string, error)

// Repo is one run's part of a repository. Workers can be updated side by side, but Prepare, Land
// and Tidy must take turns.
type Repo struct {
	Exec Exec
	// Confine, if set, runs the commands that run hooks.
	Confine Confine
	Project string
	Origin  Origin
	// Branch is the run's branch.
	Branch string
	// Folder is an absolute path that holds this run's worktrees.
	Folder string
}

// Dir is where a Worker works. For "" it shows the run's branch.
func (r Repo) Dir(worker string) string {
	return filepath.Join(r.treePath(worker), filepath.FromSlash(r.Origin.Prefix))
}

// Prepare makes the run's branch and its worktrees, and keeps what is there.
func (r Repo) Prepare(ctx context.Context, workers []string) error {
	view, err := r.worktree(ctx, "")
	if err != nil {
		return err
	}
	// A half-made worktree can make git refuse to add any other.
	for _, worker := range workers {
		if err := view.sibling(worker).dropHalfMade(); err != nil {
			return err
		}
	}
	head, err := view.ensureBranch(ctx, r.Branch, r.Origin.Commit)
	if err != nil {
		return err
	}
	if err := view.show(ctx, head); err != nil {
		return err
	}
	for _, worker := range workers {
		if err := view.sibling(worker).ensure(ctx, head); err != nil {
			return err
		}
	}
	return nil
}

// Restore puts the run's branch back at a commit, if it has been deleted.
func (r Repo) Restore(ctx context.Context, commit string) error {
	view, err := r.worktree(ctx, "")
	if err == nil {
		_, err = view.ensureBranch(ctx, r.Branch, commit)
	}
	return err
}

// Head is the commit of the run's branch.
func (r Repo) Head(ctx context.Context) (string, error) {
	head, err := r.project().resolve(ctx, heads+r.Branch)
	if err == nil && head == "" {
		err = say.Errorf("the run's branch %s does not exist", r.Branch)
	}
	return head, err
}

// Strays lists the nested repositories that a commit has added without making them submodules.
// It holds none of their files, and nothing says where to fetch them.
func (r Repo) Strays(ctx context.Context, commit string) (paths []string, err error) {
	g := r.project()
	changes, err := g.list(ctx, "diff-tree", "-r", "-z", "--diff-filter=AT", "--ignore-submodules=none", r.Origin.Commit, commit)
	for i := 0; err == nil && i+1 < len(changes); i += 2 {
		if strings.Fields(changes[i])[1] != "160000" {
			continue
		}
		// This fails if there is no such file, which declares nothing.
		declared, _ := g.run(ctx, "config", "--blob", commit+":.gitmodules", "--null", "--list")
		if path := changes[i+1]; !strings.Contains(declared, ".path\n"+path+"\x00") {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// Land fast-forwards the run's branch to a commit from Update. One that has landed before is fine.
func (r Repo) Land(ctx context.Context, commit string) error {
	if len(commit) < 40 || strings.Trim(commit, "0123456789abcdef") != "" {
		return say.Errorf("%q is not a full commit id", commit)
	}
	view, err := r.worktree(ctx, "")
	if err != nil {
		return err
	}
	head, err := r.Head(ctx)
	if err != nil {
		return err
	}
	landed, err := r.project().contains(ctx, head, commit)
	if err != nil {
		return err
	}
	if !landed {
		if err := view.advance(ctx, head, commit); err != nil {
			return err
		}
		head = commit
	}
	return view.show(ctx, head)
}

func (w *worktree) advance(ctx context.Context, head, commit string) error {
	git := w.shared()
	if forward, err := git.contains(ctx, commit, head); err != nil {
		return err
	} else if !forward {
		return say.Errorf("%s has commits that %.12s lacks; merge it into the Worker's branch first", w.repo.Branch, commit)
	}
	holder, err := git.checkedOutIn(ctx, w.repo.Branch)
	if err != nil {
		return err
	}
	if holder != "" {
		other := w.sibling(filepath.Base(holder))
		if other.admin == "" || realPath(holder) != realPath(other.path) {
			return say.Errorf("%s is checked out in %s, so the run cannot add to it; switch to another branch there", w.repo.Branch, holder)
		}
		if _, err := other.git().run(ctx, "update-ref", "--no-deref", "HEAD", head); err != nil {
			return err
		}
	}
	_, err = git.run(ctx, "update-ref", "-m", "fanout: land", heads+w.repo.Branch, commit, head)
	return err
}

// show brings the worktree that Managers read to a commit, over whatever a check has changed there.
func (w *worktree) show(ctx context.Context, commit string) error {
	if err := w.ensure(ctx, commit); err != nil {
		return err
	}
	if at, err := w.git().resolve(ctx, "HEAD"); err != nil || at == commit {
		return err
	}
	if _, err := w.git().run(ctx, "checkout", "--quiet", "--force", "--detach", commit, "--"); err != nil {
		return err
	}
	return os.MkdirAll(w.repo.Dir(w.worker), 0o777)
}
