package shell

import (
	"context"
	"math"
	"sync/atomic"
	"time"
)

// program is what to run. A sandbox is a longer Argv.
type program struct {
	Argv []string
	Env  []string
	Dir  string
	// Watch is put right when the program ends, and again after its stragglers.
	Watch []watched
	// Piped is set if it has pipes for standard input and output, in place of a terminal.
	Piped bool
	// Console is set if the terminal is its keyboard too.
	Console bool

	// hides is set if the sandbox keeps some of the project's files from it.
	sandboxed, hides bool
	// started, if set, is given the process.
	started func(*process)
}

// watched is a path that must stay a symbolic link to Link, or stay absent if
// Link is empty. A mount can protect neither.
type watched struct {
	Path, Link string
	// Repository lets a git folder appear there, bar its hooks and settings that run programs.
	Repository bool
	// Hold names a file in which to note a change, which is then left in place.
	Hold string
}

// process is a running program, together with everything that it starts.
type process struct {
	// exited closes when the program itself has ended and its output is in.
	exited chan struct{}
	// code is its exit status, once it has exited.
	code int
	// gone closes after exited, when nothing that it started is left.
	gone chan struct{}
	// stopped is set if it did not get to end by itself.
	stopped atomic.Bool
	// kill begins to end them all.
	kill func()
	// prompting, if set, reports whether the terminal has been set to read
	// single keys, and silent, since it was last asked.
	prompting func() bool
}

// outcome is why a wait ended.
type outcome int

const (
	exited outcome = iota
	stopped
	timedOut
	wantedKeys
)

// promptCheck is how often a wait looks for a pager or an editor. Those open
// the terminal by its name, which cannot be prevented.
const promptCheck = 2 * time.Second

// endless is the time-out of a program that nothing but a stop may cut short.
const endless time.Duration = math.MaxInt64

func newProcess(kill func()) *process {
	return &process{exited: make(chan struct{}), gone: make(chan struct{}), kill: kill}
}

func (p *process) stop() {
	if !closed(p.gone) && !p.stopped.Swap(true) {
		p.kill()
	}
}

// end returns when it and all that it started are gone.
func (p *process) end() {
	p.stop()
	<-p.gone
}

// wait returns when the program has exited, and leaves its stragglers running.
// If it has to be stopped, wait returns when they too are gone.
func (p *process) wait(ctx context.Context, timeout time.Duration) outcome {
	why := p.watch(ctx, timeout)
	if why != exited {
		p.end()
	}
	return why
}

func (p *process) watch(ctx context.Context, timeout time.Duration) outcome {
	deadline := time.After(timeout)
	for {
		select {
		case <-p.exited:
			if p.stopped.Load() {
				return stopped
			}
			return exited
		case <-ctx.Done():
			return stopped
		case <-deadline:
			return timedOut
		case <-time.After(promptCheck):
			if timeout != endless && p.prompting != nil && p.prompting() {
				return wantedKeys
			}
		}
	}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
