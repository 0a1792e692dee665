package models

import (
	"math"
	"slices"
	"strings"
	"testing"

	"fanout/app/internal/config"
	"fanout/app/internal/provider/mock"
	"fanout/helpers/llm"
)

func TestTheDefaultIsTheNewestEverydayModelThatTheVendorLists(t *testing.T) {
	for _, c := range []struct {
		vendor, want string
		listed       []string
	}{
		{"anthropic", "claude-sonnet-7", []string{"claude-opus-8", "claude-sonnet-9", "claude-sonnet-8", "claude-sonnet-7", "claude-sonnet-5-5"}},
		{"anthropic", "claude-haiku-5-5", []string{"claude-sonnet-4-5-20250929", "claude-haiku-5-5"}},
		{"openai", "gpt-7-sol", []string{"gpt-6.2-sol", "gpt-7-astra", "gpt-7-sol", "gpt-8-sol", "gpt-5"}},
	} {
		r, server := start(t, strings.ToUpper(c.vendor)+"_API_KEY", mock.Key)
		server.SetModels(c.listed...)
		server.Describe("claude-sonnet-9", map[string]any{"lifecycle": "retired"})
		server.Describe("claude-sonnet-8", map[string]any{"lifecycle": "deprecated"})
		server.Describe("gpt-8-sol", map[string]any{"shutdown_date": "2026-01-01"})
		update(t, r, func(s *config.Settings) {
			s.Model = map[string]string{"anthropic": "anthropic/claude-opus-4-6", "openai": "openai/gpt-8-sol"}[c.vendor]
		})
		r.PrepareDefault(t.Context())
		same(t, "default", r.Default(), c.vendor+"/"+c.want)
		for _, gone := range []string{"claude-sonnet-9", "gpt-8-sol"} {
			same(t, gone+" is offered", slices.Contains(r.Plan(), c.vendor+"/"+gone), false)
		}
	}
}

func TestWithoutAListNoRetiredModelIsOfferedOrKept(t *testing.T) {
	r, _ := start(t, "ANTHROPIC_API_KEY", "refused")
	update(t, r, func(s *config.Settings) { s.Model = "anthropic/claude-sonnet-4-5" })
	r.PrepareDefault(t.Context())
	same(t, "default", r.Default(), "anthropic/claude-sonnet-5-5")
	same(t, "offered", slices.Contains(r.Plan(), "anthropic/claude-opus-4-1-20250805"), false)
}

func TestANewerModelTakesTheProvidersFiguresAndElseItsFamilys(t *testing.T) {
	r, server := start(t, bothKeys...)
	server.SetModels("claude-opus-7", "claude-haiku-7", "claude-saga-7", "gpt-7-luna", "gpt-5.2-pro", "gpt-6.2-sol")
	server.Describe("claude-opus-7", map[string]any{"max_input_tokens": 2_000_000, "max_tokens": 9000})
	for _, c := range []struct {
		id              string
		window          int
		guessed, priced bool
		// The mock's reply has 60 new tokens, 40 from the cache and 10 of output.
		microdollars float64
	}{
		{"anthropic/claude-opus-7", 2_000_000, false, false, 60*4 + 40*0.2 + 10*20},
		{"anthropic/claude-haiku-7", 1_000_000, true, false, 60*0.1 + 40*0.01 + 10*0.5},
		{"anthropic/claude-saga-7", 1_000_000, true, false, 60*4 + 40*0.2 + 10*20},
		{"openai/gpt-7-luna", 1_050_000, true, false, 60*0.1 + 40*0.01 + 10*0.5},
		{"openai/gpt-5.2-pro", 1_050_000, true, false, 100*30 + 10*180},
		{"openai/gpt-6.2-sol", 1_050_000, false, true, 60*2 + 40*0.1 + 10*10},
	} {
		r.Learn(t.Context(), c.id)
		reply, info := ask(t, r, c.id, "")
		if usage := reply.Usage; info.Window != c.window || info.Estimated != c.guessed || usage.Estimated == c.priced || math.Abs(*usage.CostUSD*1e6-c.microdollars) > 1e-6 {
			t.Errorf("%s: %+v, at %v millionths, estimated %v", c.id, info, *usage.CostUSD*1e6, usage.Estimated)
		}
	}
	if body := string(server.Requests()[0].Body); !strings.Contains(body, `"max_tokens":9000`) {
		t.Errorf("the stated limit was not kept to: %s", body)
	}

	update(t, r, func(s *config.Settings) {
		s.Models["openai/gpt-7-luna"] = config.Override{Window: 9000, Input: new(1.0), Output: new(1.0)}
	})
	reply, info := ask(t, r, "openai/gpt-7-luna", "")
	same(t, "estimated, with the user's figures", info.Estimated || reply.Usage.Estimated, false)
}

func TestALongRequestCostsItsSurcharge(t *testing.T) {
	prices := find(anthropicSeed.Specs, "claude-haiku-5-5").Prices
	same(t, "short", *prices.Cost(llm.Usage{InputTokens: 100_000}), 0.01)
	same(t, "long", *prices.Cost(llm.Usage{InputTokens: 200_000}), 0.1)
}

func TestALocalServerIsAskedForTheContextThatItReallyGives(t *testing.T) {
	for _, kind := range []string{mock.Ollama, mock.LlamaCpp, mock.LMStudio, mock.VLLM} {
		r, server := start(t, "FANOUT_LOCAL_BASE_URL", "MOCK/v1")
		window := func() int {
			r.Learn(t.Context(), "local/mock-model")
			_, info, _ := r.Open("local/mock-model")
			return info.Window
		}
		server.Play(kind, 4096)
		same(t, kind, window(), 4096)
		server.Play(kind, 32768)
		same(t, kind+", enlarged", window(), 32768)
		for chosen, want := range map[int]int{16000: 16000, 64000: 32768} {
			update(t, r, func(s *config.Settings) { s.Models["local/mock-model"] = config.Override{Window: chosen} })
			same(t, kind+", with the user's figure", window(), want)
		}
	}
}
