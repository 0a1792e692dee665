package models

import (
	"testing"

	"fanout/app/internal/config"
	"fanout/app/internal/provider/mock"
)

func TestNewThreadsStartWithinThePlan(t *testing.T) {
	const opus, sonnet, haiku = "anthropic/claude-opus-9", "anthropic/claude-sonnet-9", "anthropic/claude-haiku-9"
	r, server := start(t)
	server.SetModels("claude-opus-9", "claude-sonnet-9", "claude-haiku-9")
	connect(t, r, "anthropic", mock.Key, "")
	for want, plan := range map[string][]string{opus: {haiku, opus}, sonnet: {haiku, sonnet}, haiku: {haiku}} {
		update(t, r, func(s *config.Settings) { s.Model, s.Plan = opus, plan })
		same(t, "default", r.Default(), want)
	}
}

func TestThePlanLeavesOutAProviderWhileItIsDisconnected(t *testing.T) {
	r, _ := start(t)
	lab := lister(t, `[{"id":"a"}]`, nil)
	connect(t, r, "lab", "", lab)
	connect(t, r, "desk", "", lister(t, `[{"id":"b"},{"id":"c"}]`, nil))
	update(t, r, func(s *config.Settings) { s.Plan = []string{"lab/a", "desk/c"} })
	same(t, "error", r.Disconnect("lab"), nil)
	same(t, "plan", r.Plan(), []string{"desk/c"})
	same(t, "default", r.Default(), "desk/c")
	connect(t, r, "lab", "", lab)
	same(t, "plan", r.Plan(), []string{"lab/a", "desk/c"})
}
