//go:build linux || darwin

package shell

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"testing"
)

// stubborn leaves a child that ignores a request to end, then writes to the witness.
const stubborn = `exec 9>alive; sh -c 'trap "" TERM HUP; echo >&9; sleep 600' & wait`

func TestExecHasTheLoginEnvironmentWithoutTheSetUp(t *testing.T) {
	b := newBench(t, "GIT_DIR=/x", "GIT_WORK_TREE=/x", "GIT_INDEX_FILE=/x", "LC_ALL=C.UTF-8", "LANGUAGE=ja", "DUMMY_KEY=dummy")
	b.setup = "exit 1"
	b.write(b.home, ".profile", `export PATH="$HOME:$PATH"`)
	b.write(b.home, "probe", "#!/bin/sh\necho noise >&2\n"+
		`echo "$(pwd -P)|$1|$GIT_DIR$GIT_WORK_TREE$GIT_INDEX_FILE$LC_ALL$LANGUAGE$DUMMY_KEY|$LC_MESSAGES|$LC_CTYPE"`)
	out, err := b.shell.Exec(t.Context(), b.env.Project, "probe", "$(a) b")
	if want := b.env.Project + "|$(a) b||C|C.UTF-8\n"; err != nil || out != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}

func TestExecReportsAFailureWithStandardError(t *testing.T) {
	b := newBench(t)
	out, err := b.shell.Exec(t.Context(), b.env.Project, "sh", "-c", "echo partial; echo broken >&2; read answer || (: </dev/tty) || exit 3")
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 3 || out != "partial\n" {
		t.Fatalf("got %q, %v", out, err)
	}
	contains(t, err.Error(), "broken")
}

func TestExecTakesNoProgramFromTheProject(t *testing.T) {
	b := newBench(t)
	b.write(b.home, ".profile", `export PATH=".::$PATH"`)
	b.write(b.env.Project, "probe", "#!/bin/sh\n")
	t.Chdir(b.env.Project)
	for _, name := range []string{"probe", "./probe"} {
		if _, err := b.shell.Exec(t.Context(), b.env.Project, name); !errors.Is(err, exec.ErrNotFound) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestExecEndsItsGroupWhenStopped(t *testing.T) {
	for _, how := range []string{"context", "close"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			witness, done := b.witness(), make(chan error)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				_, err := b.shell.Exec(ctx, b.env.Project, "sh", "-c", stubborn)
				done <- err
			}()
			witness.awaitStart()
			map[string]func(){"context": cancel, "close": b.shell.Close}[how]()
			if err := <-done; !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			witness.awaitEnd()
		})
	}
}

func TestExecEndsItsGroupWhenTheAppIsKilled(t *testing.T) {
	if project := os.Getenv("EXEC_PROJECT"); project != "" {
		_, _ = New(Options{Project: project, Environ: os.Environ()}).Exec(t.Context(), project, "sh", "-c", stubborn)
		return
	}
	b := newBench(t)
	witness := b.witness()
	app := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	app.Env = []string{"HOME=" + b.home, "PATH=/usr/bin:/bin", "EXEC_PROJECT=" + b.env.Project}
	if err := app.Start(); err != nil {
		t.Fatal(err)
	}
	witness.awaitStart()
	_, _ = app.Process.Kill(), app.Wait()
	witness.awaitEnd()
}
