package shell

import (
	"context"
	"errors"
	"fmt"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

// exitError is a confined program's failure.
type exitError struct {
	code int
	said string
}

func (e exitError) Error() string { return fmt.Sprintf("exit status %d: %s", e.code, e.said) }
func (e exitError) ExitCode() int { return e.code }

// Confined runs a program for the app itself in the sandbox of the worktree dir, where it can also read the given folders,
// and returns all that it printed. Its error has the method ExitCode, or wraps errors.ErrUnsupported if there is no sandbox.
func (s *Shell) Confined(ctx context.Context, dir string, readable []string, argv ...string) (string, error) {
	options := s.options
	options.Project, options.Checkout, options.readable = dir, s.options.Project, readable
	// The box is never closed, since the agent's own commands may rely on the empty folders that it makes.
	box, err := newSandbox(options)
	if err != nil {
		return "", errors.Join(errors.ErrUnsupported, err)
	}
	prog, err := s.ownProgram(ctx, argv)
	if err != nil {
		return "", err
	}
	if prog, err = box.confine(ctx, prog, s.hidden(ctx, options, argv[0] == "git", nil)); err != nil {
		return "", say.Errorf("the sandbox could not be set up: %w", err)
	}
	out := s.newOutput(nil)
	p, err := s.start(ctx, prog, out)
	if err != nil {
		return "", err
	}
	why := p.wait(ctx, execTimeout)
	// What it leaves running ends with it.
	p.end()
	switch said := out.take(); {
	case why == timedOut:
		return said, errExecTimeout
	case why == stopped:
		return said, context.Canceled
	case why == wantedKeys:
		return said, exitError{1, "it waited for the keyboard"}
	case p.code != 0:
		return said, exitError{p.code, text.Tail(said, maxComplaint)}
	default:
		return said, nil
	}
}
