package models

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fanout/app/internal/config"
	"fanout/app/internal/provider/mock"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// start returns a registry with its own home, whose vendors are a mock.
func start(t *testing.T, pairs ...string) (*Registry, *mock.Server) {
	server := mock.Start(t, func(context.Context, mock.Request) mock.Reply { return mock.Reply{Text: "ok"} })
	env := map[string]string{
		"FANOUT_HOME": t.TempDir(), "FANOUT_KEYRING": "off", "ANTHROPIC_BASE_URL": server.URL, "OPENAI_BASE_URL": server.URL + "/v1",
	}
	for i := 0; i < len(pairs); i += 2 {
		env[pairs[i]] = strings.ReplaceAll(pairs[i+1], "MOCK", server.URL)
	}
	getenv := func(name string) string { return env[name] }
	return New(config.Open(config.FindDirs(getenv), getenv)), server
}

var bothKeys = []string{"ANTHROPIC_API_KEY", mock.Key, "OPENAI_API_KEY", mock.Key}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func update(t *testing.T, r *Registry, change func(*config.Settings)) {
	t.Helper()
	if err := r.cfg.Update(change); err != nil {
		t.Fatal(err)
	}
}

func ask(t *testing.T, r *Registry, id string, effort llm.Effort) (llm.Reply, llm.Info) {
	t.Helper()
	model, info, err := r.Open(id)
	if err != nil {
		t.Fatal(err)
	}
	req := llm.Request{Effort: effort, Messages: []llm.Message{{Role: llm.User, Parts: []llm.Part{llm.Text("hi")}}}}
	reply, err := model.Stream(t.Context(), req, func(llm.Delta) {})
	if err != nil {
		t.Fatal(err)
	}
	return reply, info
}

func wantFailure(t *testing.T, err error, fault llm.Fault, words string) {
	t.Helper()
	if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Fault != fault || !strings.Contains(failure.Message.String(), words) {
		t.Errorf("got %#v, want %s with %q", err, fault, words)
	}
}

func TestWithNothingSetUpOpenNamesTheFix(t *testing.T) {
	r, _ := start(t)
	same(t, "default", r.Default(), "")
	same(t, "plan", r.Plan(), nil)
	same(t, "known", r.Known(), []llm.Info{})
	for id, want := range map[string]string{
		"":                  "No model is chosen",
		"claude-sonnet-4-6": "anthropic/claude-sonnet-4-6",
		"openai/":           "openai/MODEL",
		"acme/x":            "anthropic, openai, local",
		"local/x":           "FANOUT_LOCAL_BASE_URL",
	} {
		_, _, err := r.Open(id)
		wantFailure(t, err, llm.FaultModel, want)
	}
	_, _, err := r.Open("anthropic/x")
	wantFailure(t, err, llm.FaultAuth, "ANTHROPIC_API_KEY")
}

func TestUnknownModelsWorkByTheirProvidersProtocol(t *testing.T) {
	r, server := start(t, append(bothKeys, "FANOUT_LOCAL_BASE_URL", "MOCK")...)
	for i, c := range [][2]string{{"local", "chat"}, {"anthropic", "messages"}, {"openai", "responses"}} {
		reply, info := ask(t, r, c[0]+"/org/new:7b", "xhigh")
		sent := server.Requests()[i]
		same(t, "request", []string{sent.Protocol, sent.Model, string(sent.Effort)}, []string{c[1], "org/new:7b", "xhigh"})
		same(t, "info", info, llm.Info{ID: c[0] + "/org/new:7b", Label: say.Plain("org/new:7b"), Free: c[0] == "local"})
		same(t, "cost", reply.Usage.CostUSD, nil)
	}
}

func TestCatalogueShapesTheRequest(t *testing.T) {
	r, server := start(t, bothKeys...)
	for i, c := range []struct{ id, has, lacks string }{
		{"anthropic/claude-sonnet-4-6", `"effort":"high"`, "budget_tokens"},
		{"anthropic/claude-haiku-4-5", "budget_tokens", "effort"},
		{"anthropic/claude-opus-4-5", `"effort":"high"`, "adaptive"},
		{"openai/gpt-5.5", `"effort":"xhigh"`, `"store":true`},
		{"openai/gpt-4.1-2025-04-14", `"store":false`, "reasoning"},
	} {
		reply, info := ask(t, r, c.id, "xhigh")
		body := string(server.Requests()[i].Body)
		if !strings.Contains(body, c.has) || strings.Contains(body, c.lacks) || info.Window == 0 || reply.Usage.CostUSD == nil {
			t.Errorf("%s: window %d, cost %v, sent %s", c.id, info.Window, reply.Usage.CostUSD, body)
		}
	}
}

func TestCachedPricesAreFoundInWhicheverFieldHoldsThem(t *testing.T) {
	gemini := Provider{Name: "g", BaseURL: "https://" + geminiHost + "/v1beta/openai"}
	for _, want := range []struct {
		provider    Provider
		id          string
		read, write float64
	}{
		{Provider{Name: "anthropic"}, "claude-sonnet-4-6", 0.3, 3.75},
		{Provider{Name: "openai"}, "gpt-5.6-sol", 0.4, 5},
		{Provider{Name: "openai"}, "gpt-5.5", 0.5, 5},
		{Provider{Name: "openai"}, "o3", 0.5, 2},
		{Provider{Name: "openai"}, "gpt-5.5-pro", 30, 30},
		{gemini, "gemini-3.7-flash", 0.075, 0.75},
	} {
		prices := find(catalogueOf(want.provider).Specs, want.id).Prices
		if prices == nil || prices.CacheRead != want.read || prices.CacheWrite != want.write {
			t.Errorf("%s: got %+v, want %v and %v", want.id, prices, want.read, want.write)
		}
	}
}

func TestOverridesSetWindowAndPrices(t *testing.T) {
	r, _ := start(t, append(bothKeys, "FANOUT_LOCAL_BASE_URL", "MOCK/v1")...)
	ask(t, r, "local/q", "")
	update(t, r, func(s *config.Settings) {
		s.Models["local/q"] = config.Override{Window: 8192, Input: new(1.0), Output: new(2.0)}
		s.Models["anthropic/claude-sonnet-4-6"] = config.Override{Window: 8192, Output: new(0.0)}
	})
	for id, want := range map[string]float64{"local/q": 120e-6, "anthropic/claude-sonnet-4-6": 192e-6} {
		reply, info := ask(t, r, id, "")
		if cost := reply.Usage.CostUSD; info.Window != 8192 || cost == nil || math.Abs(*cost-want) > 1e-12 {
			t.Errorf("%s: window %d, cost %v", id, info.Window, cost)
		}
	}
}

func TestPlanAndDefaultFollowTheEnvironmentThenSettingsThenWhatIsKnown(t *testing.T) {
	r, _ := start(t, "ANTHROPIC_API_KEY", mock.Key)
	plan := r.Plan()
	last := -1
	for _, id := range []string{"claude-opus-5", "claude-sonnet-5", "claude-opus-4-8", "claude-haiku-4-5-20251001"} {
		at := slices.Index(plan, "anthropic/"+id)
		if at <= last {
			t.Errorf("%s is missing or out of order in %v", id, plan)
		}
		last = at
	}
	same(t, "default", r.Default(), "anthropic/claude-sonnet-5-5")
	update(t, r, func(s *config.Settings) { s.Model = "openai/no-key" })
	same(t, "default with an unusable choice", r.Default(), "anthropic/claude-sonnet-5-5")
	choose := func(s *config.Settings) {
		s.Model, s.Plan = "anthropic/mine", []string{"anthropic/a", "anthropic/mine"}
	}
	update(t, r, choose)
	same(t, "default", r.Default(), "anthropic/mine")
	same(t, "plan", r.Plan(), []string{"anthropic/a", "anthropic/mine"})

	r, _ = start(t, append(bothKeys, "FANOUT_MODEL", "local/m", "FANOUT_PLAN", " openai/b, anthropic/d ,,openai/b,nobody/e")...)
	update(t, r, choose)
	same(t, "default", r.Default(), "local/m")
	same(t, "plan", r.Plan(), []string{"openai/b", "anthropic/d"})
}

func TestOpeningAgainKeepsTheModelUntilTheKeyChanges(t *testing.T) {
	r, _ := start(t)
	open := func(key string) llm.Model {
		if _, err := r.cfg.SetKey("openai", key); err != nil {
			t.Fatal(err)
		}
		model, _, err := r.Open("openai/gpt-5.5")
		if err != nil {
			t.Fatal(err)
		}
		return model
	}
	first, second := open("stale"), open("stale")
	same(t, "kept", first == second, true)
	open(mock.Key)
	ask(t, r, "openai/gpt-5.5", "")
}

func TestDamagedSettingsAreBlamedOnlyWhenTheyMatter(t *testing.T) {
	r, _ := start(t, bothKeys...)
	if err := os.WriteFile(filepath.Join(r.cfg.Dirs().Config, "settings.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	ask(t, r, "openai/gpt-5.5", "")
	_, _, err := r.Open("mine/x")
	wantFailure(t, err, llm.FaultRejection, "settings.json is damaged")
}
