package shell

import (
	"context"
	"sync/atomic"
	"time"
)

// program is what to run. A sandbox is a longer Argv.
type program struct {
	Argv []string
	Env  []string
	Dir  string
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
}

func newProcess(kill func()) *process {
	return &process{exited: make(chan struct{}), gone: make(chan struct{}), kill: kill}
}

func (p *process) stop() {
	if !closed(p.gone) && !p.stopped.Swap(true) {
		p.kill()
	}
}

// wait returns when the program has exited, and leaves its stragglers running.
// If it has to be stopped, wait returns when they too are gone.
func (p *process) wait(ctx context.Context, timeout time.Duration) (timedOut bool) {
	select {
	case <-p.exited:
	case <-ctx.Done():
		p.stop()
	case <-time.After(timeout):
		timedOut = true
		p.stop()
	}
	if p.stopped.Load() {
		<-p.gone
	}
	return timedOut
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
