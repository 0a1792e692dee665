package models

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fanout/app/internal/provider/mock"
	"fanout/app/internal/tools/web"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

func only(engine, key string) []string {
	return []string{strings.ToUpper(engine) + "_API_KEY", key, "BRAVE_BASE_URL", "MOCK"}
}

func search(ctx context.Context, r *Registry, query string) (tool.Intent, string, error) {
	args, _ := json.Marshal(map[string]string{"query": query})
	action, err := web.SearchTool(r.Searcher).Prepare(ctx, tool.Env{}, args)
	if err != nil {
		return tool.Intent{}, "", err
	}
	result, err := action.Run(ctx)
	return action.Intent, result.Text, err
}

func searchFails(t *testing.T, r *Registry, query, words string) {
	t.Helper()
	_, _, err := search(t.Context(), r, query)
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), mock.Key) || strings.Contains(err.Error(), "wrong-key") {
		t.Errorf("got %v, want an error with %q and no key", err, words)
	}
}

func TestEachEngineReturnsOnlyThePagesItFound(t *testing.T) {
	const bill = " bills this search. It is not in the thread's cost."
	for engine, want := range map[string]struct{ protocol, model, text string }{
		"Brave":     {"brave", "", "1. A & B\nhttps://a.example/ldo.pdf\nIq <1 µA\n\n2. Other\nhttps://b.example/"},
		"Anthropic": {"messages", "claude-haiku-5-5", "1. A & B\nhttps://a.example/ldo.pdf\nIq <1 µA\n\n2. Other\nhttps://b.example/\n\nAnthropic" + bill},
		"OpenAI":    {"responses", "gpt-6-luna", "1. A & B\nhttps://a.example/ldo.pdf\n\n2. https://b.example/\n\nOpenAI" + bill},
	} {
		r, server := start(t, only(engine, mock.Key)...)
		server.SetSearch(mock.Search{Again: true, Results: []mock.SearchResult{
			{Title: "A & B", URL: "https://a.example/ldo.pdf", Snippet: "Iq <1 µA"}, {Title: "Other", URL: "https://b.example/"}, {URL: "javascript:x"},
		}})
		intent, text, err := search(t.Context(), r, "LDO 3.3 V & µA")
		if err != nil {
			t.Fatal(engine, err)
		}
		head, body, _ := strings.Cut(text, "\n\n")
		if _, err := time.Parse("2006-01-02 15:04 UTC.", strings.TrimPrefix(head, `2 results for "LDO 3.3 V & µA" from `+engine+", ")); err != nil {
			t.Error(err)
		}
		same(t, engine, body, want.text)
		same(t, "searches", server.Searches(), []mock.Searched{{Protocol: want.protocol, Model: want.model, Query: "LDO 3.3 V & µA"}})
		same(t, "intent", intent, tool.Intent{
			Effect: tool.Fetch, Targets: []string{strings.TrimPrefix(server.URL, "http://")},
			Verb: "search the web for", Subject: "LDO 3.3 V & µA", Activity: say.F("Searching the web…"),
		})
	}
}

func TestAFailedSearchIsNotAnEmptyOne(t *testing.T) {
	for engine, words := range map[string]string{"Brave": "unavailable", "Anthropic": "unavailable", "OpenAI": "failed"} {
		r, server := start(t, only(engine, mock.Key)...)
		if _, text, err := search(t.Context(), r, "ldo"); err != nil || !strings.HasPrefix(text, "0 results") {
			t.Errorf("%s: %q, %v", engine, text, err)
		}
		r, server2 := start(t, only(engine, mock.Key)...)
		server2.SetSearch(mock.Search{Error: "unavailable"})
		searchFails(t, r, "ldo", words)
		if engine != "Brave" {
			server2.SetSearch(mock.Search{Skip: true})
			searchFails(t, r, "ldo", "without searching")
		}
		r, _ = start(t, only(engine, "wrong-key")...)
		searchFails(t, r, "ldo", strings.ToUpper(engine)+"_API_KEY")
		same(t, "refusals", server.Refusals(), nil)
	}
}

func TestSearchPrefersBraveAndThenTheDefaultModelsVendor(t *testing.T) {
	for want, more := range map[string][]string{
		"Brave": only("Brave", mock.Key), "OpenAI": {"FANOUT_MODEL", "openai/gpt-5.5"}, "Anthropic": {"FANOUT_MODEL", "local/qwen"},
	} {
		r, _ := start(t, slices.Concat(bothKeys, more)...)
		searcher, _ := r.Searcher()
		same(t, "engine", searcher.Name, want)
	}
	r, _ := start(t, "FANOUT_LOCAL_BASE_URL", "MOCK/v1")
	searchFails(t, r, "ldo", "set BRAVE_API_KEY, or connect Anthropic or OpenAI")
	searchFails(t, r, " ", "empty")
	searchFails(t, r, strings.Repeat("µ", 401), "the limit is 400")
}

func TestAnAccountWithoutTheSmallModelSearchesWithItsEverydayOne(t *testing.T) {
	r, server := start(t, only("Anthropic", mock.Key)...)
	everyday := strings.TrimPrefix(r.Default(), "anthropic/")
	server.SetModels(everyday)
	_, _, err := search(t.Context(), r, "ldo")
	same(t, "error", err, nil)
	same(t, "searches", server.Searches(), []mock.Searched{{Protocol: "messages", Model: everyday, Query: "ldo"}})
}

func TestBraveIsAskedOnceMoreAfterARateLimit(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		_, _ = io.WriteString(w, "<html>A portal</html>")
	}))
	defer server.Close()
	r, _ := start(t, "BRAVE_API_KEY", mock.Key, "BRAVE_BASE_URL", server.URL)
	searchFails(t, r, "ldo", "check BRAVE_BASE_URL")
	same(t, "calls", calls.Load(), 2)
}

func TestAnAliasIsKnownOnceTheUserNamesIt(t *testing.T) {
	const alias = "anthropic/claude-haiku-4-5"
	plain, _ := start(t, bothKeys...)
	for _, variable := range []string{"FANOUT_MODEL", "FANOUT_PLAN"} {
		r, _ := start(t, append([]string{variable, alias}, bothKeys...)...)
		same(t, "known", slices.ContainsFunc(r.Known(), func(model llm.Info) bool { return model.ID == alias && model.Window > 0 }), true)
		same(t, "models", len(r.Known()), len(plain.Known())+1)
	}
}
