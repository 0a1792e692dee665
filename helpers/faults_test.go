package helpers_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fanout/helpers"
	"fanout/helpers/internal/store"
	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

func TestReportReachesTheModelOnceWhateverItsParentIsDoing(t *testing.T) {
	for name, phase := range map[string][2]func(*world){
		"streaming": {func(*world) {}, func(w *world) { w.says("main", "Done.") }},
		"idle":      {func(w *world) { w.says("main", "Done.") }, func(*world) {}},
		"waiting":   {func(w *world) { w.calls("main", call("wait_for_helpers", nil)) }, func(*world) {}},
		"awaiting approval": {
			func(w *world) { w.calls("main", run("make")) }, func(w *world) { w.answer("main", "allow", "") }},
		"running a tool": {
			func(w *world) { w.calls("main", read("hang")) }, func(w *world) { w.must(w.Stop(w.main, false)); w.must(w.Resume(w.main)) }},
		"backing off": {
			func(w *world) { w.fails("main", busy(0)) }, func(w *world) { w.pass(time.Second); w.says("main", "Done.") }},
	} {
		t.Run(name, func(t *testing.T) {
			story(t, func(w *world) {
				w.delegate(1, false)
				phase[0](w)
				w.says("Faraday", "The report.")
				phase[1](w)
				w.hears("main", "The report.")
				w.says("main", "Noted.")
				w.restart()
				w.send("main", "And?")
				if all := text(w.step("main").Messages...); strings.Count(all, "The report.") != 1 {
					t.Fatalf("the report must come once:\n%s", all)
				}
			})
		})
	}
}

func TestThirtyHelpersAllEndAndNeverMoreThanFourRun(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(30, true)
		all, _ := w.Threads(0)
		for _, queued := range all[10:15] {
			w.must(w.Stop(queued.ID, false))
		}
		for i, helper := range slices.Delete(all[1:], 9, 14) {
			now, _ := w.Threads(0)
			running := 0
			for _, other := range now[1:] {
				if other.Status.Running() {
					running++
				}
			}
			if running != min(4, 25-i) {
				t.Fatalf("%d run while %d are left", running, 25-i)
			}
			[]func(){
				func() { w.says(helper.Name, "Done.") },
				func() { w.fails(helper.Name, errors.New("broken")) },
				func() { w.must(w.Stop(helper.ID, false)) },
			}[i%3]()
		}
		if heard := w.step("main").latest(); strings.Count(heard, "<report ") != 30 {
			t.Fatalf("the parent heard:\n%s", heard)
		}
	})
}

func TestQueueHasALimit(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Go")
		for range 9 {
			w.calls("main", start(false, slices.Repeat([]string{"reviewer"}, 32)...))
		}
		w.hears("main", "252 helpers are queued already, and the limit is 256")
	})
}

func TestParentCannotRelaunchWhatTheUserStoppedUntilTheySpeak(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(1, true)
		w.must(w.Stop(w.id("Faraday"), false))
		w.calls("main", start(true, "reviewer"))
		w.hears("main", "that of Faraday, which the user stopped")
		w.send("main", "Do try it again")
		w.calls("main", start(true, "reviewer"))
		w.statuses("working stopped working")
	})
}

func TestRefusalAndACutCallCostOnlyTheirStep(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeBypass, "Go")
		cut := edit("b")
		cut.Call.Args = `{"on": "b`
		w.step("main").reply <- llm.Reply{Parts: []llm.Part{edit("a"), cut}, Stop: llm.StopLength}
		w.must(nil)
		w.hears("main", "did a", "not one complete JSON object")
		w.step("main").reply <- llm.Reply{Parts: []llm.Part{edit("c")}, Stop: llm.StopRefusal}
		w.must(nil)
		w.shows("main", "The model declined to answer")
		w.send("main", "Put otherwise")
		w.contains(text(w.step("main").Messages...), "did a", "Put otherwise")
		w.hasRun("a")
	})
}

func TestLongResultIsCutWithBothEnds(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeBypass, "Go")
		w.calls("main", run(strings.Repeat("語", 60_000)+"error at the end"))
		if w.hears("main", "did 語", "Ask for a smaller part", "error at the end"); len([]rune(w.step("main").latest())) > 50_001 {
			t.Fatal("the result is over the limit")
		}
	})
}

var writeFixture = flag.Bool("write-fixture", false, "make testdata/format-1 if it is missing")

// The fixture is a log as format 1 wrote it, with an event of every kind, left by
// a crash. It must never be made again: every later version has to open it.
func TestLogOfFormatOneOpensWholeAndGoesOn(t *testing.T) {
	const fixture = "testdata/format-1"
	if _, err := os.Stat(fixture); err != nil && *writeFixture {
		story(t, func(w *world) { recordFixture(w, fixture) })
	}
	story(t, func(w *world) {
		w.data = t.TempDir()
		w.must(os.CopyFS(w.data, os.DirFS(fixture)))
		w.restart()
		w.statuses("stopped finished failed stopped stopped")
		threads, _ := w.Threads(0)
		w.main = threads[0].ID
		w.shows("main", "Check the 基板", "Reasoning\n  Hmm", "Ran make", "Answer: Fifty", "works from a summary",
			"Faraday, Hopper, Lovelace and Tesla started working", "Message from Faraday", "Message to Faraday",
			"Faraday finished\n  The rail is fine.", "Hopper failed", "Lovelace was stopped")
		if main := threads[0]; main.Effort != "high" || *main.Usage.CostUSD != 1.5 {
			t.Fatalf("the main thread is %+v", main)
		}
		w.must(w.Resume(w.main))
		w.contains(text(w.step("main").Messages...), "The notes.", "Peak?", "The rail is fine.")
		w.contains(text(w.step("Lovelace").Messages...), "The notes.", "Do part 3", "Stopped before this call ran")
		w.contains(w.step("Lovelace").System, "Twin instructions.")
		w.calls("Tesla", run("make"), edit("b.go"))
		w.hasRun("make", "b.go")
		w.shows("Hopper", "Failed\n  broken")
		w.shows("Lovelace", "Interrupted when Fanout closed.")
		w.send("Faraday", "Go on")
		if s := w.step("Faraday"); !s.offers("read_file") || s.offers("put") || s.offers("shell") || w.thread("Faraday").TypeLabel.String() != "Reviewer" {
			t.Fatalf("the stored reviewer is offered %v", s.Tools)
		}
	})
}

func recordFixture(w *world, fixture string) {
	w.defineType("twin", "mode: fork", "Twin instructions.")
	w.begin(tool.ModeDefault, "Check the 基板")
	w.must(w.Configure(w.main, func(s *helpers.Settings) { s.Effort = "high" }))
	w.replies("main", llm.Part{Kind: llm.KindReasoning, Text: "Hmm", Raw: []byte(`"signed"`)}, run("make"), edit("a.go"), call("ask_user", args{"question": "How many?"}))
	w.answer("main", "allow-project", "")
	w.answer("main", "allow-thread", "")
	w.must(w.Compact(w.main))
	w.answer("main", "reply", "Fifty")
	w.says("main", "The notes.")
	w.calls("main", start(true, "reviewer", "reviewer", "twin", "general-purpose"))
	w.calls("Faraday", call("message_parent", args{"text": "Peak?", "wait": true}))
	w.calls("main", call("message_helper", args{"name": "Faraday", "text": "Peak."}))
	w.calls("Faraday", read("a"))
	w.says("Faraday", "The rail is fine.")
	w.fails("Hopper", errors.New("broken"))
	w.calls("Tesla", call("look", args{"path": "a", "text": "lint"}))
	w.calls("Lovelace", run("flash"))
	w.calls("main", read("a"))
	w.calls("main", call("wait_for_helpers", nil))
	left := w.TempDir()
	w.must(os.CopyFS(left, os.DirFS(w.data)))
	log, err := store.Open(left)
	w.must(err)
	w.must(log.Close())
	data, err := os.ReadFile(filepath.Join(left, "log.sqlite"))
	w.must(err)
	w.must(os.MkdirAll(fixture, 0o755))
	w.must(os.WriteFile(filepath.Join(fixture, "log.sqlite"), data, 0o644))
}
