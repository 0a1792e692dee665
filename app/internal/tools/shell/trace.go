package shell

import (
	"cmp"
	"context"
	"time"
)

// settleTime lets a supervisor with nothing left to watch end, so that it is not taken for a straggler.
const settleTime = 250 * time.Millisecond

// Trace is what an Action's Run has done in a shell.
type Trace struct {
	// Script is the command that it ran in the project folder.
	Script string
	// Gone is set if that left processes running, and closes when they are gone.
	Gone <-chan struct{}
}

type traceKey struct{}

// WithTrace returns a context for an Action's Run, which fills in the trace.
func WithTrace(ctx context.Context, trace *Trace) context.Context {
	return context.WithValue(ctx, traceKey{}, trace)
}

// TraceIn returns the trace to fill in, which nobody may be reading.
func TraceIn(ctx context.Context) *Trace {
	trace, _ := ctx.Value(traceKey{}).(*Trace)
	return cmp.Or(trace, &Trace{})
}

func (p *process) announce(ctx context.Context, patience time.Duration) {
	select {
	case <-p.gone:
	case <-time.After(patience):
		TraceIn(ctx).Gone = p.gone
	}
}
