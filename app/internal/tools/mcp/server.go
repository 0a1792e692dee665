package mcp

import (
	"cmp"
	"context"
	"reflect"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

const (
	maxProblem = 600
	maxStderr  = 2000
)

var errStopped = say.Errorf("it was stopped")

// State is how a server is doing.
type State string

// The states.
const (
	NotStarted State = "not-started"
	Starting   State = "starting"
	Ready      State = "ready"
	Failed     State = "failed"
	Untrusted  State = "untrusted"
	Off        State = "off"
)

// server is an entry and what has become of it. The lock of Servers guards it.
type server struct {
	entry entry
	// barred is the state of one that must not start.
	barred State
	state  State
	// moved is closed, and replaced, when the state changes.
	moved   chan struct{}
	problem say.Text
	stderr  string
	// listed outlasts a failure, so that a call can start the server again and the prompt stays cached.
	listed listing
	link   *link
	stop   context.CancelFunc
	// awaited is until when steps wait for its first start.
	awaited  time.Time
	failures int
	retryAt  time.Time
}

func (one *server) move(state State) {
	close(one.moved)
	one.state, one.moved = state, make(chan struct{})
}

func (one *server) halt() {
	if one.stop != nil {
		one.stop()
	}
	one.move(NotStarted)
}

// start starts a server that has not been started, or has failed and waited its time.
func (s *Servers) start(one *server) {
	if one.barred != "" || one.state != NotStarted && (one.state != Failed || time.Now().Before(one.retryAt)) {
		return
	}
	if one.state == NotStarted {
		one.awaited = time.Now().Add(s.timing.step)
	}
	ctx, stop := context.WithCancel(s.ctx)
	// The former process may hold a port that the next one needs.
	key, gone := strings.ToLower(slug(one.entry.name)), make(chan struct{})
	former := s.gone[key]
	one.stop, s.gone[key] = stop, gone
	one.move(Starting)
	s.watch()
	s.work.Go(func() {
		defer close(gone)
		defer stop()
		if s.options.Changed(); former != nil {
			<-former
		}
		s.run(ctx, one)
	})
}

// run is one life of a server.
func (s *Servers) run(ctx context.Context, one *server) {
	var readyAt time.Time
	serve := func(version string) (*link, error) {
		l := newLink()
		err := s.serve(ctx, l, one.entry, version, func(listed listing) {
			if readyAt.IsZero() {
				readyAt = time.Now()
			}
			s.update(ctx, func() bool {
				changed := one.state != Ready || !reflect.DeepEqual(one.listed, listed)
				one.link, one.listed, one.problem, one.stderr = l, listed, say.Text{}, ""
				one.move(Ready)
				return changed
			})
		})
		// The reason for the link's end is better than what the SDK made of it.
		err = cmp.Or(context.Cause(l.ctx), err)
		l.close(err)
		return l, err
	}
	l, err := serve(handshakeVersion)
	if readyAt.IsZero() && refusedHandshake(err) {
		l, err = serve("")
	}
	stderr := strings.TrimSpace(l.hide(l.stderr()))
	s.update(ctx, func() bool {
		if !readyAt.IsZero() && time.Since(readyAt) > s.timing.steady {
			one.failures = 0
		}
		// The first failure costs no wait.
		one.retryAt = time.Now().Add(s.timing.backOff * time.Duration(1<<min(one.failures, 7)/2))
		one.failures++
		one.link, one.problem = nil, say.Of(err).Map(func(words string) string { return text.Clip(l.hide(words), maxProblem) })
		one.stderr = text.Tail(stderr, maxStderr)
		one.move(Failed)
		return true
	})
}

// update changes a server, unless it has been stopped.
func (s *Servers) update(ctx context.Context, change func() (changed bool)) {
	s.mu.Lock()
	changed := ctx.Err() == nil && change()
	s.mu.Unlock()
	if changed {
		s.options.Changed()
	}
}

// serve connects, and reports the server's tools whenever they change, until it fails or ctx ends.
func (s *Servers) serve(ctx context.Context, l *link, e entry, version string, report func(listing)) error {
	if ctx.Err() != nil {
		return errStopped
	}
	busy := func(late error, do func() error) error {
		defer context.AfterFunc(ctx, func() { l.end(errStopped) })()
		defer time.AfterFunc(s.timing.start, func() { l.end(late) }).Stop()
		return do()
	}
	err := busy(say.Errorf("it did not start within %v", s.timing.start), func() error {
		transport, err := s.transport(l, e)
		if err != nil {
			return err
		}
		return l.connect(transport, version)
	})
	// An idle link outlives ctx, so that it can say farewell.
	idle, cancel := context.WithCancel(l.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	for err == nil {
		var listed listing
		if err = busy(say.Errorf("it did not list its tools within %v", s.timing.start), func() (err error) { listed, err = l.list(e.name); return err }); err != nil {
			break
		}
		report(listed)
		// The pause bounds what a server costs that never stops announcing changes.
		if !await(idle, time.After(s.timing.relist)) || !await(idle, l.stale) {
			return errStopped
		}
	}
	return err
}

// await reports whether an event came before ctx ended.
func await[T any](ctx context.Context, event <-chan T) bool {
	select {
	case <-event:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Servers) transport(l *link, e entry) (sdk.Transport, error) {
	stored, err := s.options.Config.MCPValues(e.key)
	if err != nil {
		return nil, err
	}
	fill := filler{project: s.options.Project, getenv: func(name string) string {
		if value := s.options.Config.Getenv(name); value != "" {
			return value
		}
		// An app started from the desktop lacks what the user's profile sets.
		value, _ := s.options.Shell.Exec(l.ctx, s.options.Project, "printenv", "--", name)
		return strings.TrimSuffix(value, "\n")
	}}
	e = fill.entry(e, stored)
	switch l.secrets = fill.secrets; {
	case fill.err != nil:
		return nil, fill.err
	case len(e.argv) > 0:
		return l.spawn(s.options, e)
	}
	return l.dial(e)
}
