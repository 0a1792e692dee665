package demo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/shell"
	"fanout/helpers"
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
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStage(t *testing.T, pace time.Duration) *stage {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := &stage{t: t, data: t.TempDir(), pace: pace, changed: make(chan struct{}, 1)}
	s.dir, err = Copy(parent)
	must(t, err)
	s.open()
	return s
}

func (s *stage) open() {
	commands := shell.New(shell.Options{Project: s.dir, Environ: []string{"HOME=" + s.t.TempDir(), "SHELL=/bin/sh", "PATH=/usr/bin:/bin"}})
	project, err := helpers.Open(helpers.Options{
		Dir: s.dir, DataDir: s.data, Models: source{pace: s.pace}, Tools: append(files.New().Tools(), commands.Tools()...),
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

func (s *stage) file(path string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, path))
	must(s.t, err)
	return string(data)
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}
