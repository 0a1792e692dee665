package api

import (
	"context"
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/helpers"
	"fanout/helpers/say"
)

// changeApp serves a route that changes the AppState.
func changeApp[In any](s *Server, route Route[In, Empty], do func(context.Context, *session, In) error) {
	handle(s, route, atOwner(s, route, func(ctx context.Context, open *session, in In) (Empty, error) {
		defer s.appChanged()
		return Empty{}, do(ctx, open, in)
	}))
}

func (s *Server) routeSettings() {
	store := s.options.Config
	changeApp(s, Connect, func(ctx context.Context, _ *session, in ConnectRequest) error {
		if in.Provider == "" {
			in.Provider = s.options.Models.NameFor(in.BaseURL)
		}
		if in.Keep {
			if loss := s.options.Models.Replaces(in.Provider, in.Key, in.BaseURL); loss != "" {
				return &Problem{Message: say.Plain(loss), Code: CodeReplaces}
			}
		}
		chosen := s.options.Models.Default()
		model, err := s.options.Models.Connect(ctx, in.Provider, in.Key, in.BaseURL)
		if err != nil || chosen != "" {
			return err
		}
		return store.Update(func(saved *config.Settings) { saved.Model = model })
	})
	changeApp(s, Disconnect, func(_ context.Context, _ *session, in ProviderRequest) error {
		s.mu.Lock()
		if strings.HasPrefix(s.defaults.Model, in.Provider+"/") {
			s.defaults.Model = ""
		}
		s.mu.Unlock()
		return s.options.Models.Disconnect(in.Provider)
	})
	changeApp(s, Plan, func(_ context.Context, open *session, in PlanRequest) error {
		if open.demo {
			return say.Refuse("the demo has only its scripted model; open a project of your own to choose a plan")
		}
		if err := s.options.Models.SetPlan(in.Models); err != nil {
			return err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(in.Models) > 0 && !slices.Contains(in.Models, s.defaults.Model) {
			s.defaults.Model = ""
		}
		return nil
	})
	changeApp(s, Setup, func(_ context.Context, open *session, in SetupRequest) error {
		if open.project == nil {
			return errNoProject
		}
		return store.Update(func(saved *config.Settings) {
			project := saved.Projects[open.dir]
			project.Setup = strings.TrimSpace(in.Command)
			saved.Projects[open.dir] = project
		})
	})
}

// changeDefaults sets what new threads start with. The model and effort are kept for next time.
func (s *Server) changeDefaults(open *session, changes Changes) error {
	if changes.Spec = nil; open.demo {
		changes.Model = nil
	}
	checked := s.newThreadSettings(open)
	changes.apply(&checked)
	if err := helpers.CheckSettings(checked); err != nil {
		return err
	}
	defer s.appChanged()
	s.mu.Lock()
	changes.apply(&s.defaults)
	s.mu.Unlock()
	if changes.Model == nil && changes.Effort == nil {
		return nil
	}
	return s.options.Config.Update(func(saved *config.Settings) {
		set(&saved.Model, changes.Model)
		set(&saved.Effort, (*string)(changes.Effort))
	})
}
