package helpers_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const uneven = "[root]\nid = 1\nname = 'Sensor'\n[[subtask]]\nid = '1.1'\nparent = 1\n[[subtask]]\nid = '1.1.1'\nparent = '1.1'\n[[subtask]]\nid = '1.2'\nparent = 1\n"

func TestThreeTiersCompleteFromTheLeavesUpward(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(uneven, 1)
		w.hears("tier1", "SessionProtocol", "etherclaw-tier1-0", "MustDelegateAll", "TaskDelegation: 1.1.1, 1.2")
		w.delegates("tier1", 1)
		w.delegates("tier2", "1.1", 1.2)
		w.hears("tier3", "CannotDelegate", "TaskDelegation: 1.1.1, 1.2")
		w.stands("running: working working working working")
		w.works("tier3", "echo a >a.txt && git add . && git commit -qm a && echo b >b.txt")
		w.completes("tier3")
		w.marked("tier3-0")
		w.hears("tier2", "CompletionNotice: etherclaw-tier3-0", "tests of tier3")
		w.completes("tier2")
		w.marked("tier2-0 tier3-0")
		w.completes("tier1")
		w.stands("completed: done done done done")
		w.statuses("idle finished finished")
		w.contains(w.sh("cat .tier-status/etherclaw-tier3-0.status"), "[COMPLETED] etherclaw-tier3-0\nTasks: 1.1.1, 1.2\nEvidence: commit ", "tests of tier3")
		w.contains(w.sh("git ls-tree --name-only fanout/1"), "a.txt\nb.txt\nshared.txt")
		if left := w.sh("git status --porcelain; git worktree list | tail -n +2; git branch --list 'fanout/*-*'"); left != "" {
			t.Fatalf("left behind: %s", left)
		}
		w.shows("tier2", "SessionProtocol from Fanout", "TaskDelegation from etherclaw-tier1-0: 1.1.1, 1.2", "TaskDelegation to etherclaw-tier3-0", "CompletionNotice to etherclaw-tier1-0")

		w.send("tier3", "What did you do?")
		w.hears("tier3", "You can only read", "cannot be called now:", "shell")
		w.calls("tier3", run("touch late"))
		w.hears("tier3", `you have no tool "shell"; yours are read_file`)
	})
}

func TestRolesAreEnforced(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a"), 1)
		w.calls("tier1", edit("x"), call("shell", args{"command": "true"}), start(true, "reviewer"))
		w.hears("tier1", `no tool "edit_file"`, `no tool "shell"`, `no tool "start_helpers"`)
		w.completes("tier1")
		w.hears("tier1", "only after its subordinates")
		w.delegates("tier1", "b")
		w.hears("tier1", `no task "b"`)
		w.delegates("tier1", "a")
		w.calls("tier2", call("delegate_tasks", args{"tasks": []string{"a"}}), start(true, "reviewer"))
		w.hears("tier2", `no tool "delegate_tasks"`, `no tool "start_helpers"`)
		w.hasRun()
	})
}

func TestFalseClaimIsCaughtAndRepaired(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a\nacceptance = ['touch prose', {desc = 'exists', cmd = 'cat a.txt'}]"), 1)
		w.delegates("tier1", "a")
		w.works("tier2", "echo '[COMPLETED] etherclaw-tier2-0' >.tier-status/etherclaw-tier2-0.status")
		w.says("tier2", "Done")
		w.passes(100 * time.Millisecond)
		w.hears("tier2", "ErrorReport: acceptance-failed", "$ cat a.txt", "No such file")
		w.marked("")
		w.stands("running: working working")
		w.works("tier2", "ls -A . .tier-status; echo ok >a.txt")
		w.lacks(w.step("tier2").latest(), "prose")
		w.lacks(w.step("tier2").latest(), ".status")
		w.completes("tier2")
		w.completes("tier1")
		if checks := w.tree().Tasks[1].Checks; checks[0].State != "not-run" || checks[1].State != "passed" {
			t.Fatalf("the checks are %v", checks)
		}
	})
}

func TestEndlessFalseClaimsFailUntilTheCheckIsWaived(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a\nacceptance = [{desc = 'never', cmd = 'false'}]"), 1)
		w.delegates("tier1", "a")
		if w.Waive("", "a", "") == nil {
			t.Fatal("a check that has not failed was waived without being named")
		}
		for range 8 {
			w.completes("tier2")
		}
		w.hears("tier1", "ErrorReport: failed", "refused 8 times")
		w.says("tier1", "It is stuck")
		w.must(w.Waive("", "a", ""))
		w.hears("tier1", "CompletionNotice")
		w.completes("tier1")
		w.stands("completed: done done")
		if state := w.tree().Tasks[1].Checks[0].State; state != "waived" {
			t.Fatalf("the check is %s", state)
		}
	})
}

func TestAcceptanceCommandsAreApprovedBeforeAnyTierStarts(t *testing.T) {
	inRepository(t, func(w *world) {
		tree, asking := flat("a\nacceptance = [{desc = '', cmd = 'make test'}]", "b\nacceptance = [{desc = '', cmd = 'make lint'}]"), helpers.TreeStart{}
		asking.Settings.Mode = tool.ModeDefault
		w.must(w.tryUp(tree, asking))
		w.statuses("waiting idle")
		w.shows("tier1", "wants to run make test\nmake lint")
		w.answer("tier1", "deny", "")
		w.stands("stopped: pending pending pending")

		w.must(w.tryUp(tree, asking))
		w.crash()
		w.statuses("stopped idle")
		w.must(w.Resume(w.id("tier2")))
		w.answer("tier1", "allow", "")
		w.delegates("tier1", "r")
		w.works("tier2", "true")
		w.statuses("working waiting")
	})
}

func TestIdleTierIsNudgedAndAWaitingOneIsNot(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(uneven, 1)
		w.delegates("tier1", 1)
		w.delegates("tier2", 1)
		w.calls("tier3", call("ask_user", args{"question": "Which pin?"}))
		w.passes(2 * time.Minute)
		w.statuses("working working waiting")
		w.answer("tier3", "reply", "PA5")
		w.says("tier3", "I see")
		for range 3 {
			w.passes(59 * time.Second)
			w.statuses("working working idle")
			w.passes(1100 * time.Millisecond)
			w.hears("tier3", "What is your progress?")
			w.says("tier3", "Nearly there")
		}
		w.lacks(w.screen("tier1")+w.screen("tier2"), "Idle, so")
		w.passes(61 * time.Second)
		w.statuses("working working failed")
		w.hears("tier2", "ErrorReport: failed", "no progress after 3 nudges")
		w.stands("running: failed failed failed failed")

		w.delegates("tier2", 1)
		w.hears("tier3", "TaskDelegation: 1.1.1, 1.2")
	})
}

func TestErrorsAreHandedBackAndEndTheRunIfTheyLast(t *testing.T) {
	story(t, func(w *world) {
		w.up("[root]\nid = 'solo'", 1)
		for i := range 4 {
			if i > 0 {
				w.hears("tier1", "Check it, handle it", "bad key")
			}
			w.fails("tier1", &llm.Error{Fault: llm.FaultRejection, Message: say.F("bad key")})
			w.passes(100 * time.Millisecond)
		}
		w.stands("failed: failed")
		w.contains(w.tree().Reason.String(), "etherclaw-tier1-0 has failed", "bad key")

		w.must(w.Resume(w.id("tier1")))
		w.works("tier1", "echo here >made.txt")
		w.completes("tier1")
		w.stands("completed: done")
		w.contains(w.sh("cat made.txt"), "here")
	})
}

func TestMessagesEndAManagersWait(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a"), 1)
		w.delegates("tier1", "a")
		w.calls("tier2", call("report_to_supervisor", args{"kind": "progress", "percent": 40, "text": "Driver written"}))
		w.hears("tier1", "ProgressReport: 40%", "Driver written")
		w.calls("tier1", call("view_tier", args{"tier": "tier2", "lines": 5}), call("message_tier", args{"tier": 2, "text": "Use DMA"}))
		w.hears("tier1", "Driver written", "Sent.")
		w.says("tier1", "Waiting")
		w.calls("tier2", call("report_to_supervisor", args{"kind": "error", "text": "No DMA here"}))
		w.hears("tier2", "Use DMA")
		w.hears("tier1", "ErrorReport: error", "No DMA here")

		w.must(w.Stop(w.id("tier2"), false))
		w.calls("tier1", call("message_tier", args{"tier": "tier2", "text": "Go on"}))
		w.says("tier1", "Waiting")
		w.passes(2 * time.Minute)
		w.statuses("idle stopped")
	})
}

func TestMarkersByHandAreClaims(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a", "b\ndependencies = ['a']"), 1)
		w.delegates("tier1", "r")
		w.mark("tier1-0")
		w.marked("")
		w.hears("tier1", "ErrorReport: subordinates-incomplete")
		w.mark("tier2-0")
		w.stands("running: working done done")
		w.must(os.RemoveAll(filepath.Join(w.dir, ".tier-status")))
		w.passes(100 * time.Millisecond)
		w.marked("tier2-0")
		w.mark("tier1-0")
		w.stands("completed: done done done")

		w.up(flat("other"), 1)
		w.marked("")
		if branch := w.tree().Branch; branch != "fanout/r-2" {
			t.Fatalf("the second tree's branch is %s", branch)
		}
		if w.tryUp(flat("third"), helpers.TreeStart{}) == nil {
			t.Fatal("two trees ran at once")
		}
	})
}

func TestDependenciesAreMergedWhereATaskStarts(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a", "b\ndependencies = ['a']", "c\ncheckbox = 'checked'"), 2)
		w.delegates("tier1", "r")
		w.passes(61 * time.Second)
		w.stands("running: working working blocked skipped")
		w.statuses("working working idle")
		if _, err := w.Find("tier2"); err == nil {
			t.Fatal("tier2 is ambiguous with two Workers")
		}
		w.works("tier2-0", "echo from-a >a.txt")
		w.completes("tier2-0")
		w.works("tier2-1", "cat a.txt")
		w.hears("tier2-1", "from-a")
	})
}

func TestAHooksRefusalAtTheStartOfATaskGoesBackToTheWorker(t *testing.T) {
	inRepository(t, func(w *world) {
		w.sh(`mkdir -p .git/hooks; printf '#!/bin/sh\n! ls *.pem || { echo no keys; exit 1; }' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
		w.up(flat("a", "b\ndependencies = ['a']"), 2)
		w.delegates("tier1", "r")
		w.works("tier2-0", "touch a.txt ../etherclaw-tier2-1/b.txt ../etherclaw-tier2-1/signing.pem")
		w.completes("tier2-0")
		w.hears("tier2-1", "TaskDelegation: b", "ErrorReport: git", "git merge fanout/r", "no keys")
		w.works("tier2-1", "rm signing.pem")
		w.completes("tier2-1")
		w.contains(w.sh("git ls-tree --name-only fanout/r"), "a.txt\nb.txt")
	})
}

func TestConflictGoesBackToAWorker(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a", "b"), 2)
		w.delegates("tier1", "r")
		w.works("tier2-0", "echo A >shared.txt && git commit -qam 'work A'")
		w.works("tier2-1", "echo B >shared.txt && git commit -qam 'work B'")
		w.completes("tier2-0")
		for range 2 {
			w.completes("tier2-1")
			w.hears("tier2-1", "ErrorReport: merge-conflict", "shared.txt")
		}
		w.works("tier2-1", "printf 'A\\nB\\n' >shared.txt")
		w.completes("tier2-1")
		w.completes("tier1")
		w.contains(w.sh("git show fanout/r:shared.txt; git log --format=%s fanout/r | sort"), "A\nB\n", "work A\nwork B")
	})
}

func TestCheckThatLaterWorkBreaksReopensItsTask(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a\nacceptance = [{desc = '', cmd = 'test -f a.txt'}]", "b\ndependencies = ['a']"), 1)
		w.delegates("tier1", "r")
		w.hears("tier2", "TaskDelegation: a\n")
		w.works("tier2", "touch a.txt")
		w.completes("tier2")
		w.hears("tier2", "TaskDelegation: b\n")
		w.works("tier2", "rm a.txt")
		w.completes("tier2")
		w.completes("tier1")
		w.hears("tier1", "acceptance-failed", "test -f a.txt", "Delegate")
		w.delegates("tier1", "r")
		w.passes(100 * time.Millisecond)
		w.marked("")
		w.stands("running: working working done")
		w.works("tier2", "touch a.txt")
		w.completes("tier2")
		w.completes("tier1")
		w.stands("completed: done done done")
	})
}

func TestWorkAfterCompletionIsCheckedAndMerged(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a"), 1)
		w.delegates("tier1", "a")
		w.completes("tier2")
		w.send("tier2", "Add a licence too")
		w.completes("tier1")
		w.passes(100 * time.Millisecond)
		w.marked("")
		w.works("tier2", "touch LICENCE")
		w.says("tier2", "Added")
		w.passes(100 * time.Millisecond)
		w.hears("tier1", "at work again", "CompletionNotice")
		w.completes("tier1")
		w.contains(w.sh("git ls-tree --name-only fanout/r"), "LICENCE")
	})
}

func TestDelegatingInPartsIsReportedAsProgress(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(uneven, 1)
		w.delegates("tier1", "1.2")
		w.delegates("tier2", "1.2")
		w.completes("tier3")
		w.hears("tier2", "ProgressReport: 50%")
		w.completes("tier2")
		w.hears("tier1", "ProgressReport: 50%", "Not yet delegated: 1.1.1")
		w.marked("")
		w.says("tier1", "Good")
		w.passes(61 * time.Second)
		w.hears("tier1", "You have not delegated 1.1.1")
	})
}

func TestRunGoesOnWithoutRedoingTasks(t *testing.T) {
	for name, stop := range map[string]func(*world){
		"down":  func(w *world) { _, err := w.Down(); w.must(err) },
		"quit":  (*world).restart,
		"crash": (*world).crash,
	} {
		t.Run(name, func(t *testing.T) {
			inRepository(t, func(w *world) {
				tree := flat("a", "b\ndependencies = ['a']")
				w.up(tree, 1)
				w.delegates("tier1", "r")
				w.completes("tier2")
				w.works("tier2", "echo half >b.txt")
				stop(w)
				w.statuses("stopped stopped")
				w.stands("stopped: pending done pending")
				if _, refused := errors.AsType[say.Refusal](w.Send(w.id("tier2"), "", "Go")); !refused {
					t.Fatal("a tier took a message while its run was down")
				}

				w.up(tree+"acceptance = [{desc = 'added since', cmd = 'grep half b.txt'}]", 1)
				w.hears("tier2", "now goes on", "You hold b.")
				w.statuses("idle working")
				w.send("tier1", "Delegate it all again")
				w.delegates("tier1", "r")
				w.completes("tier2")
				w.hears("tier1", "already has b", "not redone: a", "CompletionNotice")
				w.completes("tier1")
				w.stands("completed: done done done")
				if screen := w.screen("tier2"); strings.Count(screen, "TaskDelegation") != 2 || w.tree().Tasks[2].Checks[0].State != "passed" {
					t.Fatalf("a task was sent twice, or the new check did not run:\n%s", screen)
				}

				w.up(tree, 1)
				w.statuses("idle finished")
			})
		})
	}
}

func TestWhatChecksWriteIsNotTakenForWork(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a\nacceptance = [{cmd = 'echo built | tee a.out >>shared.txt; touch cache; test -f a.txt'}]", "b\ndependencies = ['a']"), 1)
		w.delegates("tier1", "r")
		w.works("tier2", "echo cache >.gitignore")
		w.completes("tier2")
		w.works("tier2", "ls; touch a.txt")
		w.hears("tier2", "cache")
		w.completes("tier2")
		w.completes("tier2")
		w.completes("tier1")
		if got := w.sh("git diff --name-only main fanout/r; git worktree list | tail -n +2"); got != ".gitignore\na.txt\n" {
			t.Fatalf("the branch's changes, and the worktrees left: %s", got)
		}
	})
}

func TestWorkDoneWhileAMarkerIsCheckedLands(t *testing.T) {
	inRepository(t, func(w *world) {
		checking := make(chan struct{})
		w.beforeShell = func(command string) {
			if command == "cat a.txt" {
				<-checking
			}
		}
		w.up(flat("a\nacceptance = [{cmd = 'cat a.txt'}]"), 1)
		w.delegates("tier1", "r")
		w.works("tier2", "echo '[COMPLETED] etherclaw-tier2-0' >.tier-status/etherclaw-tier2-0.status")
		w.passes(100 * time.Millisecond)
		w.works("tier2", "echo late >a.txt")
		close(checking)
		w.passes(0)
		w.completes("tier1")
		w.stands("completed: done done")
		w.contains(w.sh("git show fanout/r:a.txt"), "late")
	})
}

func TestClonedFolderGoesBackUnlessItIsASubmodule(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a"), 1)
		w.delegates("tier1", "r")
		w.works("tier2", "git clone -q "+w.dir+" vendored && git -c protocol.file.allow=always submodule add -q "+w.dir+" declared")
		w.completes("tier2")
		w.hears("tier2", "ErrorReport: git", "not in your commit: vendored.")
		w.works("tier2", "git rm -q --cached vendored && rm -rf vendored/.git")
		w.completes("tier2")
		w.contains(w.sh("git ls-tree -r --name-only fanout/r"), "declared\n", "vendored/shared.txt")
	})
}

func TestRunThatNeverBeganTakesTheProjectAsItIsNow(t *testing.T) {
	inRepository(t, func(w *world) {
		tree, asking := flat("a\nacceptance = [{cmd = 'true'}]"), helpers.TreeStart{}
		asking.Settings.Mode = tool.ModeDefault
		for _, asking.Workers = range []int{1, 2} {
			w.must(w.tryUp(tree, asking))
			_, err := w.Down()
			w.must(err)
		}
		w.sh("git branch fanout/r && touch later.txt && git add later.txt && git commit -qm later")
		w.up(tree, 2)
		w.passes(0)
		if run := w.tree(); run.Branch != "fanout/r-2" || len(run.Sessions) != 3 {
			t.Fatalf("it has the branch %s and %d sessions", run.Branch, len(run.Sessions))
		}
		w.contains(w.sh("git ls-tree --name-only fanout/r-2"), "later.txt")
	})
}

func TestDeletedBranchComesBackWithItsFinishedTasks(t *testing.T) {
	inRepository(t, func(w *world) {
		tree := flat("a", "b")
		w.up(tree, 2)
		w.delegates("tier1", "r")
		w.works("tier2-0", "touch a.txt")
		w.completes("tier2-0")
		_, err := w.Down()
		w.must(err)
		w.sh("git branch -D fanout/r")
		w.up(tree, 2)
		w.completes("tier2-1")
		w.contains(w.sh("git ls-tree --name-only fanout/r"), "a.txt")
	})
}

func TestTreeWithEveryTaskCheckedHasNothingToDo(t *testing.T) {
	inRepository(t, func(w *world) {
		w.must(w.tryUp(flat("a\ncheckbox = 'checked'"), helpers.TreeStart{Publish: true}))
		w.passes(0)
		w.stands("completed: skipped skipped")
		if run := w.tree(); run.Branch+run.Reason.String() != "" || !strings.Contains(strings.Join(say.Strings(run.Notes), ""), "nothing to do") {
			t.Fatalf("the run is %+v", run)
		}
	})
}

func TestDelegatingATaskBringsWhatItDependsOn(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a", "b\ndependencies = ['a']", "c\ndependencies = ['b']", "d"), 1)
		w.delegates("tier1", "c")
		w.stands("running: working working blocked blocked pending")
	})
}

func TestPlanModeIsToldWhatIsWrongWithItsTree(t *testing.T) {
	story(t, func(w *world) {
		w.write(".embedr/specs/uart.md", "A driver")
		w.begin(tool.ModePlan, "Write a task tree")
		w.calls("main", put(".embedr/specs/uart.toml", flat("a", "a")))
		w.hears("main", "not a valid task tree", `"a"`)
		w.calls("main", put(".embedr/specs/uart.toml", flat("a", "b")))
		w.shows("main", "Task tree written: .embedr/specs/uart.toml")
	})
}
