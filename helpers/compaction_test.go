package helpers_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// summarises answers each request for a summary, and says how many there were.
func (w *world) summarises(name, notes string) (count int) {
	w.Helper()
	for ; !w.thread(name).Status.AtRest() && len(w.step(name).Tools) == 0; count++ {
		w.says(name, notes)
	}
	return count
}

func TestEachThreadCompactsByItsOwnWindowAndKeepsItsTask(t *testing.T) {
	story(t, func(w *world) {
		w.plan, w.windows = []string{"acme/small"}, map[string]int{"acme/big": 200_000, "acme/small": 8000}
		w.defineType("small", "model: small", "Work.")
		w.begin(tool.ModeDefault, strings.Repeat("A long request. ", 3000))
		w.calls("main", start(true, "small"))
		summaries := 0
		for i := range 12 {
			w.calls("Faraday", read(fmt.Sprint("file", i, strings.Repeat("x", 2500))))
			summaries += w.summarises("Faraday", "U2 runs hot.")
			sent := text(w.step("Faraday").Messages...)
			if w.contains(sent, "Do part 1", fmt.Sprint("did file", i)); len(sent) > 8000*3 {
				t.Fatalf("step %d has %d bytes", i, len(sent))
			}
		}
		w.restart()
		w.must(w.Resume(w.main))
		w.summarises("Faraday", "U2 runs hot.")
		after := text(w.step("Faraday").Messages...)
		w.contains(after, "Do part 1", "U2 runs hot.")
		w.lacks(after, "file0")
		w.shows("Faraday", "Read file0", "works from a summary", "Read file11")
		w.lacks(w.screen("main"), "summary")
		if cost := *w.thread("Faraday").Usage.CostUSD; cost < 0.25*float64(12+summaries) {
			t.Fatalf("the cost %v leaves out the summaries", cost)
		}
	})
}

func TestReportsThatOverflowAreShortenedAndCanBePaged(t *testing.T) {
	story(t, func(w *world) {
		w.windows = map[string]int{"acme/big": 32_000}
		w.delegate(8, true)
		threads, _ := w.Threads(0)
		for _, helper := range threads[1:] {
			w.says(helper.Name, strings.Repeat("y", 39_990)+"end of "+helper.Name)
		}
		if heard := w.step("main").latest(); strings.Count(heard, "read_report gives all") != 8 || len(heard) > 40_000 {
			t.Fatalf("the parent got %d bytes", len(heard))
		}
		for _, helper := range threads[1:] {
			for offset, want := range map[int]string{0: "[More from offset 31900.]", 31_900: "end of " + helper.Name} {
				w.calls("main", call("read_report", args{"name": helper.Name, "offset": offset}))
				w.summarises("main", "Notes.")
				w.hears("main", want)
			}
		}
	})
}

func TestTooLongIsRecoveredFromAndAReportMeanwhileComesOnce(t *testing.T) {
	story(t, func(w *world) {
		tooLong := &llm.Error{Fault: llm.FaultTooLong, Message: say.F("Too long.")}
		w.delegate(3, false)
		w.says("Faraday", "Early report.")
		w.calls("main", read("a"))
		w.fails("main", tooLong)
		w.lacks(w.step("main").latest(), "Early report.")
		w.says("Hopper", "Late report.")
		w.summarises("main", "Notes.")
		w.hears("main", "Check the board", "Notes.", "did a", "Early report.")
		w.says("main", "Noted.")
		if all := text(w.step("main").Messages...); strings.Count(all, "Early report.") != 1 || strings.Count(all, "Late report.") != 1 {
			t.Fatalf("each report must come once:\n%s", all)
		}

		for range 3 {
			w.fails("main", tooLong)
			w.summarises("main", "Notes.")
		}
		w.fails("main", tooLong)
		w.statuses("failed finished finished working")
	})
}

func TestCompactionOnRequestTakesNoTurnAndAFailedOneLosesNothing(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "The rail is 3.3 V")
		w.says("main", "A long answer.")
		w.must(w.Compact(w.main))
		w.replies("main")
		w.shows("main", "wrote no summary")
		w.send("main", "The rail is 3.3 V, still?")
		w.contains(text(w.step("main").Messages...), "A long answer.", "still?")
		w.says("main", "Yes.")
		w.must(w.Compact(w.main))
		w.hears("main", "The rail is 3.3 V", "A long answer.")
		w.says("main", "Notes.")
		w.statuses("idle")
		w.send("main", "The rail is 3.3 V, once more")
		w.says("main", "Still so.")
		w.must(w.Compact(w.main))
		w.send("main", "Next")
		w.says("main", "Newer notes.")
		w.hears("main", "The rail is 3.3 V", "Newer notes.", "Next")
		w.lacks(w.step("main").latest(), "A long answer.")
	})
}

func TestCompactionKeepsTheUsersWordsWholeOrSaysThatItCouldNot(t *testing.T) {
	story(t, func(w *world) {
		w.windows = map[string]int{"acme/big": 32_000}
		around := func(marker string, size int) string {
			return strings.Repeat("語", size/6) + marker + strings.Repeat("語", size/6)
		}
		w.begin(tool.ModeDefault, "Begin")
		w.says("main", strings.Repeat("history ", 9000))
		fits := around("FITS", 41_000)
		w.send("main", fits)
		if w.summarises("main", "Notes.") == 0 {
			t.Fatal("nothing was summarised")
		}
		w.hears("main", fits)
		w.lacks(w.screen("main"), "too long for this model")

		w.begin(tool.ModeDefault, around("MIDDLE", 300_000))
		summarised := ""
		for len(w.step("main").Tools) == 0 {
			summarised += w.step("main").latest()
			w.says("main", "Notes.")
		}
		w.contains(summarised, "MIDDLE")
		w.shows("main", "too long for this model")
		w.fails("main", errors.New("refused"))
		w.send("main", "Just say hi")
		w.hears("main", "Just say hi")
	})
}

func TestResumeAfterStopAndCompactGoesOn(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Go")
		w.step("main").emit(llm.Delta{Kind: llm.KindText, Text: "Half"})
		w.must(w.Stop(w.main, false))
		w.must(w.Compact(w.main))
		w.must(w.Resume(w.main))
		w.summarises("main", "Notes.")
		for i := range 24 {
			if w.calls("main", read(fmt.Sprint(i%12))); i == 10 {
				w.must(w.Compact(w.main))
			}
			w.summarises("main", "Notes.")
		}
		// Reading the same files again after a summary is no repeat.
		w.statuses("working")
	})
}

func TestSummaryInPiecesLosesNoCharacter(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Write")
		w.says("main", strings.Repeat("抵抗値x", 30_000))
		w.must(w.Compact(w.main))
		var read string
		for !w.thread("main").Status.AtRest() {
			read += w.step("main").latest()
			w.says("main", "Notes.")
		}
		if count := strings.Count(read, "抵") + strings.Count(read, "抗") + strings.Count(read, "値"); count != 90_000 || !strings.Contains(read, "goes on") {
			t.Errorf("the model read %d of 90000 characters", count)
		}
	})
}
