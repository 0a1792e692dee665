// Package mcp offers the tools of MCP servers to the agents.
package mcp

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"fanout/app/internal/config"
	"fanout/app/internal/tools/shell"
	"fanout/helpers/say"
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

// projectState is what the project brings.
type projectState struct {
	Overview
	entries []entry
}

// refresh brings the servers in line with the settings and the project's files.
func (s *Servers) refresh() {
	s.reading.Lock()
	defer s.reading.Unlock()
	saved, _ := s.options.Config.Settings() // the window reports damaged settings
	choices := saved.Projects[s.options.Project]
	s.mu.Lock()
	project, shown := s.project, s.shown
	s.mu.Unlock()
	// The files of a project that is not trusted matter only to the screen.
	var brought config.Brought
	if shown || choices.Trusted != "" {
		brought = config.ReadBrought(s.options.Project)
	}
	if !reflect.DeepEqual(brought, project.Brought) {
		project = readProject(brought)
	}
	project.Trusted = choices.Trusts(brought)
	wanted := plan(saved.MCP, project)

	s.mu.Lock()
	changed := s.ctx.Err() == nil && s.adopt(wanted)
	changed = changed || !reflect.DeepEqual(project, s.project)
	s.project = project
	s.mu.Unlock()
	if changed {
		s.options.Changed()
	}
}

// plan says what becomes of each entry. The user's own come first, so a project
// cannot take over the name, and with it the permissions, of one of them.
func plan(saved []config.MCPServer, project projectState) (servers []*server) {
	var entries []entry
	for _, own := range saved {
		entries = append(entries, entryOf(own))
	}
	taken := map[string]entry{}
	for _, e := range append(entries, project.entries...) {
		one, key := &server{entry: e, state: NotStarted, moved: make(chan struct{}), problem: e.problem}, strings.ToLower(slug(e.name))
		switch other, repeated := taken[key]; {
		case e.off:
			one.barred = Off
		case !e.problem.IsZero():
			one.barred = Failed
		case repeated:
			one.barred, one.problem = Off, say.F("the server %q from %s has its name; rename one of them", other.name, other.origin())
		case e.source != fromSettings && !project.Trusted:
			one.barred = Untrusted
		default:
			taken[key] = e
		}
		servers = append(servers, one)
	}
	return servers
}

// adopt keeps the servers that are wanted as they are, and stops the others.
func (s *Servers) adopt(wanted []*server) (changed bool) {
	for i, next := range wanted {
		if one := s.find(next.entry); one != nil && one.barred == next.barred {
			wanted[i] = one
		}
	}
	for _, one := range s.servers {
		if !slices.Contains(wanted, one) {
			one.halt()
			one.barred = Off
		}
	}
	changed, s.servers = !slices.Equal(s.servers, wanted), wanted
	return changed
}

func (s *Servers) find(e entry) *server {
	for _, one := range s.servers {
		if one.entry.name == e.name && reflect.DeepEqual(one.entry, e) {
			return one
		}
	}
	return nil
}

// watch notices edits between steps. It polls, which also sees a link's target
// and another Fanout's changes to the settings.
func (s *Servers) watch() {
	if s.watching || s.ctx.Err() != nil {
		return
	}
	s.watching = true
	s.work.Go(func() {
		for await(s.ctx, time.After(s.timing.watch)) {
			s.refresh()
		}
	})
}

// Overview is the servers, and what the project brings, as of one moment. It holds no secret from Settings.
type Overview struct {
	Servers []Status       `json:"servers"`
	Brought config.Brought `json:"brought"`
	Trusted bool           `json:"trusted"`
	// Problem is about .mcp.json as a whole.
	Problem say.Text `json:"problem,omitzero"`
}

// Status describes one server.
type Status struct {
	Name string `json:"name"`
	// Source is settings or .mcp.json.
	Source string `json:"source"`
	State  State  `json:"state"`
	// Runs is the command or URL, then its folder, variables or headers.
	Runs []say.Text `json:"runs"`
	// Offered names its tools as models know them, and Note says which are left out.
	Offered []string `json:"offered"`
	Note    say.Text `json:"note,omitzero"`
	Problem say.Text `json:"problem,omitzero"`
	Stderr  string   `json:"stderr,omitempty"`
}

// Overview describes the servers, and calls Changed from now on when the project's
// files change. With start, it first starts those that have never been started.
func (s *Servers) Overview(start bool) Overview {
	s.mu.Lock()
	s.shown = true
	s.watch()
	s.mu.Unlock()
	s.refresh()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, one := range s.servers {
		if start && one.state == NotStarted {
			s.start(one)
		}
	}
	return overview(s.servers, s.project)
}

// Preview describes what trusting a project would allow.
func Preview(brought config.Brought) Overview {
	project := readProject(brought)
	return overview(plan(nil, project), project)
}

func overview(servers []*server, project projectState) Overview {
	out, each := project.Overview, share(servers)
	out.Servers = []Status{}
	for _, one := range servers {
		status := Status{
			Name: one.entry.name, Source: one.entry.source, State: cmp.Or(one.barred, one.state), Runs: one.entry.runs(),
			Offered: []string{}, Note: one.listed.note, Problem: one.problem, Stderr: one.stderr,
		}
		for _, remote := range one.listed.tools[:min(len(one.listed.tools), each)] {
			status.Offered = append(status.Offered, remote.Name)
		}
		if len(one.listed.tools) > each {
			status.Note = say.Sentences(status.Note, say.F("Only %d are offered, as all servers share %d.", each, maxTools))
		}
		out.Servers = append(out.Servers, status)
	}
	return out
}
