package helpers_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

func (w *world) uses(name string, usage llm.Usage, parts ...llm.Part) {
	w.Helper()
	w.step(name).reply <- llm.Reply{Parts: parts, Stop: llm.StopEnd, Usage: usage}
	synctest.Wait()
}

func dollars(amount float64) llm.Usage { return llm.Usage{InputTokens: 100, CostUSD: &amount} }

func TestOneBudgetCoversAMessageWithAllItsHelpers(t *testing.T) {
	story(t, func(w *world) {
		w.limits.CostUSD = 100
		w.delegate(6, true)
		for _, name := range []string{"Faraday", "Hopper", "Lovelace", "Tesla"} {
			w.uses(name, dollars(4.9), read(name))
		}
		w.statuses("working working working working working queued queued")
		w.calls("Faraday", read("the last straw"))
		w.statuses("working stopped working working working stopped stopped")
		w.says("Hopper", "What is paid for is kept.")
		w.must(w.Stop(w.id("Lovelace"), false))
		w.uses("Tesla", dollars(0), read("more"))
		w.statuses("stopped stopped finished stopped stopped stopped stopped")
		w.shows("main", "Hopper finished", "Paused at the budget of $20.00, having spent $20.35.")
		w.hasRun("Faraday", "Hopper", "Lovelace", "Tesla", "the last straw", "more")

		w.restart()
		w.must(w.Resume(w.main))
		w.statuses("working working finished stopped working working working")
		w.hears("Faraday", "did the last straw")
		w.uses("main", dollars(19), read("a"))
		w.uses("main", dollars(1), read("b"))
		w.shows("main", "having spent $20.35", "having spent $20.00")
		w.must(w.Resume(w.main))
		w.hears("main", "did b")
	})
}

func TestAnIdleParentPausesWithItsHelpersAndOnlyTheUserRenewsTheBudget(t *testing.T) {
	story(t, func(w *world) {
		w.budget = 1
		w.delegate(1, false)
		w.says("main", "Started.")
		w.says("Faraday", "Done.")
		w.calls("main", call("message_helper", args{"name": "Faraday", "text": "Again"}))
		w.statuses("stopped stopped")
		w.send("main", "Something else")
		w.calls("main", read("a"))
		w.statuses("working stopped")

		w.must(w.Configure(w.main, func(s *helpers.Settings) { s.Budget = 3 }))
		w.calls("main", start(false, "reviewer"))
		w.says("main", "Started.")
		w.uses("Hopper", dollars(2.25), read("b"))
		w.statuses("stopped stopped stopped")
		w.shows("main", "Paused at the budget of $3.00")
	})
}

func TestAModelOfUnknownPriceIsBoundedByTokensUnlessItIsLocal(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(1, true)
		w.uses("Faraday", llm.Usage{InputTokens: 900_000, CacheReadTokens: 500_000, OutputTokens: 100_000}, read("a"))
		w.uses("Faraday", llm.Usage{InputTokens: 50_000}, read("b"))
		w.shows("main", "limit of $5.00")
		w.uses("main", llm.Usage{InputTokens: 3_000_000}, read("c"))
		w.shows("main", "having spent $0.25, and 4000000 tokens of unknown price that count as $20.00")
	})
	story(t, func(w *world) {
		w.budget = 0.001
		w.begin(tool.ModeDefault, "A server that counts nothing")
		w.uses("main", llm.Usage{}, read("a"))
		w.statuses("stopped")
		w.must(w.Configure(w.main, func(s *helpers.Settings) { s.Model = "local/free" }))
		w.must(w.Resume(w.main))
		w.uses("main", llm.Usage{InputTokens: 9_000_000}, read("b"))
		w.statuses("working")
	})
}

func TestOneBudgetCoversARunOfATree(t *testing.T) {
	inRepository(t, func(w *world) {
		w.up(flat("a"), 1)
		w.delegates("tier1", "a")
		w.uses("tier2", dollars(19.75), call("shell", args{"command": "echo a > a"}))
		w.passes(5 * time.Minute)
		if run := w.tree(); run.Status != "stopped" || run.Reason.String() != "Paused at the budget of $20.00, having spent $20.00." {
			t.Fatalf("the run is %s: %s", run.Status, run.Reason)
		}
		w.must(w.Resume(w.id("tier1")))
		w.passes(time.Second)
		w.completes("tier2")
		w.completes("tier1")
		w.stands("completed: done done")
	})
}

func TestAReplyThatBreaksOffCountsAgainstTheBudget(t *testing.T) {
	story(t, func(w *world) {
		w.budget = 1
		w.begin(tool.ModeDefault, "Go")
		w.step("main").emit(llm.Delta{Kind: llm.KindText, Text: strings.Repeat("word", 50_000)})
		w.fails("main", busy(0))
		w.pass(time.Minute)
		w.shows("main", "Paused at the budget")
	})
}
