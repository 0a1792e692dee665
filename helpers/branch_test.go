package helpers_test

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"testing"

	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

// editing is an edit of a thread's nth message that leaves the files as they are.
func (w *world) editing(name string, nth int, text string) helpers.Edit {
	w.Helper()
	seq, err := w.NthMessage(w.id(name), nth)
	w.must(err)
	edit := helpers.Edit{Seq: seq, Settle: func(since helpers.Ledger, _ func([]tool.Change) error) ([]helpers.FileChange, error) {
		return since.Files(), nil
	}}
	edit.Text = text
	return edit
}

func (w *world) branch(name string, nth int, text string) string {
	w.Helper()
	id, err := w.Branch(w.id(name), w.editing(name, nth, text))
	w.must(err)
	return id
}

func (w *world) changedSince(name string, nth int, want string) {
	w.Helper()
	since, err := w.ChangedSince(w.id(name), w.editing(name, nth, "").Seq)
	w.must(err)
	var paths []string
	for _, change := range since.ToRevert(false) {
		paths = append(paths, change.Path)
	}
	if got := strings.Join(paths, " "); got != want {
		w.Fatalf("changed since message %d: %q, want %q", nth, got, want)
	}
}

func TestBranchGoesOnFromBeforeTheMessageAndOutlivesItsOriginal(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeBypass, "Check the board")
		w.calls("main", call("look", args{"path": "sheet", "text": "lint"}))
		w.says("main", "lint passed.")
		w.must(w.Send(w.main, "second", "Use 4.7k", helpers.Attachment{Name: "scope.png", Image: &llm.Image{Data: []byte("trace")}}))
		w.says("main", "Used 4.7k.")
		w.must(w.Configure(w.main, func(s *helpers.Settings) { s.Model = "acme/small" }))
		before := w.screen("main")

		edit := w.editing("main", 2, "Use 2.2k")
		edit.Key = "once"
		b, err := w.Branch(w.main, edit)
		w.must(err)
		if again, err := w.Branch(w.main, edit); again != b || err != nil {
			t.Fatalf("a repeat gave %q, %v", again, err)
		}
		sent := w.step(b)
		w.contains(text(sent.Messages...), "Check the board", "seen", "lint passed.", "Use 2.2k\n\n[Attached: scope.png]")
		w.lacks(text(sent.Messages...), "4.7k")
		w.says(b, "Used 2.2k.")
		if got := w.thread(b); sent.model != "acme/small" || len(llm.Images(sent.Messages)) != 1 || got.Mode != tool.ModeBypass || *got.Usage.CostUSD != 0.25 {
			t.Fatalf("the branch asked %s, and is %+v", sent.model, got)
		}
		if got, want := w.screen("main"), before+"\n\nYou edited a message, and went on in Check the board (2)"; got != want {
			t.Fatalf("the original shows:\n%s", got)
		}

		w.must(w.Delete(w.main))
		w.crash()
		w.shows(b, "Check the board", "Read sheet", "Claims: 1 verified", "Branched here from Check the board", "Use 2.2k", "Attached: scope.png", "Used 2.2k.")
		rows, err := w.Rows(b, 100)
		w.must(err)
		claim := rows[2].Checked.References[0]
		detail, err := w.Detail(claim.Thread, claim.Call)
		w.must(err)
		w.contains(detail.Output, "seen")
		w.send(b, "Order it")
		w.contains(text(w.step(b).Messages...), "lint passed.", "Used 2.2k.", "Order it")
	})
}

func TestBranchAtTheFirstMessageStartsAfresh(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Check the bored")
		w.says("main", "Which?")
		b := w.branch("main", 1, "Check the board")
		if got := text(w.step(b).Messages...); got != "Check the board" || w.thread(b).Name != got {
			t.Fatalf("%s was sent %q", w.thread(b).Name, got)
		}
	})
}

func TestBranchAtAMessageTypedDuringACallClosesThatCall(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeBypass, "Build it")
		w.calls("main", run("hang"), read("later"))
		for _, words := range []string{"Keep the tpyo", "Never mind", "Faster"} {
			w.send("main", words)
		}
		first, second := w.editing("main", 2, "").Seq, w.editing("main", 3, "").Seq
		w.must(cmp.Or(w.Revise(w.main, first, "Keep the log"), w.Revise(w.main, second, "")))
		b := w.branch("main", 3, "Slower")
		w.hears(b, "Stopped while this call was running", "Stopped before this call ran", "Keep the log", "still at work", "Slower")
		for _, gone := range []string{"tpyo", "Never mind", "Faster"} {
			w.lacks(w.step(b).latest()+w.screen(b), gone)
		}
		w.says(b, "Slowly.")
		w.statuses("working idle")
		w.hasRun("hang")

		edit := w.editing("main", 1, "Again")
		edit.Undo = true
		_, err := w.Branch(w.main, edit)
		w.contains(err.Error(), "stop them first")
	})
}

func TestBranchHasACompactionOnlyIfItCameBeforeTheMessage(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Check the board")
		w.says("main", "A long answer.")
		w.send("main", "And the list")
		w.says("main", "Another.")
		w.must(w.Compact(w.main))
		w.says("main", "Short notes.")
		w.send("main", "Order it")
		w.says("main", "Ordered.")
		early, late := text(w.step(w.branch("main", 2, "Early")).Messages...), text(w.step(w.branch("main", 3, "Late")).Messages...)
		w.contains(early, "A long answer.", "Early")
		w.lacks(early, "Short notes.")
		w.contains(late, "Short notes.", "Late")
		w.lacks(late, "A long answer.")
	})
}

func TestBranchFromBeforeImplementPlansAgain(t *testing.T) {
	story(t, func(w *world) {
		const spec = ".embedr/specs/rev-b.md"
		w.begin(tool.ModePlan, "Plan revision B")
		w.says("main", "Written.")
		w.write(spec, "# Revision B")
		w.must(w.Implement(w.main, "", spec))
		w.says("main", "Built.")
		late := w.branch("main", 2, "Implement half")
		w.hears(late, "implements "+spec, "Plan mode is over")
		for _, from := range []string{"main", late} {
			sent := w.step(w.branch(from, 1, "Plan revision C"))
			w.contains(sent.System, "# Plan mode")
			w.lacks(sent.System+text(sent.Messages...), spec)
		}
	})
}

func TestBranchLoadsTheSkillOfItsOwnText(t *testing.T) {
	story(t, func(w *world) {
		w.defineSkill("bring-up", "", "Limit the current.")
		w.defineSkill("order", "", "Buy spares.")
		w.begin(tool.ModeDefault, "/order ten")
		w.hears("main", "Buy spares.")
		sent := text(w.step(w.branch("main", 1, "/bring-up one")).Messages...)
		w.contains(sent, "Limit the current.")
		w.lacks(sent, "Buy spares.")
	})
}

func TestHelpersStayWithTheOriginal(t *testing.T) {
	story(t, func(w *world) {
		w.write("sheet", "v1")
		w.defineType("twin", "mode: fork", "Go on.")
		w.delegate(2, true)
		w.calls("Faraday", look("sheet"))
		w.says("Faraday", "The sheet is sound.")
		w.send("main", "Hurry")
		b := w.branch("main", 2, "Take your time")
		w.hears(b, "The sheet is sound.", "stay with the original: Faraday, Hopper", "Take your time")
		w.write("sheet", "v2")
		w.calls(b, call("wait_for_helpers", args{}), call("message_helper", args{"name": "Hopper", "text": "Well?"}), call("read_report", args{"name": "faraday"}))
		w.hears(b, "Nothing to wait for", "Hopper stays with the thread that this one was branched from", "The sheet is sound.", "Faraday's report is stale")
		w.says("Hopper", "Late news.")
		w.calls(b, start(true, "twin"))
		w.contains(text(w.step("Lovelace").Messages...), "Check the board", "Take your time", "Do part 1")
		w.lacks(w.screen(b), "Late news.")

		w.send("Faraday", "Why?")
		_, err := w.Branch(w.id("Faraday"), w.editing("Faraday", 1, "How?"))
		w.contains(err.Error(), "Faraday is a helper, a tab or a tier, and cannot be branched")
	})
}

func TestBranchMustReadAgainWhatWasLeftChanged(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeBypass, "Write them")
		w.calls("main", put("kept", "1"), put("moved", "1"))
		w.says("main", "Written.")
		w.send("main", "Change one")
		w.calls("main", put("moved", "2"))
		w.says("main", "Changed.")
		b := w.branch("main", 2, "Change both")
		w.hears(b, "they are still changed: moved.")
		if ledger, err := w.Ledger(b); err != nil || w.thread(b).Edits+len(ledger.Files()) > 0 {
			t.Fatalf("the branch has the original's changes: %v, %v", ledger.Files(), err)
		}
		w.calls(b, put("kept", "3"), put("moved", "3"))
		w.hears(b, "wrote kept", `moved was changed by the agent of "Write them"`)
	})
}

func TestBranchWhoseUndoFailsKeepsTheMessageUnsent(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeBypass, "Write it")
		w.calls("main", put("sheet", "1"))
		w.says("main", "Written.")
		edit := w.editing("main", 1, "Write another. Use 2.2k")
		settle, full := edit.Settle, errors.New("the disk is full")
		edit.Key, edit.Undo = "once", true
		edit.Settle = func(since helpers.Ledger, announce func([]tool.Change) error) ([]helpers.FileChange, error) {
			return nil, cmp.Or(announce(since.ToRevert(false)), full)
		}
		if _, err := w.Branch(w.main, edit); !errors.Is(err, full) {
			t.Fatalf("the branch gave %v", err)
		}
		w.statuses("idle stopped")
		threads, _ := w.Threads(0)
		stranded := threads[1].ID
		w.shows(stranded, "Write another. Use 2.2k", "The undo failed, so your message is still queued.")
		w.send(stranded, "Go on")
		w.hears(stranded, "Use 2.2k", "in: sheet. That failed", "Go on")
		w.send("main", "And here?")
		w.hears("main", "made since to: sheet. That failed", "And here?")
		w.says("main", "Noted.")

		edit.Settle = settle
		again, err := w.Branch(w.main, edit)
		w.must(err)
		w.hears(again, "Use 2.2k")
	})
}

func TestKillDuringABranchsUndoKeepsTheMessage(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeBypass, "Write it")
		w.calls("main", put("sheet", "1"))
		w.says("main", "Written.")
		edit := w.editing("main", 1, "Write another. Use 2.2k")
		edit.Undo, edit.Settle = true, func(since helpers.Ledger, announce func([]tool.Change) error) ([]helpers.FileChange, error) {
			w.must(announce(since.ToRevert(false)))
			w.crash()
			return nil, nil
		}
		if _, err := w.Branch(w.main, edit); err == nil {
			t.Fatal("the branch was finished after the kill")
		}
		w.statuses("idle stopped")
		threads, _ := w.Threads(0)
		w.shows(threads[1].ID, "Use 2.2k", "Interrupted when Fanout closed.")
		w.must(w.Resume(threads[1].ID))
		w.hears(threads[1].ID, "Use 2.2k", "in: sheet. That failed")
		w.send("main", "And here?")
		w.hears("main", "made since to: sheet. That failed", "And here?")
	})
}

func TestBranchStartsItsHelperOnlyAfterTheUndoAndOnlyOnce(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeBypass, "Write it")
		w.calls("main", put("sheet", "1"))
		w.says("main", "Written.")
		edit := w.editing("main", 1, "@general-purpose Write another")
		edit.Key, edit.Undo = "once", true
		edit.Settle = func(since helpers.Ledger, announce func([]tool.Change) error) ([]helpers.FileChange, error) {
			w.must(announce(since.ToRevert(false)))
			w.statuses("idle queued")
			return nil, nil
		}
		for range 2 {
			_, err := w.Branch(w.main, edit)
			w.must(err)
			w.statuses("idle idle working")
		}
		w.hears("Faraday", "Write another")
	})
}

func TestChangesSinceAMessageFollowBranchesOfBranches(t *testing.T) {
	story(t, func(w *world) {
		writes := func(name, path string) {
			w.calls(name, put(path, "x"))
			w.says(name, "Done.")
		}
		w.begin(tool.ModeBypass, "One")
		writes("main", "a1")
		w.send("main", "Two")
		w.calls("main", put("a2", "x"), start(true, "general-purpose"))
		writes("Faraday", "h2")
		writes("main", "z2")
		w.send("main", "Three")
		writes("main", "a3")
		w.changedSince("main", 2, "a2 h2 z2 a3")

		b := w.branch("main", 3, "Three again")
		writes(b, "b3")
		w.send(b, "Four")
		writes(b, "b4")
		w.changedSince(b, 3, "b3 b4")
		w.changedSince(b, 2, "a2 h2 z2 b3 b4")

		c := w.branch(b, 4, "Four again")
		writes(c, "c4")
		w.shows(c, "Two", "Branched here from One", "Three again", "Branched here from One (2)", "Four again")
		w.changedSince(c, 2, "a2 h2 z2 b3 c4")
		d := w.branch(b, 2, "Two again")
		writes(d, "d2")
		w.changedSince(d, 1, "a1 d2")
		w.must(w.Delete(w.main))
		w.changedSince(c, 1, "b3 c4")
	})
}

func TestThreadsOfEarlierFormatsCanBeBranched(t *testing.T) {
	for _, fixture := range []string{"testdata/format-1", "testdata/format-2"} {
		story(t, func(w *world) {
			w.data = t.TempDir()
			w.must(os.CopyFS(w.data, os.DirFS(fixture)))
			w.restart()
			threads, _ := w.Threads(0)
			w.main = threads[0].ID
			before := w.screen("main")
			w.send("main", "Order it")
			w.says("main", "Ordered.")
			rows, err := w.Rows(w.main, 1000)
			w.must(err)
			edit := w.editing("main", 1, "Price it")
			edit.Seq = rows[len(rows)-2].Seq
			b, err := w.Branch(w.main, edit)
			w.must(err)
			sent := text(w.step(b).Messages...)
			w.contains(sent, "Faraday", "Price it")
			w.lacks(sent, "Order it")
			w.says(b, "Priced.")
			w.restart()
			w.shows(b, before, "Branched here from", "Price it", "Priced.")
		})
	}
}
