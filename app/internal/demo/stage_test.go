package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fanout/app/internal/claims"
	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/datasheet"
	"fanout/app/internal/hardware/kicad"
	"fanout/app/internal/hardware/symbols"
	"fanout/app/internal/hardware/tools"
	"fanout/app/internal/hardware/zener"
	"fanout/app/internal/roles"
	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/shell"
	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/need"
	"fanout/helpers/tool"
)

// stage is a copy of the example, open in the real engine with the real tools.
type stage struct {
	*helpers.Project
	t         *testing.T
	dir, data string
	pace      time.Duration
	changed   chan struct{}
	main      string
	language  string
	bench     *hardware.Workbench
	results   sync.Map
}

// library is shared, so that it is scanned once.
var library = symbols.NewLibrary(symbols.Options{})

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newStage has no kicad-cli, which would add seconds to each test of the script's flow.
func newStage(t *testing.T, pace time.Duration) *stage {
	t.Helper()
	return stageWith(t, pace, filepath.Join(t.TempDir(), "kicad-cli"))
}

func stageWithKiCad(t *testing.T) *stage {
	t.Helper()
	return stageWith(t, 0, need.Program(t, "kicad-cli"))
}

func stageWith(t *testing.T, pace time.Duration, kicadCLI string) *stage {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := &stage{t: t, data: t.TempDir(), pace: pace, changed: make(chan struct{}, 1)}
	s.dir, err = Copy(parent, "en")
	must(t, err)
	environ, cache := []string{"HOME=" + t.TempDir(), "PATH=/usr/bin:/bin", "FANOUT_KICAD_CLI=" + kicadCLI}, t.TempDir()
	s.bench = &hardware.Workbench{
		Dir: s.dir, Disk: files.New(files.Options{}), Market: Market(),
		KiCad:      kicad.New(kicad.Options{Environ: environ, Cache: cache}),
		Zener:      zener.New(zener.Options{Environ: environ}),
		Library:    library,
		Datasheets: datasheet.New(datasheet.Options{Cache: cache}),
	}
	s.open()
	return s
}

func (s *stage) open() {
	commands := shell.New(shell.Options{Project: s.dir, Environ: []string{"HOME=" + s.t.TempDir(), "SHELL=/bin/sh", "PATH=/usr/bin:/bin"}})
	project, err := helpers.Open(helpers.Options{
		Dir: s.dir, DataDir: s.data, Models: recorder{source{s.pace, wordsOf(s.language)}, &s.results},
		Tools: slices.Concat(s.bench.Disk.Tools(), commands.Tools(), tools.All(s.bench)),
		Field: roles.Field, BuiltIn: roles.Types, Check: claims.Checker(tools.Current(s.bench)),
		Changed: func() {
			select {
			case s.changed <- struct{}{}:
			default:
			}
		},
	})
	must(s.t, err)
	s.Project = project
	s.t.Cleanup(func() {
		_ = project.Close() // A test of restarts has closed it already.
		commands.Close()
	})
}

// speak opens the project again, with the script in another language.
func (s *stage) speak(language string) {
	must(s.t, s.Close())
	s.language = language
	s.open()
}

func (s *stage) start(text string) {
	var err error
	s.main, err = s.New("", helpers.Settings{Model: Model, Mode: tool.ModeDefault}, text)
	must(s.t, err)
}

func (s *stage) until(what string, done func(threads []helpers.Thread) bool) {
	s.t.Helper()
	deadline := time.After(2 * time.Minute)
	for {
		if threads, _ := s.Threads(0); done(threads) {
			return
		}
		select {
		case <-s.changed:
		case <-deadline:
			s.t.Fatalf("never saw %s:\n%s", what, s.text(s.main))
		}
	}
}

func (s *stage) untilAsked(count int) {
	s.t.Helper()
	s.until("the requests", func(threads []helpers.Thread) bool {
		open := 0
		for _, thread := range threads {
			open += len(thread.Requests)
		}
		return open == count
	})
}

func (s *stage) untilAtRest() {
	s.t.Helper()
	s.until("the end", func(threads []helpers.Thread) bool {
		return !slices.ContainsFunc(threads, func(thread helpers.Thread) bool { return !thread.Status.AtRest() })
	})
}

func (s *stage) thread(idOrName string) helpers.Thread {
	s.t.Helper()
	thread, err := s.Find(idOrName)
	must(s.t, err)
	return thread
}

func (s *stage) answer(idOrName string, answer helpers.Answer) {
	s.t.Helper()
	thread := s.thread(idOrName)
	if len(thread.Requests) != 1 {
		s.t.Fatalf("%s asks %+v", thread.Name, thread.Requests)
	}
	must(s.t, s.Answer(thread.ID, thread.Requests[0].ID, answer))
}

func (s *stage) text(idOrName string) string {
	text, err := s.Text(s.thread(idOrName).ID)
	must(s.t, err)
	return text
}

func (s *stage) rows(idOrName string) []helpers.Row {
	timeline, err := s.Timeline(s.thread(idOrName).ID, 0)
	must(s.t, err)
	return timeline.Rows
}

// lastWords returns a thread's last prose: for a helper, its report.
func (s *stage) lastWords(idOrName string) (text string) {
	for _, row := range s.rows(idOrName) {
		if row.Kind == "prose" {
			text = row.Text
		}
	}
	return text
}

// claims lists the claims with a standing in a thread's last checked words.
func (s *stage) claims(idOrName string, standing tool.Standing) (text string) {
	for _, row := range s.rows(idOrName) {
		if row.Checked == nil {
			continue
		}
		text = ""
		for _, claim := range row.Checked.References {
			if claim.Standing == standing {
				text += claim.Text + "\n"
			}
		}
	}
	return text
}

// onlyTheStagedClaimWasWrong looks at all that was ever checked, in every thread.
func (s *stage) onlyTheStagedClaimWasWrong() {
	s.t.Helper()
	words := wordsOf(s.language)
	claim := func(stock string) string { return strings.TrimPrefix(inStock(stock).In(words), "- **Passed** ") }
	var got []string
	threads, _ := s.Threads(0)
	for _, thread := range threads {
		for _, row := range s.rows(thread.ID) {
			var claims []tool.Reference
			if row.Checked != nil {
				claims = row.Checked.References
			} else if row.Outcome != nil {
				claims = row.Outcome.References
			}
			for _, c := range claims {
				if c.Standing == tool.Contradicted {
					got = append(got, fmt.Sprint(thread.Name, ": ", c.Text, " ", c.Fact, " ", row.Checked != nil && row.Checked.SentBack))
				}
			}
		}
	}
	if want := "Hopper: " + claim("54000") + " DEMO-LDO200 has a stock of 5400 at Made-up Distributor true"; !slices.Equal(got, []string{want}) {
		s.t.Errorf("contradicted:\n%s\nwant only\n%s", strings.Join(got, "\n"), want)
	}
	contains(s.t, s.claims("Hopper", tool.Verified), claim("5400"))
	lacks(s.t, s.text(s.main), "54000", "</report>")
}

func (s *stage) file(path string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, path))
	must(s.t, err)
	return string(data)
}

func (s *stage) rewrite(path, old, replacement string) {
	s.t.Helper()
	contains(s.t, s.file(path), old)
	must(s.t, os.WriteFile(filepath.Join(s.dir, path), []byte(strings.Replace(s.file(path), old, replacement, 1)), 0o644))
}

// returned joins all that the calls of a tool gave to the model.
func (s *stage) returned(tool string) (text string) {
	for key := range s.results.Range {
		if result := key.(toolResult); result.tool == tool {
			text += result.text + "\n"
		}
	}
	return text
}

type toolResult struct{ tool, text string }

// recorder offers the scripted model, and keeps the tool results that reach it.
type recorder struct {
	source
	results *sync.Map
}

func (r recorder) Open(id string) (llm.Model, llm.Info, error) {
	_, info, err := r.source.Open(id)
	return r, info, err
}

func (r recorder) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Reply, error) {
	tools := map[string]string{}
	for _, message := range req.Messages {
		for _, part := range message.Parts {
			if part.Call != nil {
				tools[part.Call.ID] = part.Call.Name
			} else if part.Result != nil {
				r.results.Store(toolResult{tools[part.Result.CallID], part.Result.Text}, nil)
			}
		}
	}
	model, _, err := r.source.Open(Model)
	if err != nil {
		return llm.Reply{}, err
	}
	return model.Stream(ctx, req, emit)
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			t.Errorf("%q in:\n%s", word, text)
		}
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}
