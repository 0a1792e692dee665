package demo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"fanout/app/internal/roles"
	"fanout/helpers"
	"fanout/helpers/tool"
)

var (
	allow  = helpers.Answer{Verdict: "allow"}
	deny   = helpers.Answer{Verdict: "deny"}
	choose = helpers.Answer{Verdict: "reply", Text: "Switch to DEMO-LDO200"}
)

const (
	ending   = "That ends the scripted demo."
	lowStock = "Stock under 500: U2 DEMO-LDO100, U3 DEMO-TH20."
)

func (s *stage) allowAll() {
	s.t.Helper()
	s.answer(s.main, choose)
	s.answer("Lovelace", allow)
	s.answer("Noether", allow)
	s.untilAtRest()
}

// untilTheUsersTurn plays the demo up to its edit, its command and its question.
func untilTheUsersTurn(t *testing.T) *stage {
	t.Helper()
	s := newStage(t, 0)
	s.start(Prompt("en"))
	s.untilAsked(3)
	return s
}

// The bubble's clock lets the script play at its real pace without the wait.
func TestEveryKindOfRowAppearsWithoutAClick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, readablePace)
		s.start(Prompt("en"))
		s.until("four at work, with activity lines, and two queued", func(threads []helpers.Thread) bool {
			var statuses []string
			for _, thread := range threads[1:] {
				statuses = append(statuses, fmt.Sprint(thread.Status, " ", !thread.Activity.IsZero()))
			}
			return slices.Equal(statuses, []string{"working true", "working true", "working true", "working true", "queued false", "queued false"})
		})
		s.untilAsked(3)

		var kinds []string
		for _, row := range s.rows(s.main) {
			kinds = append(kinds, string(row.Kind))
		}
		for _, kind := range []string{"user", "reasoning", "tools", "prose", "started", "message", "sent", "report"} {
			if !slices.Contains(kinds, kind) {
				t.Errorf("no %s row among %v", kind, kinds)
			}
		}
		contains(t, s.text(s.main),
			"| Job | Helper type |", "Faraday, Hopper, Lovelace, Tesla, Noether and Shannon started working",
			"Message from Hopper", "Only the peak: 350 mA", "Faraday finished", "Hopper finished", "Tesla was stopped", "Shannon failed", "staged")
		contains(t, s.text("Hopper"), "Task from", "Message from", "Only the peak")
		for _, role := range cast {
			if thread := s.thread(role.name); *thread.Type != role.kind {
				t.Errorf("%s is a %s", role.name, *thread.Type)
			}
		}
		contains(t, s.thread("Lovelace").Requests[0].Intent.Diff, `"Reference" "C1"`, "-\t\t(property \"MPN\" \"\"\n+\t\t(property \"MPN\" \"DEMO-C0603-10U\"\n ")
		contains(t, s.thread("Noether").Requests[0].Summary, "cc -fsyntax-only")
		if main := s.thread(s.main); len(main.Requests[0].Options) != 3 || main.Usage.InputTokens != 0 || main.Usage.CostUSD == nil || *main.Usage.CostUSD != 0 {
			t.Errorf("main thread: %+v", main)
		}
	})
}

func TestWithoutKiCadTheDemoSaysWhatWasNotCheckedAndEnds(t *testing.T) {
	s := untilTheUsersTurn(t)
	s.allowAll()

	contains(t, s.file(schematicPath), "\"10uF\" (at 132.08 43.18 0) (effects (font (size 1.27 1.27)) (justify left)))\n\t\t(property \"MPN\" \"DEMO-C0603-10U\"")
	contains(t, s.returned("source_bom"), "bom.csv (", "Total: 301.10 USD")
	contains(t, s.lastWords(s.main), "**Do not order yet.**", "Some of the board was not checked.", "I set the missing MPN", lowStock,
		"could not tell whether", "browns out", "failed on purpose", "> Switch to DEMO-LDO200", ending)
	contains(t, s.lastWords("Faraday"), "**Not checked** USB-C input, Circuit, ERC, DRC, Schematic parity, Power tree: kicad-cli is not at",
		"**Major** U2 is a DEMO-LDO100.")
	lacks(t, s.lastWords("Faraday"), "Passed", "Critical")
	contains(t, s.lastWords("Lovelace"), "**Not checked** Whether `bom.csv`", "kicad-cli is not at", "Files changed: `sensor-node.kicad_sch`")
	s.onlyTheStagedClaimWasWrong()
	contains(t, s.text("Hopper"), "The next statement is staged")
	contains(t, s.lastWords("Hopper"), "staged for the demo")
	contains(t, s.claims("Faraday", tool.Verified), "U2 is a DEMO-LDO100.", "at or above 3.0 V", "The minimum headroom is 0.4 V.")
	contains(t, s.claims("Faraday", tool.Unverified), "ERC, DRC")
	contains(t, s.text(s.main), "record: DRC: not checked", "record: Quote for 50 boards: 301.10 USD")
	contains(t, s.lastWords("Noether"), "**Not checked** What the ADDR pin")
	if _, err := exec.LookPath("/usr/bin/cc"); err == nil {
		contains(t, s.lastWords("Noether"), "**Passed** `cc")
	} else {
		contains(t, s.lastWords("Noether"), "**Not checked** Whether it compiles")
	}

	must(t, s.Send(s.main, "", "Now fix it"))
	s.untilAtRest()
	if got := s.lastWords(s.main); got != aside.String() {
		t.Errorf("after the end, it said %q", got)
	}
}

func TestDeniedCallsAreReportedAsNotMade(t *testing.T) {
	s := untilTheUsersTurn(t)
	before := s.file(schematicPath)
	for _, thread := range []string{"Lovelace", "Noether", s.main} {
		s.answer(thread, deny)
	}
	s.untilAtRest()

	if s.file(schematicPath) != before {
		t.Error("the denied edit was made")
	}
	contains(t, s.lastWords(s.main), "The edit was not made", "The choice of regulator is still open.", ending)
	contains(t, s.lastWords("Lovelace"), "> The user denied this", "Files changed: none")
	contains(t, s.lastWords("Noether"), "**Not checked** Whether it compiles")
	s.onlyTheStagedClaimWasWrong()
}

func TestFindingsCiteTheLinesThatWereRead(t *testing.T) {
	s := newStage(t, 0)
	s.rewrite(regulatorsPath, "\n", "\n\n\n\n")
	s.start(Prompt("en"))
	s.untilAsked(3)
	above, _, _ := strings.Cut(s.file(regulatorsPath), "DEMO-LDO100")
	contains(t, s.lastWords("Faraday"), fmt.Sprintf("600 mV at 350 mA (`%s:%d`)", regulatorsPath, strings.Count(above, "\n")+1))
}

func TestFindingWhoseSourceChangedIsNotMade(t *testing.T) {
	s := newStage(t, 0)
	s.rewrite(specPath, "at or above 3.0 V", "at or above 2.7 V")
	s.start(Prompt("en"))
	s.untilAsked(3)
	contains(t, s.lastWords("Faraday"), "**Not checked** `"+specPath+"` changed")
	lacks(t, s.lastWords("Faraday"), "Major")
}

func TestTypingGetsTheAsideAndTheScriptGoesOn(t *testing.T) {
	s := untilTheUsersTurn(t)
	asides := func(count int) {
		t.Helper()
		s.until("the aside", func([]helpers.Thread) bool { return strings.Count(s.text(s.main), aside.String()) == count })
	}
	must(t, s.Send(s.main, "", "What is this?"))
	asides(1)
	s.untilAsked(3)
	s.answer(s.main, choose)
	s.until("the wait", func(threads []helpers.Thread) bool { return threads[0].AwaitsHelpers })
	must(t, s.Send(s.main, "", "Hello?"))
	asides(2)
	must(t, s.Send(s.thread("Faraday").ID, "", "Are you sure?"))
	s.until("Faraday's reply", func([]helpers.Thread) bool {
		return s.thread("Faraday").Status.AtRest() && s.lastWords("Faraday") == aside.String()
	})
	s.answer("Lovelace", allow)
	s.answer("Noether", deny)
	s.untilAtRest()
	contains(t, s.lastWords(s.main), "| Faraday | Do not order yet", "> Switch to DEMO-LDO200", ending)
	s.onlyTheStagedClaimWasWrong()
}

func TestOtherFirstMessageStartsNothing(t *testing.T) {
	s := newStage(t, 0)
	s.start("Design a buck converter")
	s.untilAtRest()
	if threads, _ := s.Threads(0); len(threads) != 1 || s.lastWords(s.main) != aside.String() {
		t.Errorf("%d threads:\n%s", len(threads), s.text(s.main))
	}
}

func TestHelperThatTheUserStoppedIsSummedUpAsStopped(t *testing.T) {
	s := untilTheUsersTurn(t)
	must(t, s.Stop(s.thread("Lovelace").ID, false))
	s.answer("Noether", deny)
	s.answer(s.main, choose)
	s.untilAtRest()
	contains(t, s.lastWords(s.main), "| Lovelace | Stopped before it finished.", ending)
}

func TestScriptGoesOnAfterARestart(t *testing.T) {
	s := untilTheUsersTurn(t)
	must(t, s.Close())
	s.open()
	must(t, s.Resume(s.main))
	s.until("the question again", func(threads []helpers.Thread) bool { return len(threads[0].Requests) == 1 })
	s.answer(s.main, choose)
	s.untilAtRest()
	contains(t, s.lastWords(s.main), "The edit was not made", "I²C address", "> Switch to DEMO-LDO200", ending)
	if threads, _ := s.Threads(0); len(threads) != 1+len(cast) {
		t.Errorf("%d threads", len(threads))
	}
}

func TestCopyReplacesAnEarlierCopyAndNothingElse(t *testing.T) {
	parent := t.TempDir()
	dir, err := Copy(parent, "en")
	must(t, err)
	beside, stray := filepath.Join(parent, "keep.txt"), filepath.Join(dir, "stray.txt")
	must(t, os.WriteFile(beside, nil, 0o644))
	must(t, os.WriteFile(stray, nil, 0o644))
	_, err = Copy(parent, "en")
	must(t, err)
	_, err = os.Stat(beside)
	must(t, err)
	if _, err := os.Stat(stray); !os.IsNotExist(err) {
		t.Errorf("the earlier copy's file: %v", err)
	}
	if catalog := (helpers.Options{Dir: dir, BuiltIn: roles.Types}).Types().Load(); len(catalog.Types) != 5 || len(catalog.Skipped) != 0 {
		t.Errorf("catalog: %+v", catalog)
	}
}

func TestSourceOffersOnlyTheLabelledScript(t *testing.T) {
	if _, info, err := Source("en").Open(Model); err != nil || info.Label.String() != "Scripted demo" {
		t.Errorf("got %+v, %v", info, err)
	}
	if _, _, err := Source("en").Open("local/other"); err == nil {
		t.Error("opened another model")
	}
}
