package project

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

const (
	// batchEvery is the least time between two ticks, so that a burst of tokens is one update.
	batchEvery = 20 * time.Millisecond
	// HoldFor keeps a wait shorter than the time-outs of browsers and proxies.
	HoldFor = 25 * time.Second
	// After restAfter with no change, memory goes back to the system. Go itself would keep it for minutes.
	restAfter = 5 * time.Second
)

// Feed is a counter that advances when anything changes. It carries no data:
// clients fetch what changed by their own cursors, so a tick that is lost,
// repeated or late cannot leave a wrong screen.
type Feed struct {
	mu       sync.Mutex
	tick     int64
	tickedAt time.Time
	due      bool
	// ticked is closed at the next tick.
	ticked chan struct{}
	rest   *time.Timer
}

// newFeed starts from the time, so that a tick of another process is never current.
func newFeed() *Feed {
	return &Feed{tick: time.Now().UnixMicro(), ticked: make(chan struct{}), rest: time.AfterFunc(restAfter, func() {
		// The first collection only moves what pools hold to where the second frees it.
		runtime.GC()
		debug.FreeOSMemory()
	})}
}

func (f *Feed) advance() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.due {
		return
	}
	f.due = true
	f.rest.Reset(restAfter)
	time.AfterFunc(batchEvery-time.Since(f.tickedAt), func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		close(f.ticked)
		f.tick, f.tickedAt, f.due, f.ticked = f.tick+1, time.Now(), false, make(chan struct{})
	})
}

// Now returns the current tick, and a channel that closes at the next.
func (f *Feed) Now() (tick int64, ticked <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.tick, f.ticked
}

// Wait returns the current tick once it differs from seen, or after HoldFor.
func (f *Feed) Wait(ctx context.Context, seen int64) int64 {
	tick, ticked := f.Now()
	if tick == seen {
		select {
		case <-ticked:
		case <-ctx.Done():
		case <-time.After(HoldFor):
		}
		tick, _ = f.Now()
	}
	return tick
}
