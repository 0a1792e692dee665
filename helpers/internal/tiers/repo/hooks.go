package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Confine is an Exec that runs a program as an agent's command in dir would run in the sandbox, where it can also
// read the given folders. Its error has the method ExitCode, or wraps errors.ErrUnsupported if there is no sandbox.
type Confine = func(ctx context.Context, dir string, readable []string, argv ...string) (string, error)

// Refusal is a commit that git would not make, which is a hook's doing as a rule.
type Refusal struct {
	error
	// Confined is set if the hooks ran in the sandbox.
	Confined bool
}

func (r *Refusal) Unwrap() error { return r.error }

// runHook is an alias that runs a file as git runs a hook. Git has a command for that only from version 2.36.
const runHook = `alias.fanout-hook=!f() { "$1" >&2; }; f`

// hooks are the user's, at work on a Worker's files. They are taken from the user's
// checkout, since a Worker can edit those in its worktree, which also lacks any that git ignores.
type hooks struct {
	git      git
	folder   string
	confined bool
}

func (w *worktree) hooks() *hooks {
	h, out := &hooks{git: w.git().asAuthor()}, ""
	w.do(func() (err error) {
		// The overrides would hide the user's setting.
		out, err = w.Exec(w.ctx, w.Project, "git", "rev-parse", "--git-path", "hooks")
		return err
	})
	checkout := w.shared().run("rev-parse", "--show-toplevel")
	h.folder = from(realPath(w.Project), strings.TrimSuffix(out, "\n"))
	h.git.options = slices.Concat(h.git.options, []string{"-C", w.path}, settings("core.hooksPath="+h.folder, runHook))
	if w.Confine != nil {
		h.git.exec = func(ctx context.Context, dir string, argv ...string) (string, error) {
			// Git passes over a hook that it cannot see, and a hook is often a link into the checkout.
			out, err := w.Confine(ctx, w.Dir(w.worker), []string{checkout, h.folder}, argv...)
			if h.confined = !errors.Is(err, errors.ErrUnsupported); h.confined {
				return out, err
			}
			return w.Exec(ctx, dir, argv...)
		}
	}
	return h
}

func (h *hooks) has(name string) bool {
	info, err := os.Stat(filepath.Join(h.folder, name))
	return err == nil && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
}

func (h *hooks) run(args ...string) error {
	_, err := h.git.try(args...)
	if exitCode(err) > 0 {
		return &Refusal{err, h.confined}
	}
	return err
}

func (h *hooks) commit(message string) error {
	return h.run("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--message="+message)
}

// concludeMerge commits a merge that was made without the hooks, since the sandbox cannot write every file that a merge may.
func (h *hooks) concludeMerge(message string) error {
	if h.has("pre-merge-commit") {
		if err := h.run("fanout-hook", filepath.ToSlash(filepath.Join(h.folder, "pre-merge-commit"))); err != nil {
			return err
		}
	}
	return h.commit(message)
}

// recommit makes one commit of all that a Worker has beyond head, if there is a pre-commit hook. Its own commits may have
// gone round the hook, and a file that a later one deletes would stay in the history. A refusal changes no file.
func (w *worktree) recommit(h *hooks, head, message string) {
	g := w.git()
	tips := []string{"HEAD"}
	if w.has("MERGE_HEAD") {
		tips = append(tips, "MERGE_HEAD")
	}
	tip := g.run("rev-parse", "--verify", "HEAD")
	base := g.run(slices.Concat([]string{"merge-base", head}, tips)...)
	if base == tip && len(tips) == 1 || !h.has("pre-commit") {
		w.commit(h, message)
		return
	}
	said := g.run("log", "--reverse", "--no-merges", "--no-show-signature", "--format=%B", head+"..HEAD", "--")
	// A task's name may not be what a commit-msg hook wants, and the Worker could not change it.
	if h.has("commit-msg") && said != "" || strings.HasPrefix(said, message+"\n") {
		message = said
	} else {
		message += "\n\n" + said
	}
	// The files of an open merge hold the others' work. Going back to before it would bring its conflicts up again.
	if !g.contains(tip, base) {
		tip = base
	}
	g.run("update-ref", "HEAD", base)
	g.run("merge", "--quit")
	w.explain(func() { w.commit(h, message) }, func(err error) error {
		// This job has failed, so another puts HEAD back.
		g.job = &job{ctx: context.WithoutCancel(w.ctx)}
		g.run("update-ref", "HEAD", tip, base)
		return err
	})
}
