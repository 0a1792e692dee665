package helpers_test

import (
	"strings"
	"testing"
	"testing/synctest"

	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

func TestOthersWorkWhileAReportIsCheckedAndItsRunEndsOnce(t *testing.T) {
	for meanwhile, want := range map[string]string{"nothing": "Faraday finished", "stop": "Faraday was stopped", "message": "Faraday finished\n  lint passed.\n\n  More."} {
		t.Run(meanwhile, func(t *testing.T) {
			story(t, func(w *world) {
				w.checking = make(chan struct{})
				w.delegate(2, false)
				w.says("Faraday", "lint passed.")
				w.calls("Hopper", read("a"))
				w.hears("Hopper", "did a")
				w.statuses("working working working")
				w.lacks(w.screen("main"), "lint passed.")
				switch meanwhile {
				case "stop":
					go func() { _ = w.Stop(w.id("Faraday"), false) }()
					synctest.Wait()
				case "message":
					w.send("Faraday", "One more thing")
				}
				close(w.checking)
				if synctest.Wait(); meanwhile == "message" {
					w.says("Faraday", "More.")
				} else {
					w.shows("main", "never ran lint")
				}
				if w.shows("main", want); strings.Count(w.screen("main"), "Open Faraday thread") != 1 {
					t.Fatalf("there is not one report in:\n%s", w.screen("main"))
				}
			})
		})
	}
}

func TestReportArrivesUncheckedWithItsRecordsIfTheCheckerCrashes(t *testing.T) {
	story(t, func(w *world) {
		w.linted(true)
		w.says("Faraday", "panic passed.")
		w.hears("main", "Claims: 1 not checked\nBy Fanout's record: lint: failed\nNot checked: “panic passed.” The checker crashed")
		w.lacks(w.screen("main"), "verified")
	})
}

func TestFactsOutlastACrashWithTheirSecretsHidden(t *testing.T) {
	story(t, func(w *world) {
		w.secrets = []string{"sk-12345678"}
		w.delegate(2, true)
		w.calls("Faraday", call("look", args{"path": "a", "text": "sk-12345678"}))
		w.calls("Hopper", call("look", args{"path": "a", "text": "lint"}))
		w.says("Faraday", "[key hidden by Fanout] passed.")
		w.shows("main", "Faraday finished", "Claims: 1 verified\n")
		w.replies("Hopper", llm.Text("lint passed."), read("hang"))
		w.crash()
		w.shows("main", "Hopper was stopped", "Claims: 1 verified\n")
	})
}

func TestKeySavedDuringARunIsHidden(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Look")
		w.secrets = []string{"sk-12345678"}
		w.calls("main", read("sk-12345678"))
		w.hears("main", "did [key hidden by Fanout]")
		w.lacks(w.step("main").latest(), "sk-12345678")
	})
}
