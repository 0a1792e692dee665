package mcp

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/shell"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// local carries a link's messages to a process. The SDK's own transport would block
// a call for ever on a full pipe, and give up on the first log line in the output.
type local struct {
	link   *link
	pipes  *shell.Pipes
	lines  *bufio.Scanner
	outbox chan []byte
	// exited closes once status is set.
	exited chan struct{}
	status error
	closed atomic.Bool
	// stray is the last line of output that was no message.
	stray atomic.Value
}

func (l *link) spawn(options Options, e entry) (sdk.Transport, error) {
	program := shell.Piped{Argv: e.argv, Dir: files.Path(options.Project, e.dir)}
	if info, err := os.Stat(program.Dir); err != nil || !info.IsDir() {
		return nil, say.Errorf("its folder %s does not exist", program.Dir)
	}
	for _, variable := range e.values {
		program.Env = append(program.Env, variable.Name+"="+variable.Value)
	}
	pipes, err := options.Shell.Pipe(l.ctx, program)
	if err != nil {
		return nil, say.Errorf("it cannot be started: %w", err)
	}
	p := &local{link: l, pipes: pipes, lines: bufio.NewScanner(paced{pipes.Stdout, l}), outbox: make(chan []byte, maxPending), exited: make(chan struct{})}
	p.lines.Buffer(nil, maxMessage)
	p.stray.Store("")
	l.stderr = func() string { return p.stray.Load().(string) + "\n" + pipes.Stderr() }
	l.work.Go(p.send)
	l.work.Go(func() {
		p.status = pipes.Wait()
		close(p.exited)
	})
	l.work.Go(func() {
		<-l.ctx.Done()
		pipes.Stop()
	})
	return p, nil
}

func (p *local) Connect(context.Context) (sdk.Connection, error) { return p, nil }

func (p *local) SessionID() string { return "" }

func (p *local) Read(context.Context) (jsonrpc.Message, error) {
	for p.lines.Scan() {
		if message, err := jsonrpc.DecodeMessage(p.lines.Bytes()); err == nil {
			return message, nil
		}
		if line := strings.TrimSpace(p.lines.Text()); line != "" {
			p.stray.Store(text.Clip(p.link.hide(line), maxProblem))
		}
	}
	switch {
	case p.closed.Load():
	case errors.Is(p.lines.Err(), bufio.ErrTooLong):
		p.link.end(errHuge)
	case p.exits():
		p.link.end(say.Errorf("it ended with %w", cmp.Or(p.status, say.Errorf("exit status %d", 0))))
	default:
		p.link.end(say.Errorf("it closed its output"))
	}
	return nil, io.EOF
}

// exits gives the process a moment to end by itself.
func (p *local) exits() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(farewell):
		return false
	}
}

func (p *local) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	select {
	case p.outbox <- append(data, '\n'):
		return nil
	default:
		p.link.end(errBacklog)
		return errBacklog
	}
}

func (p *local) send() {
	for {
		select {
		case data := <-p.outbox:
			_, _ = p.pipes.Stdin.Write(data) // Read learns why it has gone
		case <-p.link.ctx.Done():
			return
		}
	}
}

// Close ends the input, which asks a server to exit, and then the process.
func (p *local) Close() error {
	p.closed.Store(true)
	_ = p.pipes.Stdin.Close()
	go func() {
		p.exits()
		p.pipes.Stop()
	}()
	return nil
}
