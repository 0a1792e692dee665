package helpers_test

import (
	"errors"
	"strings"
	"testing"

	"fanout/helpers"
	"fanout/helpers/tool"
)

// queue types into a thread, and returns what withdraws the message.
func (w *world) queue(name, text string) (withdraw func()) {
	w.Helper()
	w.send(name, text)
	seq := w.lastRow(name).Seq
	return func() { w.must(w.Revise(w.id(name), seq, "")) }
}

func TestWithdrawnMessageLeavesAHelperAtRest(t *testing.T) {
	for status, end := range map[string]func(*world){
		"finished": func(w *world) { w.says("Faraday", "Done.") },
		"stopped":  func(w *world) { w.must(w.Stop(w.id("Faraday"), false)) },
		"failed":   func(w *world) { w.fails("Faraday", errors.New("broken")) },
	} {
		t.Run(status, func(t *testing.T) {
			story(t, func(w *world) {
				w.delegate(5, true)
				end(w)
				before, parent, own := w.thread("Faraday"), w.screen("main"), w.lastRow("Faraday").Index
				first, second := w.queue("Faraday", "One more thing"), w.queue("Faraday", "And another")
				first()
				w.statuses("working queued working working working working")
				second()
				if w.screen("main") != parent || w.thread("Faraday").Reason != before.Reason || w.lastRow("Faraday").Index != own+2 {
					t.Fatalf("it left a trace:\n%s\n%s", w.screen("main"), w.screen("Faraday"))
				}
				w.says("Hopper", "A slot is free.")
				w.statuses("working " + status + " finished working working working")
			})
		})
	}
}

func TestWithdrawalKeepsTheOtherReasonsToRun(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(7, false)
		w.says("Faraday", "Done.")
		w.fails("Hopper", errors.New("broken"))
		withdraw := w.queue("Faraday", "One more thing")
		w.calls("main", call("message_helper", args{"name": "Faraday", "text": "Check U3 too"}))
		withdraw()
		w.must(w.Resume(w.id("Hopper")))
		w.queue("Hopper", "Try harder")()
		w.statuses("working queued queued working working working working queued")
	})
}

func TestHelperStillReportsToItsParentAfterAWithdrawal(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(5, false)
		w.must(w.Stop(w.id("Noether"), false))
		w.queue("Noether", "Never mind")()
		w.statuses("working working working working working stopped")
		w.says("Faraday", "Done.")
		w.says("main", "Noted.")
		w.says("main", "Waiting.")
		w.must(w.Resume(w.id("Noether")))
		w.says("Noether", "Late, but done.")
		w.hears("main", "Late, but done.")
	})
}

func TestMessageWithdrawnBeforeTheFirstStepCallsNoModel(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Start")
		w.says("main", "Done.")
		w.equipping = make(chan struct{})
		w.queue("main", "Never mind")()
		w.statuses("idle")
	})
}

func TestQueuedMessageEditedToAddressATypeStartsIt(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Start")
		w.must(w.Send(w.main, "", "check U2", helpers.Attachment{Name: "a.pdf", Path: "docs/a.pdf"}))
		seq := w.lastRow("main").Seq
		if err := w.Revise(w.main, seq, "@reviewer"); err == nil || !strings.Contains(err.Error(), "write the task") {
			t.Fatalf("with no task: %v", err)
		}
		w.must(w.Revise(w.main, seq, "@reviewer check U2"))
		w.hears("Faraday", "check U2", "[Attached: docs/a.pdf]")
		w.shows("main", "@reviewer check U2", "Faraday started working")
		if w.Revise(w.main, seq, "@reviewer check U3") == nil {
			t.Fatal("one message started two helpers")
		}
		w.says("main", "Started.")
		w.statuses("idle working")
	})
}
