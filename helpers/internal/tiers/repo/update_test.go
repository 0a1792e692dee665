//go:build unix

package repo

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRunLeavesTheUsersCheckoutAlone(t *testing.T) {
	b := newBench(t)
	b.write(b.Project, "main.c", "stashed\n")
	b.git(b.Project, "stash")
	b.write(b.Project, "main.c", "staged\n")
	b.git(b.Project, "add", "main.c")
	b.write(b.Project, "main.c", "edited\n")
	state := func() []string {
		return []string{b.read(b.Project, ".git/index"), b.read(b.Project, ".git/HEAD"), b.read(b.Project, "main.c"), b.git(b.Project, "rev-parse", "main", "stash")}
	}
	before := state()
	b.start()
	b.equal(b.branches(b.Project), "fanout/1 fanout/1-tier2-0 fanout/1-tier2-1 main")

	b.write(b.Dir(ann), "a.c", "a\n")
	b.write(b.Dir(ann), ".tier-status/x.status", "claim")
	b.git(b.Dir(ann), "add", "-f", ".tier-status")
	b.write(b.Dir(bob), "b.c", "b\n")
	b.commit(b.Dir(bob))
	b.deliver(ann)
	b.equal(b.git(b.Project, "ls-tree", "--name-only", "fanout/1", "b.c"), "")
	last := b.deliver(bob)
	b.equal(b.deliver(bob), last)
	b.equal(b.git(b.Project, "ls-tree", "-rz", "--name-only", "fanout/1"), "a.c\x00b.c\x00main.c\x00回路.txt\x00")
	b.equal(b.read(b.Dir(""), "a.c")+b.read(b.Dir(""), "b.c"), "a\nb\n")

	b.tidy()
	b.tidy()
	b.equal(b.branches(b.Project), "fanout/1 main")
	b.equal(exists(b.Folder), false)
	b.equal(state(), before)
}

func TestProjectInsideARepositoryKeepsItsPlace(t *testing.T) {
	b := newBench(t)
	b.Project = filepath.Join(b.Project, "fw")
	b.write(b.Project, "uncommitted.c", "")
	b.ok(os.Symlink(b.home, filepath.Join(b.home, "link")))
	b.Folder = filepath.Join(b.home, "link", "runs")
	b.start()
	b.write(b.Dir(ann), "a.c", "a")
	b.write(b.Dir(ann), ".tier-status/x.status", "")
	b.deliver(ann)
	b.equal(b.git(b.Project, "diff", "--name-only", "main", "fanout/1"), "fw/a.c")
	b.equal(b.read(b.Dir(""), "a.c"), "a")
	b.tidy()
}

func TestUsersSettingsDoNotInterfere(t *testing.T) {
	b := newBench(t)
	b.write(b.home, ".gitconfig", "[merge]\nff=only\nverifySignatures\n[status]\nshowUntrackedFiles=no\n[commit]\ngpgSign\ncleanup=strip\n"+
		"[core]\nautocrlf\nsafecrlf\nhooksPath=~/hooks\n[user]\nuseConfigOnly\n")
	b.script(b.home, "hooks/post-checkout", `echo "$0" >>~/ran; exit 1`)
	b.start()
	b.write(b.Dir(ann), "a.c", "a\n")
	commit, err := b.Update(b.Context(), ann, "#1 --amend $(x)")
	b.ok(err)
	b.ok(b.Land(b.Context(), commit))
	b.equal(b.git(b.Project, "log", "-1", "--format=%an: %s", commit), "Fanout: #1 --amend $(x)")

	b.git(b.Project, "config", "user.name", "Mika")
	b.write(b.Dir(bob), "b.c", "b\n")
	b.equal(b.git(b.Project, "log", "-1", "--format=%an: %s", b.deliver(bob)), "Mika: Merge branch 'fanout/1'")
	b.tidy()
	b.equal(b.read(b.home, "ran"), "")
}

func TestAHooksRefusalKeepsAFileOutOfTheBranch(t *testing.T) {
	for _, hooks := range []string{".git/hooks", "tools/hooks"} {
		t.Run(hooks, func(t *testing.T) {
			b := newBench(t)
			b.script(b.Project, hooks+"/pre-commit", `if git diff --cached --name-only | grep pem; then echo "no keys, please"; exit 1; fi`)
			if hooks != ".git/hooks" {
				b.git(b.Project, "config", "core.hooksPath", hooks)
				b.commit(b.Project)
			}
			b.start()
			b.script(b.Dir(ann), "tools/hooks/pre-commit", "exit 0")
			b.write(b.Dir(ann), "signing.pem", "dummy\n")
			_, err := b.Update(b.Context(), ann, "Work")
			b.refused(err, "no keys, please")

			b.write(b.Dir(ann), ".gitignore", "*.pem\n")
			b.deliver(ann)
			b.equal(b.git(b.Project, "log", "--all", "--format=%h", "--", "signing.pem"), "")
			b.equal(b.read(b.Dir(ann), "signing.pem"), "dummy\n")
		})
	}
}

func TestAHookCanRefuseAMerge(t *testing.T) {
	b := started(t)
	b.script(b.Project, ".git/hooks/pre-merge-commit", `test -e ~/allowed || { echo "not today"; exit 1; }`)
	b.write(b.Dir(ann), "a.c", "a\n")
	b.deliver(ann)
	b.write(b.Dir(bob), "b.c", "b\n")
	_, err := b.Update(b.Context(), bob, "Work")
	b.refused(err, "not today")
	b.write(b.home, "allowed", "")
	b.equal(b.git(b.Project, "ls-tree", "--name-only", b.deliver(bob), "a.c", "b.c"), "a.c\nb.c")
}

func TestConflictStandsUntilItsMarkersAreGone(t *testing.T) {
	b := started(t)
	const heading = "Summary\n=======\n"
	b.write(b.Dir(ann), "回路.txt", heading+"ann\n")
	b.deliver(ann)
	b.write(b.Dir(bob), "回路.txt", heading+"bob\n")
	b.conflicts(bob, "回路.txt")
	b.ok(b.Prepare(b.Context(), both))
	b.conflicts(bob, "回路.txt")
	b.commit(b.Dir(bob))
	b.conflicts(bob, "回路.txt")

	b.write(b.Dir(bob), "回路.txt", heading+"both\n")
	b.deliver(bob)
	b.equal(b.read(b.Dir(""), "回路.txt"), heading+"both\n")
}

func TestEditedConflictIsConcludedWithoutStaging(t *testing.T) {
	b := started(t)
	b.write(b.Dir(ann), "main.c", "ann\n")
	first := b.deliver(ann)
	b.write(b.Dir(bob), "main.c", "bob\n")
	b.conflicts(bob, "main.c")
	b.write(b.Dir(bob), "main.c", "bob\n")
	b.equal(b.git(b.Project, "rev-parse", b.deliver(bob)+"^2"), first)
}

func TestConflictsWithoutMarkersMustBeStaged(t *testing.T) {
	b := started(t)
	b.write(b.Dir(ann), "fw.bin", "\x00ann")
	b.ok(os.Remove(filepath.Join(b.Dir(ann), "main.c")))
	b.deliver(ann)
	b.write(b.Dir(bob), "fw.bin", "\x00bob")
	b.write(b.Dir(bob), "main.c", "bob\n")
	b.conflicts(bob, "fw.bin", "main.c")
	b.conflicts(bob, "fw.bin", "main.c")
	b.git(b.Dir(bob), "add", "fw.bin")
	b.conflicts(bob, "main.c")
	b.git(b.Dir(bob), "rm", "-q", "main.c")
	b.deliver(bob)
	b.equal(b.read(b.Dir(""), "fw.bin"), "\x00bob")
}

func TestWorkOnAnotherBranchLandsWithoutMovingIt(t *testing.T) {
	b := started(t)
	b.git(b.Project, "branch", "release")
	b.git(b.Dir(ann), "checkout", "-q", "release")
	b.git(b.Dir(bob), "checkout", "-q", "fanout/1")
	b.write(b.Dir(ann), "a.c", "a")
	b.write(b.Dir(bob), "b.c", "b")
	b.deliver(ann)
	b.deliver(bob)
	b.equal(b.git(b.Project, "rev-parse", "release"), b.Origin.Commit)
	b.equal(b.read(b.Dir(""), "a.c")+b.read(b.Dir(""), "b.c"), "ab")
}

func TestUnfinishedRebaseIsNotTakenForTheWork(t *testing.T) {
	b := started(t)
	b.write(b.Dir(ann), "a.c", "a")
	b.commit(b.Dir(ann))
	_, _ = b.try(b.Dir(ann), "rebase", "--exec", "false", "main")
	_, err := b.Update(b.Context(), ann, "Work")
	b.refused(err, "middle of a rebase")
}

func TestNestedRepositoryIsRecordedButNotRunIn(t *testing.T) {
	b := started(t)
	nested := filepath.Join(b.Dir(ann), "lib")
	b.write(nested, ".gitattributes", "* filter=mark\n")
	b.write(nested, "lib.c", "1")
	b.git(nested, "init", "-q")
	b.commit(nested)
	b.deliver(ann)
	b.write(nested, "lib.c", "2")
	inner := b.commit(nested)
	b.git(nested, "config", "filter.mark.clean", "touch ~/ran; cat")
	b.write(nested, "lib.c", "3")
	b.write(b.Dir(bob), "b.c", "b")
	b.deliver(bob)
	b.deliver(ann)
	b.write(b.Dir(ann), "a.c", "a")
	b.equal(b.git(b.Project, "rev-parse", b.deliver(ann)+":lib"), inner)
	b.tidy(b.Dir(ann))
	b.equal(exists(filepath.Join(b.home, "ran")), false)
}

func TestLandOnlyFastForwardsABranchThatTheUserIsNotOn(t *testing.T) {
	b := started(t)
	b.write(b.Dir(ann), "a.c", "a")
	b.write(b.Dir(bob), "b.c", "b")
	behind := b.commit(b.Dir(bob))
	first := b.deliver(ann)
	b.refused(b.Land(b.Context(), behind), "lacks")
	b.refused(b.Land(b.Context(), "--all"), "not a full commit id")

	commit, err := b.Update(b.Context(), bob, "")
	b.ok(err)
	b.git(b.Project, "checkout", "-q", "fanout/1")
	b.refused(b.Land(b.Context(), commit), "checked out in "+b.Project)
	b.git(b.Project, "checkout", "-q", "main")
	b.ok(b.Land(b.Context(), commit))
	b.ok(b.Land(b.Context(), first))
	b.equal(b.git(b.Project, "rev-parse", "fanout/1"), commit)
}

func TestTidyKeepsWorkAndOtherWorktrees(t *testing.T) {
	b := started(t)
	theirs := filepath.Join(b.home, "unplugged", ann)
	b.git(b.Project, "worktree", "add", "-q", "--detach", theirs)
	admin := b.git(theirs, "rev-parse", "--absolute-git-dir")
	b.ok(os.RemoveAll(theirs))
	b.git(b.Project, "config", "status.showUntrackedFiles", "no")
	b.write(b.Dir(ann), "a.c", "a")
	b.write(b.Dir(bob), "b.c", "b")
	b.commit(b.Dir(bob))
	b.tidy(b.Dir(ann), b.Dir(bob))
	b.equal(b.branches(b.Project), "fanout/1 fanout/1-tier2-0 fanout/1-tier2-1 main")
	b.equal(exists(admin), true)
}

func TestCommitsThatWentRoundTheHookAreCheckedAndLeaveNoTrace(t *testing.T) {
	b := started(t)
	b.script(b.Project, ".git/hooks/pre-commit", `if git diff --cached --name-only | grep pem; then echo "no keys, please"; exit 1; fi`)
	sneak := func(message string) {
		b.git(b.Dir(ann), "add", "-A")
		b.git(b.Dir(ann), "commit", "-q", "--no-verify", "-m", message)
	}
	b.write(b.Dir(bob), "main.c", "bob\n")
	b.deliver(bob)
	b.write(b.Dir(ann), "signing.pem", "dummy\n")
	b.write(b.Dir(ann), "main.c", "ann\n")
	sneak("Sign the image")
	_, err := b.Update(b.Context(), ann, "Work")
	b.refused(err, "no keys, please")
	b.equal(b.git(b.Dir(ann), "log", "-1", "--format=%s")+b.git(b.Dir(ann), "status", "--porcelain"), "Sign the image")

	b.git(b.Dir(ann), "rm", "-q", "signing.pem")
	sneak("Drop the key")
	b.conflicts(ann, "main.c")
	b.write(b.Dir(ann), "main.c", "both\n")
	commit := b.deliver(ann)
	b.equal(b.git(b.Project, "log", "--full-history", "--format=%h", b.Branch, "--", "signing.pem"), "")
	b.equal(b.git(b.Project, "log", "-1", "--format=%B", commit), "Work\n\nSign the image\n\nDrop the key")
	b.equal(b.read(b.Dir(""), "main.c"), "both\n")
	b.equal(b.deliver(ann), commit)
}

func TestAWorkerCanGiveTheMessageThatAHookWants(t *testing.T) {
	b := started(t)
	b.script(b.Project, ".git/hooks/pre-commit", "true")
	b.script(b.Project, ".git/hooks/commit-msg", `head -1 "$1" | grep -q ^feat: || { echo "start with feat:"; exit 1; }`)
	b.write(b.Dir(ann), "a.c", "a\n")
	_, err := b.Update(b.Context(), ann, "Work")
	b.refused(err, "start with feat:")
	b.git(b.Dir(ann), "add", "-A")
	b.git(b.Dir(ann), "commit", "-qm", "feat: a")
	b.equal(b.git(b.Project, "log", "-1", "--format=%s", b.deliver(ann)), "feat: a")
}
