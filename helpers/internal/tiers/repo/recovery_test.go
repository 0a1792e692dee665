//go:build unix

package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestHalfMadeWorktreeIsMadeAgain(t *testing.T) {
	b := started(t)
	for worker, admin := range map[string]string{"": b.admin(""), bob: b.admin(bob)} {
		b.write(admin, "locked", "initializing")
		b.write(admin, "commondir", "")
		b.ok(errors.Join(os.Remove(filepath.Join(admin, "index")), os.Remove(filepath.Join(b.Dir(worker), "main.c"))))
	}
	b.ok(b.Prepare(b.Context(), both))
	b.equal(b.deliver(bob), b.Origin.Commit)
	b.tidy()
}

func TestDeletedWorktreeComesBackWithItsCommits(t *testing.T) {
	b := started(t)
	b.git(b.Dir(ann), "checkout", "-q", "--detach")
	b.write(b.Dir(ann), "a.c", "a")
	commit := b.commit(b.Dir(ann))
	b.ok(os.RemoveAll(b.Folder))
	b.write(b.Dir(ann), ".tier-status/.gitignore", "*")
	b.ok(b.Prepare(b.Context(), both))
	b.equal(b.git(b.Dir(ann), "status", "--porcelain"), "")
	b.equal(b.deliver(ann), commit)
}

func TestLostLinkDoesNotLeadToTheUsersCheckout(t *testing.T) {
	b := newBench(t)
	b.Folder = filepath.Join(b.Project, "runs")
	b.start()
	b.write(b.Dir(ann), "a.c", "a")
	b.ok(os.Remove(filepath.Join(b.Dir(ann), ".git")))
	b.deliver(ann)
	b.equal(b.git(b.Project, "diff", "--name-only", "main", "fanout/1"), "a.c")
	b.equal(b.git(b.Dir(ann), "branch", "--show-current"), "fanout/1-tier2-0")
}

func TestFilesThatGitHasForgottenAreSetAside(t *testing.T) {
	b := started(t)
	b.write(b.Dir(ann), "a.c", "a")
	b.ok(os.RemoveAll(b.admin(ann)))
	b.ok(b.Prepare(b.Context(), both))
	kept, err := b.Tidy(b.Context(), both)
	b.ok(err)
	b.equal(len(kept), 1)
	b.equal(b.read(kept[0], "a.c"), "a")
}

func TestStaleLocksOfTheRunAreCleared(t *testing.T) {
	b := started(t)
	b.write(b.Dir(ann), "a.c", "a")
	b.staleLock(b.admin(ann), "index.lock")
	b.staleLock(b.admin(""), "index.lock")
	b.staleLock(b.Project, ".git/index.lock")
	commit, err := b.Update(b.Context(), ann, "Work")
	b.ok(err)
	b.staleLock(b.Project, ".git/refs/heads/fanout/1.lock")
	b.ok(b.Land(b.Context(), commit))
	b.equal(b.read(b.Dir(""), "a.c"), "a")
	b.equal(exists(filepath.Join(b.Project, ".git", "index.lock")), true)
}

func TestLockTakenAtAnyStepLosesNoWork(t *testing.T) {
	for _, step := range []string{"add", "reset", "commit", "merge"} {
		t.Run(step, func(t *testing.T) {
			b := started(t)
			b.write(b.Dir(ann), "a.c", "a")
			b.deliver(ann)
			b.write(b.Dir(bob), "b.c", "b")
			admin, held := b.admin(bob), false
			b.intercept = func(_ string, argv []string) error {
				if held {
					b.intercept = nil
					b.ok(os.Remove(filepath.Join(admin, "index.lock")))
				} else if held = slices.Contains(argv, step); held {
					b.write(admin, "index.lock", "")
				}
				return nil
			}
			b.deliver(bob)
			b.equal(held, true)
			b.equal(b.read(b.Dir(""), "a.c")+b.read(b.Dir(""), "b.c"), "ab")
		})
	}
}

func TestKilledMergeIsUndoneAndNotCommitted(t *testing.T) {
	b := started(t)
	b.write(b.Dir(ann), "main.c", "long text\n")
	b.write(b.Dir(ann), "a.c", "long text\n")
	b.deliver(ann)
	b.write(b.Dir(bob), "b.c", "b")
	admin := b.admin(bob)
	b.intercept = func(dir string, argv []string) error {
		if !slices.Contains(argv, "merge") {
			return nil
		}
		b.intercept = nil
		b.write(dir, "main.c", "lo")
		b.write(dir, "a.c", "lo")
		b.staleLock(admin, "index.lock")
		return errors.New("killed")
	}
	_, err := b.Update(b.Context(), bob, "Work")
	b.refused(err, "killed")
	b.write(b.Dir(bob), "b.c", "later")
	b.ok(b.Prepare(b.Context(), both))
	b.equal(b.git(b.Dir(bob), "status", "--porcelain"), "M b.c")
	b.deliver(bob)
	b.equal(b.read(b.Dir(""), "main.c")+b.read(b.Dir(""), "b.c"), "long text\nlater")
}

func TestRunCutShortAgainAndAgainEndsTheSame(t *testing.T) {
	b := newBench(t)
	b.Origin = *b.inspect(b.Project)
	// Each attempt gets one command further than the last.
	persist := func(step func() error) {
		defer func() { b.intercept = nil }()
		for allowed := 0; ; allowed++ {
			left := allowed
			b.intercept = func(string, []string) error {
				if left--; left < 0 {
					return errors.New("killed")
				}
				return nil
			}
			if err := step(); left >= 0 {
				b.ok(err)
				return
			}
		}
	}
	persist(func() error { return b.Prepare(b.Context(), both) })
	for _, worker := range both {
		b.write(b.Dir(worker), worker, worker)
		var commit string
		persist(func() (err error) { commit, err = b.Update(b.Context(), worker, "Work"); return err })
		persist(func() error { return b.Land(b.Context(), commit) })
	}
	b.equal(b.read(b.Dir(""), ann)+b.read(b.Dir(""), bob), ann+bob)
	persist(func() error { _, err := b.Tidy(b.Context(), both); return err })
	b.equal(b.git(b.Project, "rev-list", "--count", "main..fanout/1"), "3")
	b.equal(b.branches(b.Project), "fanout/1 main")
	b.equal(exists(b.Folder), false)
}

func TestNothingRunsAfterACommandFailsAndARepeatLosesNoWork(t *testing.T) {
	b, broken := started(t), errors.New("broken")
	for n := 1; ; n++ {
		ours, theirs := fmt.Sprint(n, ".c"), fmt.Sprint(n, ".h")
		b.write(b.Dir(bob), theirs, "b")
		b.deliver(bob)
		b.write(b.Dir(ann), ours, "a")
		failing, ran := b.Repo, 0
		failing.Exec = func(ctx context.Context, dir string, argv ...string) (string, error) {
			// A failure of write-tree is expected, and so ends nothing.
			if !slices.Contains(argv, "write-tree") {
				if ran++; ran == n {
					return "", broken
				}
			}
			return b.exec(ctx, dir, argv...)
		}
		_, err := failing.Update(b.Context(), ann, "Work")
		if ran < n {
			b.ok(err)
			b.equal(n > 10, true)
			return
		} else if ran > n || !errors.Is(err, broken) {
			t.Fatalf("command %d failed, %d ran, and the error is %v", n, ran, err)
		}
		b.deliver(ann)
		b.equal(b.read(b.Dir(""), ours)+b.read(b.Dir(""), theirs), "ab")
	}
}
