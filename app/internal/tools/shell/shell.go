// Package shell holds the tools that run commands on a pseudo-terminal.
package shell

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sync/semaphore"

	"fanout/app/internal/flash"
	"fanout/app/internal/secret"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

var errClosed = say.Errorf("the project is closed, so no command can run")

// Options say where commands run, and with what environment.
type Options struct {
	// Project is the folder in which commands start.
	Project string
	// Environ is the app's own environment, which the login shell adds to.
	Environ []string
	// Setup returns the project's set-up command, if any. It may be nil.
	Setup func() string
	// Encoding returns what output that is not UTF-8 is taken to be in. It may be nil.
	Encoding func() text.Encoding
	// Hide names variables that commands never get, whoever sets them.
	Hide []string
	// Private lists folders that a sandboxed command cannot see, bar a project inside one.
	Private []string
	// Temp is a folder of the sandbox's own, for each project's temporary files.
	Temp string
	// Checkout is the user's own folder, if Project is a worktree made from it. The sandbox hides its secrets too.
	Checkout string

	// readable lists folders that the sandbox shows wherever they lie.
	readable []string
	// made gets the paths of the folders that the sandbox makes, so that a mount has something to protect.
	made *sync.Map
}

// Shell runs the commands of one project.
type Shell struct {
	options Options
	environ environ
	// sandbox tries it out when first called.
	sandbox func() (*sandbox, error)
	flashes *flash.Queue
	finder  secret.Finder

	// mu keeps a process from starting while Close ends the others.
	mu      sync.Mutex
	closing chan struct{}
	running sync.WaitGroup

	jobs    sync.Map
	lastJob atomic.Int64
}

// New returns a Shell. Nothing runs until the first command.
func New(options Options) *Shell {
	if options.Encoding == nil {
		options.Encoding = func() text.Encoding { return text.UTF8 }
	}
	options.Environ, options.made = without(options.Environ, options.Hide), new(sync.Map)
	return &Shell{
		options: options,
		environ: environ{turn: semaphore.NewWeighted(1), profileTimeout: profileTimeout},
		sandbox: sync.OnceValues(func() (*sandbox, error) { return newSandbox(options) }),
		flashes: flash.NewQueue(func() {}),
		closing: make(chan struct{}),
	}
}

// Tools returns shell, shell_output and shell_stop.
func (s *Shell) Tools() []tool.Tool {
	const shells = "shell bash powershell execute runcommands terminalcommand runinterminal execute/runinterminal runcommands/runinterminal"
	return []tool.Tool{
		tool.New("shell", "Run "+language+", afresh in the project folder, with no input.", tool.Command, s.prepare).Worded(tool.Running).
			Named(tool.Naming{Aliases: shells, Broad: true, Apart: true}),
		tool.New("shell_output", "Get a background command's new output and state.", tool.Command, s.prepareOutput).Worded(checkingOn).
			Named(tool.Naming{Aliases: shells + " bashoutput getterminaloutput execute/getterminaloutput", Apart: true}),
		tool.New("shell_stop", "Stop a background command.", tool.Command, s.prepareStop).Worded(stopping).
			Named(tool.Naming{Aliases: shells + " killshell killbash", Apart: true}),
	}
}

// Close ends every process, and returns when they are gone.
func (s *Shell) Close() {
	s.mu.Lock()
	if !closed(s.closing) {
		close(s.closing)
	}
	s.mu.Unlock()
	s.running.Wait()
	for path := range s.options.made.Range {
		_ = syscall.Rmdir(path.(string)) // fails unless it is still empty
	}
}

// start runs a program, which lasts with all that it starts until life ends at most.
func (s *Shell) start(life context.Context, prog program, out io.Writer) (*process, error) {
	return s.keep(life, func() (*process, error) { return spawn(prog, s.options.Environ, out) })
}

// keep starts a process, and stops it when life ends or at Close.
func (s *Shell) keep(life context.Context, begin func() (*process, error)) (*process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if closed(s.closing) {
		return nil, errClosed
	}
	if err := life.Err(); err != nil {
		return nil, err
	}
	p, err := begin()
	if err != nil {
		return nil, say.Errorf("the command could not start: %w", err)
	}
	s.running.Go(func() {
		select {
		case <-p.gone:
		case <-life.Done():
		case <-s.closing:
		}
		p.end(context.Canceled)
	})
	return p, nil
}
