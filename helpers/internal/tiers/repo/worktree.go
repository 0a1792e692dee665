package repo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// These end the names of a worktree's neighbours.
const (
	// scratchSuffix is for a folder being filled or emptied, so that none is ever seen half-way.
	scratchSuffix = ".scratch"
	// asideSuffix is for files that git no longer knows as a worktree.
	asideSuffix = ".aside-"
)

// worktree is one of the run's, whether or not it has been made.
type worktree struct {
	repo   Repo
	worker string
	path   string
	// common is the repository's git folder.
	common string
	// admin is this worktree's own folder in common, or "" if it is not registered.
	admin string
}

func (r Repo) worktree(ctx context.Context, worker string) (*worktree, error) {
	if !filepath.IsAbs(r.Folder) {
		return nil, say.Errorf("the folder for worktrees must be an absolute path, not %q", r.Folder)
	}
	common, err := r.project().run(ctx, "rev-parse", "--git-common-dir")
	if err != nil {
		return nil, unreadable(r.Project, err)
	}
	return (&worktree{repo: r, common: from(realPath(r.Project), common)}).sibling(worker), nil
}

func (w *worktree) sibling(worker string) *worktree {
	other := &worktree{repo: w.repo, worker: worker, path: w.repo.treePath(worker), common: w.common}
	other.admin = other.registration()
	return other
}

// registration goes by the repository's record, as the worktree's .git may be lost or rewritten.
func (w *worktree) registration() string {
	own := filepath.Join(realPath(w.repo.Folder), filepath.Base(w.path))
	entries, _ := os.ReadDir(filepath.Join(w.common, "worktrees"))
	for _, entry := range entries {
		admin := filepath.Join(w.common, "worktrees", entry.Name())
		if link := readLine(filepath.Join(admin, "gitdir")); link != "" && realPath(filepath.Dir(from(admin, link))) == own {
			return admin
		}
	}
	return ""
}

// git names both folders, since a search upwards could end in the user's checkout.
func (w *worktree) git() git {
	g := w.shared()
	g.dir, g.options = w.path, []string{"--git-dir=" + w.admin, "--work-tree=" + w.path}
	for _, name := range []string{"index", "HEAD", "ORIG_HEAD", "AUTO_MERGE"} {
		g.locks = append(g.locks, filepath.Join(w.admin, name+".lock"))
	}
	return g
}

// shared is for the run's branches.
func (w *worktree) shared() git {
	g := w.repo.project()
	for _, branch := range []string{w.repo.Branch, w.branch()} {
		g.locks = append(g.locks, filepath.Join(w.common, heads, branch+".lock"))
	}
	return g
}

func (w *worktree) has(name string) bool { return exists(filepath.Join(w.admin, name)) }

// ensure leaves a usable worktree. A new one starts at the commit start.
func (w *worktree) ensure(ctx context.Context, start string) error {
	err := w.dropHalfMade()
	if err == nil && w.admin == "" {
		err = w.add(ctx, start)
	}
	if err == nil {
		err = w.mend(ctx)
	}
	if err != nil {
		return say.Errorf("the worktree %s could not be set up: %w", w.path, err)
	}
	// The project's folder is in no commit if it has only new files.
	return os.MkdirAll(w.repo.Dir(w.worker), 0o777)
}

// halfMade goes by the lock that git holds until it has checked the files out.
func (w *worktree) halfMade() bool {
	return w.admin != "" && w.has("locked") && (!w.has("index") || readLine(filepath.Join(w.admin, "locked")) == "initializing")
}

func (w *worktree) dropHalfMade() error {
	if !w.halfMade() {
		return nil
	}
	return w.remove()
}

func (w *worktree) add(ctx context.Context, start string) (err error) {
	if vacant(w.path) {
		err = os.RemoveAll(w.path)
	} else {
		err = os.Rename(w.path, w.path+asideSuffix+time.Now().Format("20060102-150405.000"))
	}
	if err != nil {
		return err
	}
	args := []string{"worktree", "add", "--quiet", "--detach", w.path, start}
	if w.worker != "" {
		if _, err := w.ensureBranch(ctx, w.branch(), start); err != nil {
			return err
		}
		args = []string{"worktree", "add", "--quiet", w.path, w.branch()}
	}
	if err := w.shared().awaitLocks(ctx); err != nil {
		return err
	}
	if _, err := w.shared().run(ctx, args...); err != nil {
		return err
	}
	if w.admin = w.registration(); w.admin == "" {
		return say.Errorf("git did not register it")
	}
	return nil
}

// ensureBranch returns the branch's commit, which is start if it had to be made.
func (w *worktree) ensureBranch(ctx context.Context, branch, start string) (string, error) {
	commit, err := w.shared().resolve(ctx, heads+branch)
	if err != nil || commit != "" {
		return commit, err
	}
	if _, err := w.shared().run(ctx, "update-ref", "-m", "fanout: start", heads+branch, start, ""); err != nil {
		return "", say.Errorf("the branch %s could not be made: %w", branch, err)
	}
	return start, nil
}

// mend repairs a registered worktree in place, as its HEAD may be all that holds some commits.
func (w *worktree) mend(ctx context.Context) error {
	if vacant(w.path) {
		if err := w.refill(ctx); err != nil {
			return err
		}
	}
	entry := filepath.Join(w.path, ".git")
	if link := strings.TrimPrefix(readLine(entry), "gitdir: "); realPath(from(w.path, link)) != realPath(w.admin) {
		if err := whole.Replace(entry, []byte("gitdir: "+filepath.ToSlash(w.admin)+"\n")); err != nil {
			return err
		}
	}
	return w.undoCutMerge(ctx)
}

func (w *worktree) refill(ctx context.Context) error {
	scratch := *w
	scratch.path += scratchSuffix
	if err := errors.Join(os.RemoveAll(w.path), os.RemoveAll(scratch.path), os.MkdirAll(scratch.path, 0o777)); err != nil {
		return err
	}
	if _, err := scratch.git().run(ctx, "reset", "--quiet", "--hard"); err != nil {
		return err
	}
	return os.Rename(scratch.path, w.path)
}

// remove never leaves some of the files in place, where the rest would pass for deleted by a Worker.
func (w *worktree) remove() error {
	scratch := w.path + scratchSuffix
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	if err := os.Rename(w.path, scratch); err != nil && exists(w.path) {
		return err
	}
	if admin := w.admin; admin != "" {
		// Git overlooks the rest once this file is gone.
		if err := os.Remove(filepath.Join(admin, "gitdir")); err != nil {
			return err
		}
		w.admin = ""
		if err := os.RemoveAll(admin); err != nil {
			return err
		}
	}
	return os.RemoveAll(scratch)
}

// vacant reports whether a folder is missing, or has only folders and status files.
func vacant(dir string) bool {
	return !exists(dir) || filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			return fs.ErrExist
		case entry.Name() == statusFolder:
			return fs.SkipDir
		}
		return nil
	}) == nil
}
