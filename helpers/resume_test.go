package helpers_test

import (
	"testing"

	"fanout/helpers/tool"
)

func TestResumeContinuesAllThatStopAllStopped(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(7, true)
		w.says("Faraday", "Finished early.")
		w.must(w.Stop(w.id("Hopper"), false))
		w.must(w.Stop(w.main, true))
		w.restart()
		w.must(w.Resume(w.main))
		w.statuses("working finished stopped working working working working queued")
		w.hears("main", "resumed Lovelace")
	})
}

func TestResumeOfAnIdleParentContinuesOnlyItsHelpers(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(2, false)
		w.says("main", "Started.")
		w.must(w.Stop(w.main, true))
		w.must(w.Resume(w.main))
		w.statuses("idle working working")
		w.says("Hopper", "Done after all.")
		w.hears("main", "Done after all.")
	})
}

func TestHelpersStayStoppedOnceTheUserHasMovedOn(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(2, true)
		w.must(w.Stop(w.main, true))
		_, cursor := w.Threads(0)
		w.send("main", "Do something else")
		if told, _ := w.Threads(cursor); len(told) != 3 || told[1].ResumesWith != "" {
			t.Fatalf("a watcher was told %+v", told)
		}
		w.must(w.Stop(w.main, false))
		w.must(w.Resume(w.main))
		w.statuses("working stopped stopped")
	})
}

func TestResumeLeavesATabThatWasClosedAfterStopAll(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		c.spawns()
		c.spawns()
		c.must(c.Stop(c.main, true))
		c.must(c.CloseTab(c.id("agent-2")))
		c.must(c.Resume(c.main))
		c.statuses("idle stopped working")
	})
}
