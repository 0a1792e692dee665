package api

import (
	"cmp"
	"context"

	"fanout/app/internal/config"
	"fanout/helpers"
	"fanout/helpers/say"
)

// SetBudget sets the budget of every message and run that is not given one of its own.
var SetBudget = route[BudgetRequest, Empty]("budget")

// BudgetRequest is in US dollars.
type BudgetRequest struct {
	Budget float64 `json:"budget"`
}

func (s *Server) routeBudget() {
	changeApp(s, SetBudget, func(_ context.Context, _ *session, in BudgetRequest) error {
		if in.Budget <= 0 {
			return say.Refuse("the budget must be more than 0")
		}
		// It replaces the one that the app was started with.
		s.mu.Lock()
		s.defaults.Budget = 0
		s.mu.Unlock()
		return s.options.Config.Update(func(saved *config.Settings) { saved.Budget = in.Budget })
	})
}

func (s *Server) budget() float64 {
	saved, _ := s.options.Config.Settings()
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.defaults.Budget, max(saved.Budget, 0), helpers.DefaultBudget)
}
