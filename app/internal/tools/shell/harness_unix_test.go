//go:build linux || darwin

package shell

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"fanout/helpers/tool"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type args = map[string]any

// bench is a project and a home of their own, with a shell on them.
type bench struct {
	*testing.T
	shell *Shell
	env   tool.Env
	home  string
	setup string
}

func newBench(t *testing.T, environ ...string) *bench {
	project, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{T: t, home: t.TempDir(), env: tool.Env{Project: project, Thread: "main", Background: t.Context()}}
	b.shell = New(Options{
		Project: project,
		Environ: append([]string{"HOME=" + b.home, "PATH=/usr/bin:/bin", "SHELL=/bin/bash"}, environ...),
		Setup:   func() string { return b.setup },
		Hide:    []string{"DUMMY_KEY"},
	})
	t.Cleanup(b.shell.Close)
	return b
}

func (b *bench) write(dir, name, content string) {
	b.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
		b.Fatal(err)
	}
}

func (b *bench) prepare(name string, arguments args) (tool.Action, error) {
	raw, _ := json.Marshal(arguments)
	for _, candidate := range b.shell.Tools() {
		if candidate.Name == name {
			return candidate.Prepare(b.Context(), b.env, raw)
		}
	}
	panic("no tool " + name)
}

func (b *bench) try(ctx context.Context, name string, arguments args) (tool.Result, error) {
	action, err := b.prepare(name, arguments)
	if err != nil {
		return tool.Result{}, err
	}
	return action.Run(ctx)
}

func (b *bench) call(name string, arguments args) tool.Result {
	b.Helper()
	result, err := b.try(b.Context(), name, arguments)
	if err != nil {
		b.Fatal(err)
	}
	return result
}

func (b *bench) expect(command, want string) {
	b.Helper()
	if got := b.call("shell", args{"command": command}).Text; got != want {
		b.Errorf("%s gave %q, want %q", command, got, want)
	}
}

// witness is the FIFO "alive" in the project. A command's processes inherit its
// writing end, so it ends exactly when the last of them is gone.
type witness struct {
	*testing.T
	fifo *os.File
	own  *os.File
}

// tree starts grandchildren that resist in several ways, then writes to the witness.
const tree = `exec 9>alive
mkfifo ready
exec 8<>ready
sh -c 'trap "" TERM HUP; echo >&8; sleep 600' &
(set -m; (echo >&8; sleep 600) &)
if command -v setsid >/dev/null; then (env -i setsid sh -c 'echo >&8; sleep 600' &); else echo >&8; fi
read <&8; read <&8; read <&8
echo >&9
`

func (b *bench) witness() *witness {
	path := filepath.Join(b.env.Project, "alive")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		b.Fatal(err)
	}
	w := &witness{T: b.T}
	var err error
	if w.own, err = os.OpenFile(path, os.O_RDWR, 0); err != nil {
		b.Fatal(err)
	}
	if w.fifo, err = os.Open(path); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = w.own.Close(), w.fifo.Close() })
	_ = w.fifo.SetReadDeadline(time.Now().Add(time.Minute))
	return w
}

func (w *witness) awaitStart() {
	w.Helper()
	if _, err := w.fifo.Read(make([]byte, 1)); err != nil {
		w.Fatalf("the command never started: %v", err)
	}
	_ = w.own.Close()
}

func (w *witness) awaitEnd() {
	w.Helper()
	if _, err := io.ReadAll(w.fifo); err != nil {
		w.Fatalf("a process is left: %v", err)
	}
}

// alive looks without waiting.
func (w *witness) alive() bool {
	fd, err := syscall.Open(w.fifo.Name(), syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		w.Fatal(err)
	}
	defer func() { _ = syscall.Close(fd) }()
	_, err = syscall.Read(fd, make([]byte, 1))
	return err == syscall.EAGAIN
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.600q", part, text)
		}
	}
}
