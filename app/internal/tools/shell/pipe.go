package shell

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/tools/files"
	"fanout/helpers/text"
)

// Piped is a program that the app talks to over its standard input and output.
type Piped struct {
	Argv []string
	// Dir is the project if empty.
	Dir string
	// Env is added to the login environment, which has no keys.
	Env []string
}

// Pipes is a running Piped. Its user must call Stop, even after it has ended.
type Pipes struct {
	Stdin  io.WriteCloser
	Stdout io.ReadCloser

	process *process
	stderr  *output
}

// Pipe starts a program outside the sandbox. It and all that it starts last until it
// exits, ctx ends, or Stop or Close is called. The error wraps exec.ErrNotFound if it is not installed.
func (s *Shell) Pipe(ctx context.Context, p Piped) (*Pipes, error) {
	login, err := s.Login(ctx)
	if err != nil {
		return nil, err
	}
	prog := program{Argv: slices.Clone(p.Argv), Env: with(without(login, identity), p.Env...), Dir: cmp.Or(p.Dir, s.options.Project), piped: true}
	if len(p.Argv) > 0 && filepath.Base(p.Argv[0]) != p.Argv[0] {
		prog.Argv[0] = files.Path(prog.Dir, p.Argv[0])
	}
	if prog.Argv, err = findProgram(prog.Argv, login); err != nil {
		return nil, err
	}
	ours, theirs, err := standardPipes()
	if err != nil {
		return nil, err
	}
	defer closeAll(theirs...)
	pipes := &Pipes{Stdin: ours[0], Stdout: ours[1], stderr: s.newOutput()}
	drained := drain(pipes.stderr, ours[2])
	if pipes.process, err = s.keep(ctx, func() (*process, error) { return spawnPiped(prog, s.options.Environ, theirs, drained) }); err != nil {
		closeAll(ours...)
		return nil, err
	}
	return pipes, nil
}

// standardPipes returns both ends of standard input, output and error.
func standardPipes() (ours, theirs []*os.File, err error) {
	for i := range 3 {
		our, their, err := os.Pipe()
		if err != nil {
			closeAll(append(ours, theirs...)...)
			return nil, nil, err
		}
		if i == 0 {
			our, their = their, our
		}
		ours, theirs = append(ours, our), append(theirs, their)
	}
	return ours, theirs, nil
}

func closeAll(open ...*os.File) {
	for _, file := range open {
		_ = file.Close()
	}
}

// drain copies a program's output as it comes. finish takes in the rest, and closes the file.
func drain(to io.Writer, from *os.File) (finish func()) {
	drained := make(chan struct{})
	go func() {
		_, _ = io.Copy(to, from)
		close(drained)
	}()
	return func() {
		// A process that could not be ended, such as one of root's, may hold it open for ever.
		select {
		case <-drained:
		case <-time.After(execGrace):
		}
		_ = from.Close()
	}
}

// Stop ends the whole process tree, closes the pipes, and returns when the tree is gone.
func (p *Pipes) Stop() {
	p.process.end(context.Canceled)
	_, _ = p.Stdin.Close(), p.Stdout.Close()
}

// Wait returns when the whole tree is gone, with an error unless the program's exit status
// was 0. What is left in Stdout can still be read.
func (p *Pipes) Wait() error {
	<-p.process.gone
	return p.process.status()
}

// Stderr returns the end of what the program has written to standard error.
func (p *Pipes) Stderr() string { return strings.TrimSpace(text.Tail(p.stderr.peek(), maxComplaint)) }
