// Package mcp offers the tools of MCP servers to the agents.
package mcp

import (
	"context"
	"sync"
	"time"

	"fanout/app/internal/config"
	"fanout/app/internal/tools/shell"
	"fanout/helpers/tool"
)

// Options is what a project's servers work with.
type Options struct {
	Project string
	Config  *config.Store
	Shell   *shell.Shell
	// Changed is called when a server's state changes.
	Changed func()
}

type timing struct {
	// step is how long steps wait for a server's first start.
	step        time.Duration
	start, call time.Duration
	// backOff doubles with each failure, until a server has stayed up for steady.
	backOff, steady time.Duration
	relist, watch   time.Duration
}

// Servers are the MCP servers of one project.
type Servers struct {
	options Options
	timing  timing
	ctx     context.Context
	cancel  context.CancelFunc
	work    sync.WaitGroup
	// reading keeps an older reading of the settings from replacing a newer one.
	reading sync.Mutex

	mu      sync.Mutex
	servers []*server
	project projectState
	// gone has, by name, what closes when a server's latest process has ended.
	gone map[string]chan struct{}
	// shown is set once the user has looked, and watching once files are being watched.
	shown, watching bool
}

// New starts nothing.
func New(options Options) *Servers {
	s := &Servers{options: options, gone: map[string]chan struct{}{}, timing: timing{
		step: 5 * time.Second, start: 2 * time.Minute, call: 10 * time.Minute,
		backOff: time.Second, steady: time.Minute, relist: time.Second, watch: time.Second,
	}}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

// Tools is called before each step of each thread.
func (s *Servers) Tools(ctx context.Context) (tools []tool.Tool) {
	s.refresh()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, one := range s.servers {
		s.start(one)
	}
	for _, one := range s.servers {
		for one.state == Starting && one.failures == 0 && time.Now().Before(one.awaited) && ctx.Err() == nil {
			moved, patience := one.moved, time.Until(one.awaited)
			s.mu.Unlock()
			select {
			case <-moved:
			case <-time.After(patience):
			case <-ctx.Done():
			}
			s.mu.Lock()
		}
	}
	each := share(s.servers)
	for _, one := range s.servers {
		for _, remote := range one.listed.tools[:min(len(one.listed.tools), each)] {
			tools = append(tools, s.offer(one.entry, remote))
		}
	}
	return tools
}

// Restart starts a server afresh, without waiting for its back-off.
func (s *Servers) Restart(name string) {
	s.refresh()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, one := range s.servers {
		if one.entry.name == name && one.barred == "" {
			one.halt()
			one.failures = 0
			s.start(one)
		}
	}
}

// Close ends every server.
func (s *Servers) Close() {
	s.mu.Lock()
	s.cancel()
	s.adopt(nil)
	s.mu.Unlock()
	s.work.Wait()
}
