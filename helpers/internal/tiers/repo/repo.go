// Package repo does the git and gh work of a task-tree run, in worktrees of its own, so that the
// user's checkout is never touched. Every step can be repeated after it was cut short.
package repo

import (
	"context"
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
	view := r.worktree(ctx, "")
	// A half-made worktree can make git refuse to add any other.
	for _, worker := range workers {
		view.sibling(worker).dropHalfMade()
	}
	head := view.ensureBranch(r.Branch, r.Origin.Commit)
	view.show(head)
	for _, worker := range workers {
		view.sibling(worker).ensure(head)
	}
	return view.err
}

// Restore puts the run's branch back at a commit, if it has been deleted.
func (r Repo) Restore(ctx context.Context, commit string) error {
	view := r.worktree(ctx, "")
	view.ensureBranch(r.Branch, commit)
	return view.err
}

// Head is the commit of the run's branch.
func (r Repo) Head(ctx context.Context) (string, error) {
	g := r.project(ctx)
	head := g.head()
	return head, g.err
}

// Strays lists the nested repositories that a commit has added without making them submodules.
// It holds none of their files, and nothing says where to fetch them.
func (r Repo) Strays(ctx context.Context, commit string) (paths []string, err error) {
	g := r.project(ctx)
	changes := g.list("diff-tree", "-r", "-z", "--diff-filter=AT", "--ignore-submodules=none", r.Origin.Commit, commit)
	for i := 0; g.err == nil && i+1 < len(changes); i += 2 {
		if strings.Fields(changes[i])[1] != "160000" {
			continue
		}
		// This fails if there is no such file, which declares nothing.
		declared, _ := g.try("config", "--blob", commit+":.gitmodules", "--null", "--list")
		if path := changes[i+1]; !strings.Contains(declared, ".path\n"+path+"\x00") {
			paths = append(paths, path)
		}
	}
	return paths, g.err
}

// Land fast-forwards the run's branch to a commit from Update. One that has landed before is fine.
func (r Repo) Land(ctx context.Context, commit string) error {
	if len(commit) < 40 || strings.Trim(commit, "0123456789abcdef") != "" {
		return say.Errorf("%q is not a full commit id", commit)
	}
	view := r.worktree(ctx, "")
	head := view.shared().head()
	if !view.shared().contains(head, commit) {
		view.advance(head, commit)
		head = commit
	}
	view.show(head)
	return view.err
}

func (w *worktree) advance(head, commit string) {
	g := w.shared()
	if !g.contains(commit, head) {
		w.fail(say.Errorf("%s has commits that %.12s lacks; merge it into the Worker's branch first", w.Branch, commit))
	}
	if holder := g.checkedOutIn(w.Branch); holder != "" {
		other := w.sibling(filepath.Base(holder))
		if other.admin == "" || realPath(holder) != realPath(other.path) {
			w.fail(say.Errorf("%s is checked out in %s, so the run cannot add to it; switch to another branch there", w.Branch, holder))
		}
		other.git().run("update-ref", "--no-deref", "HEAD", head)
	}
	g.run("update-ref", "-m", "fanout: land", heads+w.Branch, commit, head)
}

// show brings the worktree that Managers read to a commit, over whatever a check has changed there.
func (w *worktree) show(commit string) {
	if w.ensure(commit); w.git().resolve("HEAD") != commit {
		w.git().run("checkout", "--quiet", "--force", "--detach", commit, "--")
		w.makeDir()
	}
}
