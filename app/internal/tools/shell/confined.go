package shell

import (
	"bytes"
	"context"
	"io"
	"slices"

	"fanout/helpers/say"
)

// announce runs first in the sandbox, to say that it stands.
const announce = `printf '\1' && exec "$@"`

// setUpTries allows for something that was to be hidden, such as another program's socket, going away during the set-up.
const setUpTries = 3

// startConfined returns once the program runs in the sandbox, so that a failure to set that up is never taken for the program's.
func (s *Shell) startConfined(ctx, life context.Context, box *sandbox, prog program, hidden []string, out io.Writer) (*process, error) {
	prog.Argv = slices.Concat(commandLine(announce, prog.Env), []string{"sandbox"}, prog.Argv)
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
		}
		if closed(g.open) || p.cut.Load() != nil {
			return p, nil
		}
		if <-p.gone; try == setUpTries {
			return nil, setUpFailed(complain(p.status(), Plain(g.said)))
		}
	}
}

// setUpFailed does not wrap the cause, whose exit status is not the program's.
func setUpFailed(cause error) error {
	return say.Errorf("the command was not run, because the sandbox could not be set up: %v", cause)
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
