//go:build unix

package repo

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func (b *bench) inspect(dir string) *Origin {
	b.Helper()
	origin, err := Inspect(b.Context(), b.Exec, dir)
	b.ok(err)
	return origin
}

func TestInspectDescribesTheCheckout(t *testing.T) {
	b := newBench(t)
	b.write(b.Project, "fw/app/a.c", "a")
	commit, inner := b.commit(b.Project), filepath.Join(b.Project, "fw", "app")
	b.git(b.Project, "config", "status.showUntrackedFiles", "no")
	b.write(inner, ".tier-status/x.status", "")
	b.equal(b.inspect(inner), &Origin{Commit: commit, Branch: "main", Prefix: "fw/app"})

	b.git(b.Project, "checkout", "-q", "--detach")
	b.write(b.Project, "new.c", "")
	b.equal(b.inspect(b.Project), &Origin{Commit: commit, Dirty: true})
}

func TestInspectTellsOutsideFromUnusable(t *testing.T) {
	b := newBench(t)
	b.write(b.Project, ".gitignore", "scratch/\n")
	b.write(b.Project, "scratch/deep/a.c", "")
	for _, dir := range []string{b.home, filepath.Join(b.Project, "scratch"), filepath.Join(b.Project, "scratch", "deep")} {
		b.equal(b.inspect(dir), (*Origin)(nil))
	}

	noGit := func(context.Context, string, ...string) (string, error) { return "", exec.ErrNotFound }
	origin, err := Inspect(b.Context(), noGit, b.home)
	b.ok(err)
	b.equal(origin, (*Origin)(nil))
	_, err = Inspect(b.Context(), noGit, filepath.Join(b.Project, "scratch"))
	b.refused(err, "git is not installed")

	b.git(b.home, "init", "-q", "fresh")
	_, err = Inspect(b.Context(), b.Exec, filepath.Join(b.home, "fresh"))
	b.refused(err, "no commit")

	b.ok(os.Remove(filepath.Join(b.Project, ".git", "HEAD")))
	_, err = Inspect(b.Context(), b.Exec, b.Project)
	b.refused(err, "cannot read")
}

func TestBranchNamesAreValidAndUnused(t *testing.T) {
	b := newBench(t)
	for _, ref := range []string{"heads/fanout/1", "remotes/team/a/fanout/1-2", "heads/fanout/1-3-tier2-0", "heads/fanout/Pwm/old"} {
		b.git(b.Project, "update-ref", "refs/"+ref, "HEAD")
	}
	for id, want := range map[string]string{
		"1": "1-5", "pwm": "pwm-2", "モーター 制御": "モーター-制御", "--a..b/$(c)@{d}.lock": "a-b-c-d--lock", "?": "run",
		strings.Repeat("長", 200): strings.Repeat("長", 40),
	} {
		branch, err := FreeBranch(b.Context(), b.Exec, b.Project, id, []string{"fanout/1-4"})
		b.ok(err)
		b.equal(branch, "fanout/"+want)
		b.git(b.Project, "branch", branch+"-tier2-0")
	}
}

func TestBranchNamedFanoutDoesNotBlockRuns(t *testing.T) {
	b := newBench(t)
	b.git(b.Project, "branch", "fanout")
	branch, err := FreeBranch(b.Context(), b.Exec, b.Project, "1", nil)
	b.ok(err)
	b.equal(branch, "fanout-1")
}
