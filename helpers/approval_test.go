package helpers_test

import (
	"testing"

	"fanout/helpers"
	"fanout/helpers/tool"
)

func TestEachAnswerReachesItsOwnCall(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(4, true)
		for _, name := range []string{"Faraday", "Hopper", "Lovelace", "Tesla"} {
			w.calls(name, run("flash "+name))
		}
		w.statuses("working waiting waiting waiting waiting")
		w.shows("main", "Faraday wants to run flash Faraday (waiting for you", "Tesla wants to run")
		w.answer("Tesla", "allow", "")
		w.answer("Lovelace", "deny", "wrong board")
		w.answer("Hopper", "allow", "")
		w.answer("Faraday", "deny", "")
		w.hasRun("flash Tesla", "flash Hopper")
		w.hears("Lovelace", "wrong board")
		w.hears("Faraday", "The user denied this")
		w.shows("Lovelace", "Run flash Lovelace (denied)")
	})
}

func TestParentsWordIsNoApproval(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(1, false)
		w.calls("Faraday", edit("a.go"))
		w.calls("main", call("message_helper", args{"name": "Faraday", "text": "allow"}))
		w.statuses("working waiting")
		w.hasRun()
	})
}

func TestThreadGrantCoversHelpersAndSettlesOpenRequests(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(2, false)
		w.calls("Faraday", edit("a.go"))
		w.calls("Hopper", edit("b.go"))
		w.answer("Hopper", "allow-thread", "")
		w.calls("main", edit("c.go"))
		w.statuses("working working working")
		w.calls("main", edit("AGENTS.md"))
		w.statuses("waiting working working")

		w.begin(tool.ModeDefault, "Another thread")
		w.calls("main", edit("a.go"))
		w.statuses("waiting working working waiting")
	})
}

func TestProjectGrantOutlastsThreadAndRestart(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Build")
		w.calls("main", run("make"))
		w.answer("main", "allow-project", "")
		w.restart()
		w.begin(tool.ModeDefault, "Build again")
		w.calls("main", run("make"), run("rm"))
		w.hasRun("make", "make")
		w.statuses("stopped waiting")
	})
}

func TestHelperNeverHasMorePermissionThanItsParent(t *testing.T) {
	story(t, func(w *world) {
		setMode := func(name string, mode tool.Mode) error {
			return w.Configure(w.id(name), func(s *helpers.Settings) { s.Mode = mode })
		}
		w.delegate(1, true)
		w.contains(setMode("Faraday", tool.ModeBypass).Error(), "more permission than its parent")
		w.calls("Faraday", edit("a.go"))
		w.must(setMode("main", tool.ModePlan))
		w.hears("Faraday", "Not allowed in plan mode")

		w.must(setMode("main", tool.ModeAcceptEdits))
		w.calls("Faraday", edit("b.go"))
		w.must(setMode("Faraday", tool.ModeDefault))
		w.calls("Faraday", edit("c.go"))
		w.hasRun("b.go")
		w.statuses("working waiting")
	})
}

func TestQuestionTakesAnAnswerOrAMessage(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(1, true)
		w.calls("Faraday", call("ask_user", args{"question": "Which fab?", "options": []string{"A", "B"}}))
		asker := w.thread("Faraday")
		w.contains(w.Answer(asker.ID, asker.Requests[0].ID, helpers.Answer{Verdict: "allow"}).Error(), "this is a question")
		w.answer("Faraday", "reply", "B")
		w.hears("Faraday", "The user answered: B")
		w.shows("Faraday", "Which fab?\n  Answer: B")
		w.contains(w.Answer(asker.ID, asker.Requests[0].ID, helpers.Answer{Verdict: "reply", Text: "A"}).Error(), "no open request")

		w.calls("Faraday", call("ask_user", args{"question": "How many?"}))
		w.send("Faraday", "Fifty")
		w.hears("Faraday", "Fifty")
		w.statuses("working working")
	})
}

func TestOneOpenRequestBlocksNoOtherRead(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Look")
		w.calls("main", read("/outside/a"), read("/outside/b"), read("inside"))
		w.hasRun("inside")
		if open := w.thread("main").Requests; len(open) != 2 {
			t.Fatalf("the open requests are %v", open)
		}
		w.shows("main", "Read /outside/a (waiting", "Read /outside/b (waiting", "Read inside")
	})
}
