package changes

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"fanout/app/internal/hardware/kicad/lock"
	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/shell"
	"fanout/helpers/tool"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type args = map[string]any

// bench is a project with tracked file and shell tools, and a ledger for each thread.
type bench struct {
	testing.TB
	*Tracker
	top   string
	tools []tool.Tool

	mu      sync.Mutex
	ledgers map[string][]tool.Change
}

func newBench(t testing.TB, contents map[string]string) *bench {
	top, err := filepath.EvalSymlinks(t.TempDir())
	b := &bench{TB: t, top: top, ledgers: map[string][]tool.Change{}}
	b.must(err)
	b.must(os.Mkdir(filepath.Join(top, "project"), 0o755))
	b.open()
	for name, content := range contents {
		b.put(name, content)
	}
	return b
}

func (b *bench) open() {
	project := filepath.Join(b.top, "project")
	b.Tracker = New(project, filepath.Join(b.top, "store"), files.New(files.Options{OpenIn: lock.Holder}), filepath.Join(project, "private"))
	sh := shell.New(shell.Options{Project: project, Environ: []string{"HOME=" + b.top, "PATH=/usr/bin:/bin", "SHELL=/bin/sh"}})
	b.tools = b.Wrap(append(b.disk.Tools(), sh.Tools()...))
	b.Cleanup(b.Close)
	b.Cleanup(sh.Close)
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) put(name, content string) {
	b.Helper()
	b.must(os.MkdirAll(filepath.Dir(b.full(name)), 0o755))
	b.must(os.WriteFile(b.full(name), []byte(content), 0o644))
}

func (b *bench) holds(name, want string) {
	b.Helper()
	if got, err := os.ReadFile(b.full(name)); err != nil || string(got) != want {
		b.Fatalf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (b *bench) env(thread string) tool.Env {
	return tool.Env{Project: b.project, Thread: thread, Background: b.Context(), Record: func(found []tool.Change) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.ledgers[thread] = append(b.ledgers[thread], found...)
	}}
}

func (b *bench) ledger(thread string) []tool.Change {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.ledgers[thread])
}

func (b *bench) try(ctx context.Context, env tool.Env, name string, arguments args) (tool.Result, error) {
	raw, _ := json.Marshal(arguments)
	action, err := b.tools[slices.IndexFunc(b.tools, func(t tool.Tool) bool { return t.Name == name })].Prepare(ctx, env, raw)
	if err != nil {
		return tool.Result{}, err
	}
	return action.Run(ctx)
}

func (b *bench) call(thread, name string, arguments args) {
	b.Helper()
	result, err := b.try(b.Context(), b.env(thread), name, arguments)
	if b.must(err); result.Failed {
		b.Fatal(result.Text)
	}
}

func (b *bench) edit(thread, path, old, with string) {
	b.Helper()
	b.call(thread, "edit_file", args{"path": path, "old": old, "new": with})
}

// during runs work as if it were a thread's command.
func (b *bench) during(thread string, work func()) {
	b.Helper()
	b.duringCommand(thread, "", work)
}

// duringCommand runs work in place of a command that succeeds.
func (b *bench) duringCommand(thread, command string, work func()) {
	b.Helper()
	_, err := b.recorded(b.env(thread), tool.Action{Intent: tool.Intent{Effect: tool.Command}, Run: func(ctx context.Context) (tool.Result, error) {
		shell.TraceIn(ctx).Script = command
		work()
		return tool.Result{}, nil
	}})(b.Context())
	b.must(err)
}

// recordedAs takes changes as +added, -deleted or ~modified, with ? if uncertain.
func (b *bench) recordedAs(thread, want string) {
	b.Helper()
	var got []string
	for _, c := range b.ledger(thread) {
		if c.Unseen {
			got = append(got, "incomplete")
			continue
		}
		sign := "~"
		if c.Before == "" {
			sign = "+"
		} else if c.After == "" {
			sign = "-"
		}
		got = append(got, sign+c.Path+map[bool]string{true: "?"}[c.Uncertain])
	}
	if strings.Join(got, " ") != want {
		b.Fatalf("%s has the changes %q, want %q", thread, got, want)
	}
}

var everything = Choice{Thread: "t", Ticked: func(string) bool { return true }}

func unheard([]tool.Change) error { return nil }

func (b *bench) revert(ledger []tool.Change) []tool.Change {
	b.Helper()
	out, err := b.Revert(ledger, everything, unheard)
	if err != nil || out.Conflicts != nil {
		b.Fatalf("the undo gave %v, %v", out.Conflicts, err)
	}
	return out.Made
}

func (b *bench) collides(thread, path, reason string) Conflict {
	b.Helper()
	was := b.snapshot()
	out, err := b.Revert(b.ledger(thread), everything, unheard)
	made, conflicts := out.Made, out.Conflicts
	if err != nil || made != nil || len(conflicts) != 1 || conflicts[0].Path != path || !strings.Contains(conflicts[0].Reason.String(), reason) {
		b.Fatalf("the undo gave %v, %v, %v; want a conflict in %s: %s", made, conflicts, err, path, reason)
	}
	b.isAs(was)
	return conflicts[0]
}

func (b *bench) snapshot() (all string) {
	b.must(filepath.Walk(b.project, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		content, err := contentAt(path, info.Mode(), 1<<30)
		all += fmt.Sprintf("%s %v %q\n", path[len(b.project):], info.Mode(), content)
		return err
	}))
	return all
}

func (b *bench) isAs(want string) {
	b.Helper()
	if got := b.snapshot(); got != want {
		b.Fatalf("the project is\n%swant\n%s", got, want)
	}
}

func (b *bench) stored(part string) int { return len(listing(filepath.Join(b.store.dir, part))) }

// crash drops the Tracker as a kill would, and starts another.
func (b *bench) crash() {
	b.lock()
	close(b.closing)
	b.runs = nil
	b.unlock()
	b.open()
	b.Recover(func(thread string, found []tool.Change, _ bool) { b.env(thread).Record(found) })
}

// holding lists the files below a folder that have a text in them.
func (b *bench) holding(dir, text string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
