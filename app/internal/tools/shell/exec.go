package shell

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/variables"
)

const (
	execTimeout = 10 * time.Minute
	// execGrace lets git remove its locks, and ends the wait for a daemon that holds the pipes.
	execGrace = 2 * time.Second
	// maxComplaint is how much of the end of standard error goes into an error.
	maxComplaint = 4000
)

var errExecTimeout = fmt.Errorf("it did not finish in %g minutes: %w", execTimeout.Minutes(), context.DeadlineExceeded)

// redirecting names what would send git to another repository than that of its folder.
var redirecting = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_LITERAL_PATHSPECS"}

// Exec runs a program for the app itself, outside the sandbox, and returns its standard output.
// Its error holds standard error, and wraps *exec.ExitError or exec.ErrNotFound where they apply.
func (s *Shell) Exec(ctx context.Context, dir string, argv ...string) (string, error) {
	if len(argv) == 0 {
		return "", errors.New("no program was named")
	}
	env, err := s.execEnvironment(ctx)
	if err != nil {
		return "", err
	}
	path, err := findProgram(argv[0], env)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, execTimeout, errExecTimeout)
	defer cancel()
	release, err := s.untilClose(cancel)
	if err != nil {
		return "", err
	}
	defer release()

	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, path, argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, env, &stdout, &stderr, execGrace
	if err = runGroup(ctx, cmd); err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return stdout.String(), nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if complaint := strings.TrimSpace(stderr.String()); complaint != "" {
		err = fmt.Errorf("%w: %s", err, strings.ToValidUTF8(complaint[max(0, len(complaint)-maxComplaint):], ""))
	}
	return stdout.String(), fmt.Errorf("%s: %w", argv[0], err)
}

// untilClose has Close call stop, and wait for release.
func (s *Shell) untilClose(stop func()) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	p := newProcess(stop)
	s.processes[p] = true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.processes, p)
		close(p.exited)
		close(p.gone)
	}, nil
}

// Login returns the login shell's environment, without the hidden variables.
func (s *Shell) Login(ctx context.Context) (env []string, err error) {
	e := &s.environ
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if e.login == nil {
		if e.login, e.warning, err = s.loginEnvironment(ctx); err != nil {
			return nil, err
		}
	}
	return slices.Clone(e.login), nil
}

// execEnvironment leaves out the project's set-up command, which could fail or replace git.
func (s *Shell) execEnvironment(ctx context.Context) ([]string, error) {
	login, err := s.Login(ctx)
	if err != nil {
		return nil, err
	}
	own := []string{"LC_MESSAGES=C", "GH_NO_UPDATE_NOTIFIER=1"}
	// LC_ALL would outrank LC_MESSAGES, but its character set must stay.
	if all := variables.Get(login, "LC_ALL"); all != "" {
		own = append(own, "LANG="+all, "LC_CTYPE="+all)
	}
	return append(without(login, slices.Concat(redirecting, own, []string{"LC_ALL", "LANGUAGE"})), own...), nil
}

// findProgram takes only absolute paths, so that a project cannot supply the program.
func findProgram(name string, env []string) (string, error) {
	dirs := filepath.SplitList(variables.Get(env, "PATH"))
	if filepath.Base(name) != name {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		if path := programAt(filepath.Join(dir, name)); filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}
