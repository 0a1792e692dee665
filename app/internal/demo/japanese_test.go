package demo

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fanout/helpers"
	"fanout/helpers/tool"
)

var (
	kana = regexp.MustCompile(`[\p{Hiragana}\p{Katakana}]`)
	chip = regexp.MustCompile(`(?m)^- \*\*(Critical|Major|Minor|Passed|Not checked)\*\* `)
)

// playThrough plays the demo to its end, and gives the same answer to its edit and its command.
func (s *stage) playThrough(language string, answer helpers.Answer) {
	s.speak(language)
	s.start(Prompt(language))
	s.untilAsked(3)
	s.answer(s.main, helpers.Answer{Verdict: "reply", Text: s.thread(s.main).Requests[0].Options[0]})
	s.answer("Lovelace", answer)
	s.answer("Noether", answer)
	s.untilAtRest()
}

// marks lists what the page sets apart in each report: its chips, its records, and whether it was sent back.
func (s *stage) marks() (all []string) {
	for _, row := range s.rows(s.main) {
		if row.Kind != "report" {
			continue
		}
		name := row.Threads[0].Name
		all = append(all, fmt.Sprint(name, " ", row.Outcome.Status, row.Outcome.SentBack, chip.FindAllString(s.lastWords(name), -1)))
		for _, record := range row.Outcome.Records {
			all = append(all, fmt.Sprint(name, " ", record.Text))
		}
	}
	slices.Sort(all)
	return all
}

func TestInJapaneseTheDemoEndsWithTheSameChipsAndStandings(t *testing.T) {
	for name, c := range map[string]struct {
		stage  func(*testing.T) *stage
		answer helpers.Answer
		says   string
	}{
		"with KiCad":      {stageWithKiCad, allow, "DRC が不合格です"},
		"without, denied": {func(t *testing.T) *stage { return newStage(t, 0) }, deny, "編集は行われなかった"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			english, s := c.stage(t), c.stage(t)
			english.playThrough("en", c.answer)
			s.playThrough("ja", c.answer)

			contains(t, s.lastWords(s.main), "**まだ発注しないでください。**", c.says, "途中で停止しました。リビジョン A", "わざと失敗",
				"> DEMO-LDO200 に変更する", "台本付きのデモは以上です。")
			contains(t, s.claims("Lovelace", tool.Verified), "合計は 301.10 USD")
			if got, want := s.marks(), english.marks(); !slices.Equal(got, want) || len(want) <= len(cast) {
				t.Errorf("Japanese has\n%q\nand English\n%q", got, want)
			}
			s.onlyTheStagedClaimWasWrong()
			contains(t, s.claims("Faraday", tool.Verified), "ヘッドルームは最小 0.4 V です。")
			for _, role := range cast {
				if got, want := s.claims(role.name, tool.Verified), english.claims(role.name, tool.Verified); strings.Count(got, "\n") < strings.Count(want, "\n") {
					t.Errorf("%s has verified in Japanese\n%sand in English\n%s", role.name, got, want)
				}
			}
			threads, _ := s.Threads(0)
			for _, thread := range threads {
				for _, row := range s.rows(thread.ID) {
					if slices.Contains([]string{"user", "reasoning", "prose"}, string(row.Kind)) && !kana.MatchString(row.Text) {
						t.Errorf("%s has a %s row that is not Japanese: %q", thread.Name, row.Kind, row.Text)
					}
				}
			}
		})
	}
}

func TestInJapaneseTheExamplesHelperTypeHasAJapaneseLabel(t *testing.T) {
	dir, err := Copy(t.TempDir(), "ja")
	must(t, err)
	contains(t, fmt.Sprint(helpers.Options{Dir: dir}.Types().Load().Types), "ファームウェアのチェック")
}

func TestInJapaneseTypingGetsTheAsideAndLeavesTheReportStanding(t *testing.T) {
	s := newStage(t, 0)
	s.speak("ja_JP.UTF-8")
	s.start(Prompt("ja"))
	s.untilAsked(3)
	must(t, s.Send(s.thread("Faraday").ID, "", "本当ですか？"))
	s.until("Faraday's reply", func([]helpers.Thread) bool {
		return s.thread("Faraday").Status.AtRest() && s.lastWords("Faraday") == aside.In(wordsOf("ja"))
	})
	contains(t, s.lastWords("Faraday"), "これは台本付きのデモなので")
	s.allowAll()
	contains(t, s.lastWords(s.main), "| Faraday | まだ発注しないでください", "台本付きのデモは以上です。")
}
