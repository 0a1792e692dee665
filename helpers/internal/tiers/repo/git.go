package repo

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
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

// git runs git in one place.
type git struct {
	exec    Exec
	dir     string
	options []string
	// locks are the lock files that only this run takes.
	locks []string
}

func (r Repo) project() git { return git{exec: r.Exec, dir: r.Project} }

// run returns the output without its last line end.
func (g git) run(ctx context.Context, args ...string) (out string, err error) {
	argv := slices.Concat([]string{"git", "--no-optional-locks"}, overrides, g.options, args)
	for deadline := time.Now().Add(lockWait); ; {
		out, err = g.exec(ctx, g.dir, argv...)
		if err == nil || !heldLock.MatchString(err.Error()) || time.Now().After(deadline) {
			return strings.TrimSuffix(out, "\n"), err
		}
		if err := g.pause(ctx); err != nil {
			return "", err
		}
	}
}

// pause gives a lock's holder time to finish, and removes the locks of dead ones.
func (g git) pause(ctx context.Context) error {
	for _, lock := range g.locks {
		if info, err := os.Lstat(lock); err == nil && time.Since(info.ModTime()).Abs() > staleLock {
			_ = os.Remove(lock)
		}
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(lockPoll):
		return nil
	}
}

// awaitLocks is for commands that would do half their work before they meet a lock.
func (g git) awaitLocks(ctx context.Context) error {
	for deadline := time.Now().Add(lockWait); slices.ContainsFunc(g.locks, exists) && time.Now().Before(deadline); {
		if err := g.pause(ctx); err != nil {
			return err
		}
	}
	return nil
}

// ask runs a command for which exit status 1 means no.
func (g git) ask(ctx context.Context, args ...string) (out string, yes bool, err error) {
	out, err = g.run(ctx, args...)
	if exitCode(err) == 1 {
		return "", false, nil
	}
	return out, err == nil, err
}

// list runs a command that ends each item with a NUL.
func (g git) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.run(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// resolve gives "" if there is no such commit.
func (g git) resolve(ctx context.Context, revision string) (string, error) {
	commit, _, err := g.ask(ctx, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
	return commit, err
}

func (g git) contains(ctx context.Context, tip, commit string) (bool, error) {
	_, yes, err := g.ask(ctx, "merge-base", "--is-ancestor", commit, tip)
	return yes, err
}

// branch gives "" if HEAD is detached.
func (g git) branch(ctx context.Context) (string, error) {
	ref, _, err := g.ask(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, heads), err
}

// checkedOutIn gives the worktree that is on a branch, or "".
func (g git) checkedOutIn(ctx context.Context, branch string) (string, error) {
	return g.run(ctx, "for-each-ref", "--format=%(worktreepath)", heads+branch)
}

// dirty reports uncommitted changes, bar status files.
func (g git) dirty(ctx context.Context) (bool, error) {
	out, err := g.run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty",
		"--", ":/", ":(top,glob,exclude)"+statusFolders, ":(top,glob,exclude)"+statusFolders+"/**")
	return out != "", err
}

// asAuthor fills in what the user's identity lacks.
func (g git) asAuthor(ctx context.Context) (git, error) {
	for _, fallback := range []string{"user.name=Fanout", "user.email=fanout@localhost"} {
		key, _, _ := strings.Cut(fallback, "=")
		value, _, err := g.ask(ctx, "config", "--get", key)
		if err != nil {
			return g, err
		}
		if strings.TrimSpace(value) == "" {
			g.options = slices.Concat(g.options, settings(fallback))
		}
	}
	return g, nil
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
