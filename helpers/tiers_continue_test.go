package helpers_test

import (
	"os"
	"testing"

	"fanout/helpers"
	"fanout/helpers/tool"
)

// stopsAndEdits stops the run and rewrites its file.
func (w *world) stopsAndEdits(tree string) {
	w.Helper()
	run, err := w.Down()
	w.must(err)
	w.must(os.WriteFile(run.File, []byte(tree), 0o644))
}

func checkedBy(command string) string { return "a\nacceptance = [{cmd = '" + command + "'}]" }

func TestContinueRunsAnEditedCheckOnceItIsApproved(t *testing.T) {
	inRepository(t, func(w *world) {
		var ran []string
		w.beforeShell = func(command string) { ran = append(ran, command) }
		w.must(w.tryUp(flat(checkedBy("true")), helpers.TreeStart{Settings: helpers.Settings{Mode: tool.ModeDefault}}))
		w.answer("tier1", "allow", "")
		w.delegates("tier1", "a")
		w.stopsAndEdits(flat(checkedBy("test -f never")))

		w.must(w.Resume(w.id("tier1")))
		w.shows("tier1", "wants to run test -f never")
		w.answer("tier1", "deny", "")
		w.stands("stopped: pending pending")
		w.must(w.Resume(w.id("tier1")))
		w.answer("tier1", "allow", "")
		w.hears("tier2", "This task now reads", "test -f never")
		w.completes("tier2")
		w.hears("tier2", "acceptance-failed")
		if len(ran) != 1 || ran[0] != "test -f never" {
			t.Fatalf("it ran %q", ran)
		}
	})
}

func TestContinueChecksAFinishedTaskWhoseCheckWasEdited(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat(checkedBy("true")), 1)
		w.delegates("tier1", "a")
		w.completes("tier2")
		w.stopsAndEdits(flat(checkedBy("false")))
		w.must(w.Resume(w.id("tier1")))
		w.completes("tier1")
		w.hears("tier1", "acceptance-failed", "$ false")
	})
}

func TestContinueChecksAnEditThoughTheTopTierHadCompleted(t *testing.T) {
	inRepository(t, func(w *world) {
		tree := "[root]\nid = 'r'\nacceptance = [{cmd = 'true'}]\n[[subtask]]\nid = 'a'\nparent = 'r'\n"
		w.up(tree, 1)
		w.delegates("tier1", "a")
		w.completes("tier2")
		// The repository goes away during the last check, so the run fails as it tidies up.
		w.beforeShell = func(string) { _ = os.Rename(w.dir+"/.git", w.dir+"/.away") }
		w.completes("tier1")
		w.stands("failed: done done")
		w.beforeShell = nil
		w.sh("mv .away .git")
		w.must(os.WriteFile(w.tree().File, []byte(tree+"acceptance = [{cmd = 'false'}]"), 0o644))

		w.must(w.Resume(w.id("tier1")))
		w.hears("tier1", "have not passed yet")
		w.completes("tier1")
		w.hears("tier1", "acceptance-failed", "$ false")
	})
}

func TestContinueRefusesAFileThatIsNoLongerTheRuns(t *testing.T) {
	for edited, cause := range map[string]string{flat("b"): "no longer those of this run", "[root": "tree.toml"} {
		inRepository(t, func(w *world) {
			w.up(flat("a"), 1)
			w.delegates("tier1", "a")
			w.stopsAndEdits(edited)
			err := w.Resume(w.id("tier1"))
			if err == nil {
				t.Fatal("the run went on")
			}
			w.contains(err.Error(), cause)
			w.stands("stopped: pending pending")
		})
	}
}
