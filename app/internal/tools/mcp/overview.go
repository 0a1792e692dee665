package mcp

import (
	"cmp"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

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
	out, each := Overview{Servers: []Status{}, Brought: project.brought, Trusted: project.trusted, Problem: project.problem}, share(servers)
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
