//go:build linux || darwin

package shell

import (
	"errors"
	"io"
	"os/exec"
	"strings"
	"testing"
)

func (b *bench) pipe(script string, env ...string) *Pipes {
	b.Helper()
	pipes, err := b.shell.Pipe(b.Context(), Piped{Argv: []string{"bash", "-c", script}, Env: env})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(pipes.Stop)
	return pipes
}

func TestPipedProgramTalksAndGetsOnlyTheKeysItIsGiven(t *testing.T) {
	b := newBench(t, "DUMMY_KEY=secret", "COLOUR=red")
	pipes := b.pipe(`sleep 600 & cat; echo "[$DUMMY_KEY] $COLOUR"; seq 9000 >&2; exit 3`, "COLOUR=blue")
	_, _ = io.WriteString(pipes.Stdin, "hello\n")
	_ = pipes.Stdin.Close()
	if out, err := io.ReadAll(pipes.Stdout); err != nil || string(out) != "hello\n[] blue\n" {
		t.Errorf("it wrote %q, %v", out, err)
	}
	if err := pipes.Wait(); err == nil || err.Error() != "exit status 3" {
		t.Errorf("it ended with %v", err)
	}
	if text := pipes.Stderr(); len(text) > maxComplaint || !strings.HasSuffix(text, "\n9000") {
		t.Errorf("standard error has %d bytes: %.40q", len(text), text)
	}
}

func TestStoppingAPipedProgramEndsItsTree(t *testing.T) {
	b := newBench(t)
	w := b.witness()
	pipes := b.pipe(tree + "wait")
	w.awaitStart()
	if pipes.Stop(); w.alive() {
		t.Error("a process is left")
	}
}

func TestPipeSaysWhenAProgramIsNotInstalled(t *testing.T) {
	b := newBench(t)
	if _, err := b.shell.Pipe(b.Context(), Piped{Argv: []string{"no-such-program"}}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
