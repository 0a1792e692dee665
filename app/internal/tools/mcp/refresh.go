package mcp

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

// projectState is what the project brings.
type projectState struct {
	brought config.Brought
	trusted bool
	entries []entry
	problem say.Text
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
	if !reflect.DeepEqual(brought, project.brought) {
		project = readProject(brought)
	}
	project.trusted = choices.Trusts(brought)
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

func readProject(brought config.Brought) projectState {
	entries, err := projectEntries(brought)
	return projectState{brought: brought, entries: entries, problem: say.Of(err)}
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
		case e.source != fromSettings && !project.trusted:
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
		for {
			select {
			case <-s.ctx.Done():
				return
			case <-time.After(s.timing.watch):
				s.refresh()
			}
		}
	})
}
