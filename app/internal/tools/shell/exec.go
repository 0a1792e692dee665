package shell

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"fanout/app/internal/variables"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

const (
	execTimeout = 10 * time.Minute
	// execGrace lets git remove its locks, and ends the wait for a daemon that holds the pipes.
	execGrace = 2 * time.Second
	// maxComplaint is how much of the end of standard error goes into an error.
	maxComplaint = 4000
)

var errExecTimeout = say.Errorf("it did not finish in %g minutes: %w", execTimeout.Minutes(), context.DeadlineExceeded)

// redirecting names what would send git to another repository than that of its folder.
var redirecting = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_LITERAL_PATHSPECS"}

// Exec runs a program for the app itself, outside the sandbox, and returns its standard output.
// Its error holds standard error, and wraps *exec.ExitError or exec.ErrNotFound where they apply.
func (s *Shell) Exec(ctx context.Context, dir string, argv ...string) (string, error) {
	prog, err := s.ownProgram(ctx, argv)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, execTimeout, errExecTimeout)
	defer cancel()
	// This has Close stop it, and wait.
	p, err := s.keep(ctx, func() (*process, error) { return newProcess(cancel), nil })
	if err != nil {
		return "", err
	}
	defer close(p.gone)

	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, prog.Argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, prog.Env, &stdout, &stderr, execGrace
	if err = runGroup(ctx, cmd); err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return stdout.String(), nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return stdout.String(), say.Errorf("%s: %w", argv[0], complain(err, s.newOutput().decode(stderr.Bytes())))
}

// Confined runs a program for the app itself in the sandbox of the worktree dir, where it can also read the given folders,
// and returns all that it printed. Its error has the method ExitCode, or wraps errors.ErrUnsupported if there is no sandbox.
func (s *Shell) Confined(ctx context.Context, dir string, readable []string, argv ...string) (string, error) {
	options := s.options
	options.Project, options.Checkout, options.readable = dir, s.options.Project, readable
	// The empty folders that it makes are never removed, since the agent's own commands may rely on them.
	options.made = new(sync.Map)
	box, err := newSandbox(options)
	if err != nil {
		return "", errors.Join(errors.ErrUnsupported, err)
	}
	prog, err := s.ownProgram(ctx, argv)
	if err != nil {
		return "", err
	}
	out := s.newOutput()
	p, err := s.startConfined(ctx, ctx, box, prog, s.hidden(ctx, options, argv[0] == "git", nil), out)
	if err != nil {
		return "", err
	}
	if err = p.wait(ctx, execTimeout); err == errTimedOut {
		err = errExecTimeout
	}
	// What it leaves running ends with it.
	p.end(context.Canceled)
	said := out.finish()
	return said, complain(err, said)
}

// complain adds the end of what a program said to its failure, if there is one.
func complain(failure error, said string) error {
	if said = strings.TrimSpace(said); failure == nil || said == "" {
		return failure
	}
	return say.Errorf("%w: %s", failure, text.Tail(said, maxComplaint))
}

// ownProgram leaves out the project's set-up command, which could fail or replace git.
func (s *Shell) ownProgram(ctx context.Context, argv []string) (program, error) {
	login, err := s.Login(ctx)
	if err != nil {
		return program{}, err
	}
	own := []string{"LC_MESSAGES=C", "GH_NO_UPDATE_NOTIFIER=1"}
	// LC_ALL would outrank LC_MESSAGES, but its character set must stay.
	if all := variables.Get(login, "LC_ALL"); all != "" {
		own = append(own, "LANG="+all, "LC_CTYPE="+all)
	}
	argv, err = findProgram(argv, login)
	return program{Argv: argv, Env: with(without(login, slices.Concat(redirecting, []string{"LC_ALL", "LANGUAGE"})), own...)}, err
}

// findProgram puts the program's path first in argv. It takes only absolute paths, so that a project cannot supply the program.
func findProgram(argv, env []string) ([]string, error) {
	if len(argv) == 0 {
		return nil, say.Errorf("no program was named")
	}
	dirs := filepath.SplitList(variables.Get(env, "PATH"))
	if filepath.Base(argv[0]) != argv[0] {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		if path := programAt(filepath.Join(dir, argv[0])); filepath.IsAbs(path) {
			return append([]string{path}, argv[1:]...), nil
		}
	}
	return nil, &exec.Error{Name: argv[0], Err: exec.ErrNotFound}
}
