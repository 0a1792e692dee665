package api

import (
	"context"

	"fanout/app/internal/config"
	"fanout/app/internal/hardware/parts"
	"fanout/app/internal/models"
	"fanout/helpers/say"
)

// The routes of the pages of Settings.
var (
	TestProvider  = route[ProviderRequest, TestResponse]("testProvider")
	CheckModel    = route[ModelRequest, Empty]("checkModel")
	FindLocal     = route[Empty, LocalResponse]("findLocal")
	Services      = route[Empty, ServicesResponse]("services")
	SetServiceKey = route[ServiceKeyRequest, Empty]("serviceKey")
	SetAppearance = route[config.Appearance, Empty]("appearance")
)

// ModelRequest names a model.
type ModelRequest struct {
	Model string `json:"model"`
}

// TestResponse counts the models that a provider offers.
type TestResponse struct {
	Models int `json:"models"`
}

// LocalResponse has every address that was asked.
type LocalResponse struct {
	Servers []models.LocalServer `json:"servers"`
}

// ServicesResponse says how far distributors and web search are set up. It holds no key.
type ServicesResponse struct {
	Keys         []ServiceKey        `json:"keys"`
	Distributors []parts.Distributor `json:"distributors"`
	// Searcher names the engine that web_search would use, or is empty.
	Searcher string `json:"searcher"`
}

// ServiceKey says where a variable's key is: "environment", "keyring", "file" or "".
type ServiceKey struct {
	Variable string `json:"variable"`
	Source   string `json:"source"`
}

// ServiceKeyRequest stores a key, or with none removes it.
type ServiceKeyRequest struct {
	Variable string `json:"variable"`
	Key      string `json:"key"`
}

func (s *Server) routePreferences() {
	store, registry := s.options.Config, s.options.Models
	handle(s, TestProvider, atOwner(s, TestProvider, func(ctx context.Context, _ *session, in ProviderRequest) (TestResponse, error) {
		defer s.appChanged()
		count, err := registry.Test(ctx, in.Provider)
		return TestResponse{count}, err
	}))
	inProject(s, CheckModel, func(open *session, in ModelRequest) (Empty, error) {
		return Empty{}, open.project.CheckModel(open.ctx, in.Model)
	})
	handle(s, FindLocal, func(ctx context.Context, _ Empty) (LocalResponse, error) {
		servers, err := registry.FindLocal(ctx)
		return LocalResponse{servers}, err
	})
	handle(s, Services, atOwner(s, Services, func(context.Context, *session, Empty) (ServicesResponse, error) {
		searcher, _ := registry.Searcher() // one that is not set up has no name
		out := ServicesResponse{Distributors: s.options.Workbench.Market.Distributors(), Searcher: searcher.Name}
		for _, variable := range config.ServiceVariables() {
			out.Keys = append(out.Keys, ServiceKey{variable, store.KeySource(variable)})
		}
		return out, nil
	}))
	changeApp(s, SetServiceKey, func(_ context.Context, _ *session, in ServiceKeyRequest) error {
		return registry.SetServiceKey(in.Variable, in.Key)
	})
	changeApp(s, SetAppearance, func(_ context.Context, _ *session, in config.Appearance) error {
		if in != in.Known() {
			return say.Refuse("the theme is \"light\" or \"dark\", and the language \"en\" or \"ja\"; leave either empty to follow the system")
		}
		return store.Update(func(saved *config.Settings) { saved.Appearance = in })
	})
}

func (s *Server) appearance() config.Appearance {
	saved, _ := s.options.Config.Settings() // damaged settings are reported in the AppState
	return saved.Appearance.Known()
}
