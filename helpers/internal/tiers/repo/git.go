package repo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"fanout/helpers/say"
)

const (
	heads = "refs/heads/"

	// staleLock is the age at which a lock of ours is taken for a dead process's.
	staleLock = 5 * time.Second
	lockWait  = staleLock + 2*time.Second
	lockPoll  = 100 * time.Millisecond
)

// heldLock goes by the file's quoted name, the one part of the complaint that no locale changes.
var heldLock = regexp.MustCompile(`\.lock\pZ?['"\p{Pi}\p{Pf}]`)

// overrides keep the user's settings from running programs, prompting or changing a result.
var overrides = settings(
	"core.hooksPath="+os.DevNull, "core.fsmonitor=false", "core.safecrlf=false", "core.longpaths=true",
	"commit.gpgSign=false", "i18n.commitEncoding=UTF-8", "merge.verifySignatures=false", "merge.autoStash=false",
	"rerere.enabled=false", "submodule.recurse=false", "diff.relative=false",
	// Housekeeping prunes worktrees, whoever owns them.
	"gc.auto=0", "maintenance.auto=false",
)

func settings(pairs ...string) (options []string) {
	for _, pair := range pairs {
		options = append(options, "-c", pair)
	}
	return options
}

// job is one operation on the repository. It keeps its first error, and from then on runs and writes
// nothing, so that an operation is a plain list of steps. Every command and write must go through it.
type job struct {
	Repo
	ctx context.Context
	err error
}

func (j *job) fail(err error) { j.err = cmp.Or(j.err, err) }

// do is for a write.
func (j *job) do(write func() error) {
	if j.err == nil {
		j.err = write()
	}
}

// explain rewords a failure of these steps, and no earlier one.
func (j *job) explain(steps func(), reword func(error) error) {
	if j.err == nil {
		if steps(); j.err != nil {
			j.err = reword(j.err)
		}
	}
}

// git runs git in one place.
type git struct {
	*job
	exec    Exec
	dir     string
	options []string
	// locks are the lock files that only this run takes.
	locks []string
}

// project starts a job in the user's checkout.
func (r Repo) project(ctx context.Context) git {
	return git{job: &job{Repo: r, ctx: ctx}, exec: r.Exec, dir: r.Project}
}

// try is run for a command whose failure need not be the job's.
func (g git) try(args ...string) (string, error) {
	argv := slices.Concat([]string{"git", "--no-optional-locks"}, overrides, g.options, args)
	for deadline := time.Now().Add(lockWait); g.err == nil; g.pause() {
		out, err := g.exec(g.ctx, g.dir, argv...)
		if err == nil || !heldLock.MatchString(err.Error()) || time.Now().After(deadline) {
			return strings.TrimSuffix(out, "\n"), err
		}
	}
	return "", g.err
}

// run returns the output without its last line end.
func (g git) run(args ...string) string {
	out, err := g.try(args...)
	g.fail(err)
	return out
}

// pause gives a lock's holder time to finish, and removes the locks of dead ones.
func (g git) pause() {
	for _, lock := range g.locks {
		if info, err := os.Lstat(lock); err == nil && time.Since(info.ModTime()).Abs() > staleLock {
			_ = os.Remove(lock)
		}
	}
	select {
	case <-g.ctx.Done():
		g.fail(g.ctx.Err())
	case <-time.After(lockPoll):
	}
}

// awaitLocks is for commands that would do half their work before they meet a lock.
func (g git) awaitLocks() {
	for deadline := time.Now().Add(lockWait); g.err == nil && slices.ContainsFunc(g.locks, exists) && time.Now().Before(deadline); {
		g.pause()
	}
}

// ask runs a command for which exit status 1 means no.
func (g git) ask(args ...string) (out string, yes bool) {
	out, err := g.try(args...)
	if exitCode(err) == 1 {
		return "", false
	}
	g.fail(err)
	return out, err == nil
}

// list runs a command that ends each item with a NUL.
func (g git) list(args ...string) []string {
	return strings.FieldsFunc(g.run(args...), func(r rune) bool { return r == 0 })
}

// resolve gives "" if there is no such commit.
func (g git) resolve(revision string) string {
	commit, _ := g.ask("rev-parse", "--quiet", "--verify", revision+"^{commit}")
	return commit
}

// head is the commit of the run's branch.
func (g git) head() string {
	head := g.resolve(heads + g.Branch)
	if head == "" {
		g.fail(say.Errorf("the run's branch %s does not exist", g.Branch))
	}
	return head
}

func (g git) contains(tip, commit string) bool {
	_, yes := g.ask("merge-base", "--is-ancestor", commit, tip)
	return yes
}

// branch gives "" if HEAD is detached.
func (g git) branch() string {
	ref, _ := g.ask("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, heads)
}

// checkedOutIn gives the worktree that is on a branch, or "".
func (g git) checkedOutIn(branch string) string {
	return g.run("for-each-ref", "--format=%(worktreepath)", heads+branch)
}

// dirty reports uncommitted changes, bar status files.
func (g git) dirty() bool {
	return g.run("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty",
		"--", ":/", ":(top,glob,exclude)"+statusFolders, ":(top,glob,exclude)"+statusFolders+"/**") != ""
}

// asAuthor fills in what the user's identity lacks.
func (g git) asAuthor() git {
	for _, fallback := range []string{"user.name=Fanout", "user.email=fanout@localhost"} {
		key, _, _ := strings.Cut(fallback, "=")
		if value, _ := g.ask("config", "--get", key); strings.TrimSpace(value) == "" {
			g.options = slices.Concat(g.options, settings(fallback))
		}
	}
	return g
}

// exitCode is -1 unless the program ran and failed by itself.
func exitCode(err error) int {
	if exit, ok := errors.AsType[interface {
		error
		ExitCode() int
	}](err); ok {
		return exit.ExitCode()
	}
	return -1
}
