package api

import (
	"cmp"
	"context"
	"path/filepath"

	"fanout/app/internal/demo"
	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

func (s *Server) routeSync() {
	handle(s, Wait, atOwner(s, Wait, func(ctx context.Context, _ *session, in Tick) (Tick, error) {
		return Tick{s.feed.wait(ctx, in.Tick)}, nil
	}))
	sync := atOwner(s, Sync, s.sync)
	handle(s, Sync, func(ctx context.Context, in SyncRequest) (SyncResponse, error) {
		out, err := sync(ctx, in)
		if out.App != nil {
			out.App.Native = s.options.Desktop != nil
		}
		return out, err
	})
}

func (s *Server) sync(_ context.Context, open *session, in SyncRequest) (SyncResponse, error) {
	if in.Epoch != open.epoch {
		in.App, in.Threads, in.Rows = min(in.App, 0), 0, 0
	}
	out := SyncResponse{Epoch: open.epoch, Threads: []helpers.Thread{}}
	// Cursors are read before what they stand for, so a change in between is sent again.
	out.Tick, _ = s.feed.now()
	s.mu.Lock()
	out.AppCursor = s.appRevision
	s.mu.Unlock()
	if in.App >= 0 && in.App != out.AppCursor {
		out.App = s.appState(open)
	}
	if open.project == nil {
		return out, nil
	}
	out.TreeCursor, _ = open.project.TreeCursor()
	if in.Family {
		out.Threads, out.ThreadsCursor = open.project.Family(in.Thread, in.Threads)
	} else {
		out.Threads, out.ThreadsCursor = open.project.Threads(in.Threads)
	}
	if in.Thread != "" {
		if timeline, err := open.project.Timeline(in.Thread, in.Rows); err == nil {
			out.Timeline = &timeline
		} else if ProblemOf(err).Code != CodeInvalid {
			return out, err
		}
	}
	return out, nil
}

func (s *Server) appState(open *session) *AppState {
	registry := s.options.Models
	saved, err := s.options.Config.Settings()
	state := &AppState{
		Recent: existing(saved.Recent), Providers: []Provider{},
		Models: registry.Known(), Plan: append([]string{}, registry.Plan()...),
		Defaults: s.newThreadSettings(open), Limits: s.limits(), TabMode: s.tabMode(),
		Appearance: saved.Appearance.Known(),
	}
	state.Budget = s.budget()
	if err != nil {
		state.Problem = err.Error()
	}
	for _, provider := range registry.Providers() {
		state.Providers = append(state.Providers, Provider(provider))
	}
	if open.demo {
		_, info, _ := open.models.Open(demo.Model)
		state.Models, state.Plan = []llm.Info{info}, open.models.Plan()
	}
	if open.project != nil {
		s.keepFresh(open)
		state.Project = &ProjectInfo{Dir: open.dir, Name: filepath.Base(open.dir), Demo: open.demo, Setup: saved.Projects[open.dir].Setup}
		if open.empty() {
			state.Project.Orphans = Orphans(s.options.Config.Dirs())
		}
	}
	state.Catalog = helpers.LoadCatalog(open.dir)
	state.TypeModels = helpers.TypeModels(state.Catalog, state.Defaults.Model, state.Plan)
	return state
}

// startingSettings are those of a thread that is being created.
func (s *Server) startingSettings(open *session, changes Changes) helpers.Settings {
	if changes.Model == nil && !open.demo {
		s.options.Models.PrepareDefault(open.ctx)
	}
	settings := s.newThreadSettings(open)
	changes.apply(&settings)
	return settings
}

// newThreadSettings never takes the mode from disk: a lenient one chosen for
// one project must not carry over to the next.
func (s *Server) newThreadSettings(open *session) helpers.Settings {
	s.mu.Lock()
	settings := s.defaults
	s.mu.Unlock()
	// The app's budget is looked up at each step, so that Settings can change it.
	settings.Mode, settings.Budget = cmp.Or(settings.Mode, tool.ModeDefault), 0
	if open.demo {
		settings.Model = demo.Model
		return settings
	}
	if settings.Model == "" {
		settings.Model = s.options.Models.Default()
	}
	saved, _ := s.options.Config.Settings()
	settings.Effort = cmp.Or(settings.Effort, llm.Effort(saved.Effort))
	return settings
}
