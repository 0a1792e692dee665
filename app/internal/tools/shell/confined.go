package shell

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"slices"
	"time"

	"fanout/helpers/say"
)

// announce runs first in the sandbox, to say that it stands.
const announce = `printf '\1' && exec "$@"`

const (
	// setUpTries allows for something that was to be hidden, such as another program's socket, going away during the set-up.
	setUpTries = 3
	// setUpTimeout is apart from the program's own.
	setUpTimeout = 30 * time.Second
)

var errSetUp = say.Errorf("the command was not run, because the sandbox could not be set up")

func setUpFailed(cause any) error { return say.Errorf("%w: %v", errSetUp, cause) }

// startConfined returns once the program runs in the sandbox, so that a failure to set that up is never taken for the program's.
func (s *Shell) startConfined(ctx, life context.Context, box *sandbox, prog program, hidden []string, out io.Writer) (*process, error) {
	line := commandLine(announce, prog.Env)
	if filepath.Base(line[0]) == "bash" {
		// This keeps it from running $BASH_ENV or the user's functions, which it passes on.
		line = slices.Insert(line, 1, "-p")
	}
	prog.Argv = slices.Concat(line, []string{"sandbox"}, prog.Argv)
	for try := 1; ; try++ {
		confined, err := box.confine(ctx, prog, hidden)
		if err != nil {
			return nil, setUpFailed(err)
		}
		g := &gate{out: out, open: make(chan struct{})}
		p, err := s.start(life, confined, g)
		if err != nil {
			return nil, err
		}
		select {
		case <-g.open:
		case <-p.exited:
		case <-ctx.Done():
			p.end(context.Canceled)
		case <-time.After(setUpTimeout):
			p.end(setUpFailed(errTimedOut))
		}
		if closed(g.open) {
			return p, nil
		}
		<-p.gone
		if why := p.cut.Load(); why != nil {
			return nil, *why
		} else if try == setUpTries {
			return nil, setUpFailed(Plain(g.said))
		}
	}
}

// gate keeps apart what is written before the announcement.
type gate struct {
	out  io.Writer
	said []byte
	open chan struct{}
}

func (g *gate) Write(data []byte) (int, error) {
	if closed(g.open) {
		return g.out.Write(data)
	}
	before, after, announced := bytes.Cut(data, []byte{1})
	if g.said = append(g.said, before...); announced {
		close(g.open)
	}
	_, err := g.out.Write(after)
	return len(data), err
}
