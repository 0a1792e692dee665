package shell

import (
	"context"
	"time"
)

// settleTime lets a supervisor with nothing left to watch end, so that it is not taken for a straggler.
const settleTime = 250 * time.Millisecond

type lingerKey struct{}

// WithLinger returns a context for an Action's Run. If the command leaves
// processes running, Run calls linger with a channel that closes when they are gone.
func WithLinger(ctx context.Context, linger func(gone <-chan struct{})) context.Context {
	return context.WithValue(ctx, lingerKey{}, linger)
}

func (p *process) announce(ctx context.Context, patience time.Duration) {
	if linger, ok := ctx.Value(lingerKey{}).(func(<-chan struct{})); ok {
		select {
		case <-p.gone:
		case <-time.After(patience):
			linger(p.gone)
		}
	}
}
