// Package program finds and runs the programs that read a design: kicad-cli, pcb and git.
package program

import (
	"bytes"
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"fanout/app/internal/variables"
	"fanout/helpers/say"
)

// Limit is how long a program may take.
const Limit = 5 * time.Minute

// Environ is a program's whole environment. It must hold no keys.
type Environ []string

// Get returns a variable's value.
func (e Environ) Get(name string) string { return variables.Get(e, name) }

// Home is the user's folder.
func (e Environ) Home() string { return cmp.Or(e.Get("HOME"), e.Get("USERPROFILE")) }

// With returns a copy with more variables. It is never nil, which would hand a program the app's own, with its keys.
func (e Environ) With(more ...string) Environ { return append(append(Environ{}, e...), more...) }

// Find looks on the PATH, then in more folders. It skips a relative one, which would run a program out of the project.
func (e Environ) Find(name string, more ...string) string {
	for _, dir := range append(filepath.SplitList(e.Get("PATH")), more...) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
			return path
		}
	}
	return ""
}

// Run waits for a program. The error is an *exec.ExitError if it ended by itself with a status other than 0.
func (e Environ) Run(ctx context.Context, limit time.Duration, dir, path string, args ...string) (stdout, stderr []byte, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var out, log bytes.Buffer
	cmd := exec.CommandContext(limited, path, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, e.With(), &out, &log
	// A launcher's child may hold the pipes open.
	cmd.WaitDelay = time.Second
	hideWindow(cmd)
	switch err = cmd.Run(); {
	case ctx.Err() != nil:
		err = say.Errorf("%s was stopped: %w", filepath.Base(path), ctx.Err())
	case limited.Err() != nil:
		err = say.Errorf("%s did not finish within %s; run it yourself", filepath.Base(path), limit)
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("program failed", "program", path, "command", args[:min(len(args), 2)], "cause", err)
	}
	return out.Bytes(), log.Bytes(), err
}

// Repository returns the top of the git repository that a folder is in.
func Repository(dir string) (string, error) {
	for top := dir; ; top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			return top, nil
		} else if top == filepath.Dir(top) {
			return "", say.Errorf("%s is not in a git repository", dir)
		}
	}
}

// Git runs a command that reads stored objects: those run no hook and no filter, as git status and git archive would.
func (e Environ) Git(ctx context.Context, dir string, args ...string) ([]byte, error) {
	// On macOS, a missing git opens a dialog.
	if _, err := Repository(dir); err != nil {
		return nil, err
	}
	// A partial clone would otherwise fetch what it lacks.
	out, log, err := e.With("GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none").Run(ctx, Limit, dir, "git", append([]string{"--literal-pathspecs", "-c", "core.fsmonitor=false"}, args...)...)
	if err != nil {
		return nil, say.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(log))
	}
	return out, nil
}
