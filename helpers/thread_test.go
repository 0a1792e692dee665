package helpers_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"

	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

func TestEverythingIsThereAfterARestart(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(1, true)
		w.calls("Faraday", read("a"), edit("b"))
		w.answer("Faraday", "allow", "")
		w.says("Faraday", "Report.")
		w.says("main", "Summary.")
		threads, _ := w.Threads(0)
		screens := w.screen("main") + w.screen("Faraday")

		w.restart()
		if after, _ := w.Threads(0); !reflect.DeepEqual(after, threads) {
			t.Fatalf("the threads were\n%+v\nand are\n%+v", threads, after)
		}
		w.contains(w.screen("main")+w.screen("Faraday"), screens)
		if usage := w.thread("main").Usage; usage.InputTokens != 200 || *usage.CostUSD != 0.5 || usage.Context != 110 {
			t.Fatalf("the usage is %+v", usage)
		}
		part, err := w.Timeline(w.id("Faraday"), 0)
		w.must(err)
		detail, err := w.Detail(w.id("Faraday"), part.Rows[1].Calls[1].ID)
		if w.must(err); detail.Diff != "+b" || detail.Output != "did b" {
			t.Fatalf("the detail is %+v", detail)
		}
		w.send("main", "More")
		w.contains(text(w.step("main").Messages...), "Check the board", "Report.", "Summary.", "More")
	})
}

func TestNothingRunsAfterAQuitOrCrashUntilResume(t *testing.T) {
	for name, interrupt := range map[string]func(*world){"quit": (*world).restart, "crash": (*world).crash} {
		t.Run(name, func(t *testing.T) {
			story(t, func(w *world) {
				w.delegate(7, true)
				w.says("Faraday", "Finished early.")
				w.must(w.Stop(w.id("Hopper"), false))
				w.calls("Lovelace", run("hang"))
				w.answer("Lovelace", "allow", "")
				w.calls("Tesla", run("flash"))
				w.statuses("working finished stopped working waiting working working queued")

				interrupt(w)
				w.statuses("stopped finished stopped stopped stopped stopped stopped stopped")
				w.shows("Tesla", "Interrupted when Fanout closed")
				w.must(w.Resume(w.main))
				w.statuses("working finished stopped working working working working queued")
				w.hears("Lovelace", "may have had all, part or none of its effect")
				w.hears("Tesla", "Stopped before this call ran")
				w.hears("main", "Finished early.", "resumed Lovelace")
				w.hasRun("hang")

				w.says("main", "Waiting on them.")
				w.says("Tesla", "Done after all.")
				w.hears("main", "Done after all.")
			})
		})
	}
}

func TestStopInAnyPhaseLeavesAValidConversation(t *testing.T) {
	for name, reach := range map[string]func(*world){
		"before any output": func(*world) {},
		"in the text":       func(w *world) { w.step("main").emit(llm.Delta{Kind: llm.KindText, Text: "Half a"}) },
		"in the arguments":  func(w *world) { w.step("main").emit(llm.Delta{Kind: llm.KindCall, Text: `{"on`}) },
		"in a tool":         func(w *world) { w.calls("main", read("hang1"), read("hang2"), edit("later")) },
		"in an approval":    func(w *world) { w.calls("main", read("a"), edit("b"), edit("later")) },
		"in a question":     func(w *world) { w.calls("main", call("ask_user", args{"question": "Well?"})) },
	} {
		t.Run(name, func(t *testing.T) {
			story(t, func(w *world) {
				w.begin(tool.ModeDefault, "Go")
				reach(w)
				w.must(w.Stop(w.main, false))
				w.statuses("stopped")
				w.lacks(w.screen("main"), "waiting for you")
				w.send("main", "Try again")
				w.hears("main", "Try again")
			})
		})
	}
}

func TestFailureKeepsTheMessageAndRetrySendsItAgain(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Typed with care")
		before := w.step("main").Messages
		w.fails("main", &llm.Error{Fault: llm.FaultAuth, Message: say.F("The key was refused. Paste another.")})
		w.shows("main", "Typed with care", "The key was refused. Paste another.")
		w.must(w.Resume(w.main))
		if after := w.step("main").Messages; !reflect.DeepEqual(after, before) {
			t.Fatalf("the retry sent %+v", after)
		}
		w.send("main", "Sent meanwhile")
		w.fails("main", errors.New("again"))
		w.hears("main", "Sent meanwhile")
	})
}

func TestBadCallsCostOnlyThemselves(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeBypass, "Go")
		cut := read("x")
		cut.Call.Args = `{"on": "x`
		w.calls("main", cut, call("shell", nil), call("shell", args{"on": 5}), run("panic"), call("nope", nil), run("make"))
		w.hears("main", "not one complete JSON object", `"on" is required`, `"on" cannot be a number`, "crashed: boom", `no tool "nope"`, "did make")
	})
}

func TestRepeatedKeyIsANoOp(t *testing.T) {
	story(t, func(w *world) {
		settings := helpers.Settings{Model: "acme/big", Mode: tool.ModeDefault}
		for range 2 {
			var err error
			w.main, err = w.New("k1", settings, "")
			w.must(err)
			w.must(w.Send(w.main, "k2", "# Only once\nplease"))
		}
		w.statuses("working")
		if screen := w.screen("main"); strings.Count(screen, "Only once") != 1 || w.thread("main").Name != "Only once" {
			t.Fatalf("%q shows:\n%s", w.thread("main").Name, screen)
		}
		w.contains(w.Send(w.main, "", " \n").Error(), "empty")
		w.contains(w.Send(w.main, "", strings.Repeat("x", 1<<20+1)).Error(), "the limit is 1 MB")
	})
}

func TestRequestsKeepTheirPrefixAndRawBlocksGoOnlyToTheirModel(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Go")
		w.replies("main", llm.Part{Kind: llm.KindReasoning, Text: "Hmm", Raw: json.RawMessage(`"signed"`)}, read("a"))
		first := w.step("main")
		w.restart()
		w.must(w.Resume(w.main))
		second := w.step("main")
		if first.System != second.System || !reflect.DeepEqual(first.Tools, second.Tools) || !reflect.DeepEqual(first.Messages[:2], second.Messages[:2]) {
			t.Fatal("the prefix changed")
		}
		w.contains(string(second.Messages[1].Parts[0].Raw), "signed")

		w.must(w.Configure(w.main, func(s *helpers.Settings) { s.Model = "other/tiny" }))
		w.calls("main", read("b"))
		sent, _ := json.Marshal(w.step("main").Messages)
		w.lacks(string(sent), "signed")
		w.lacks(string(sent), "Hmm")
	})
}

func TestTimelineSendsOnlyWhatChangedAndPagesBack(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeBypass, "Go")
		for i := range 210 {
			w.send("main", fmt.Sprint("note ", i))
		}
		last, err := w.Timeline(w.main, 0)
		w.must(err)
		earlier, err := w.Rows(w.main, last.Rows[0].Index)
		if w.must(err); len(last.Rows) != 200 || len(earlier) != 11 || earlier[0].Text != "Go" || !last.Rows[0].Pending {
			t.Fatalf("the pages have %d and %d rows", len(last.Rows), len(earlier))
		}

		w.step("main").emit(llm.Delta{Kind: llm.KindText, Text: "Build"})
		synctest.Wait()
		streaming, err := w.Timeline(w.main, last.Cursor)
		if w.must(err); len(streaming.Rows) != 0 || streaming.Live.Text != "Build" {
			t.Fatalf("while streaming: %+v", streaming)
		}
		w.replies("main", llm.Text("Building."), run("hang"))
		running, err := w.Timeline(w.main, streaming.Cursor)
		if w.must(err); len(running.Rows) != 2 || running.Live.Text != "" || running.Live.Output != "so far" {
			t.Fatalf("while running: %+v", running)
		}
	})
}

func TestLogHasOneOwner(t *testing.T) {
	story(t, func(w *world) {
		if _, err := helpers.Open(helpers.Options{Dir: w.dir, DataDir: w.data}); !errors.Is(err, helpers.ErrLocked) {
			t.Fatalf("the second opening gave %v", err)
		}
	})
}
