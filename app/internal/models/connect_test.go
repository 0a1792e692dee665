package models

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"fanout/app/internal/provider"
	"fanout/app/internal/provider/mock"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

func connect(t *testing.T, r *Registry, name, key, address string) string {
	t.Helper()
	model, err := r.Connect(t.Context(), name, key, address)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// lister answers every request with body, and needs no key.
func lister(t *testing.T, body string, see func(*http.Request)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if see != nil {
			see(r)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAPastedKeyWorksAtOnceAndAfterARestart(t *testing.T) {
	r, server := start(t)
	server.SetModels("claude-sonnet-4-6", "claude-opus-9-1", "claude-sonnet-9")
	model := connect(t, r, "anthropic", ` export ANTHROPIC_API_KEY="`+mock.Key+"\"\n", "")
	same(t, "model", model, "anthropic/claude-sonnet-9")
	ask(t, r, model, "")

	r = New(r.cfg)
	same(t, "provider", r.Providers()[0], Provider{Name: "anthropic", Label: say.Plain("Anthropic"), Ready: true, KeySource: "file", BaseURL: server.URL})
	same(t, "plan", r.Plan(), []string{"anthropic/claude-opus-9-1", "anthropic/claude-sonnet-9", "anthropic/claude-sonnet-4-6"})

	server.SetModels("claude-sonnet-10")
	same(t, "model after a re-check", connect(t, r, "anthropic", "", ""), "anthropic/claude-sonnet-10")

	same(t, "disconnect", r.Disconnect("anthropic"), nil)
	same(t, "default", r.Default(), "")
}

func TestOnlyChatModelsAreOffered(t *testing.T) {
	r, server := start(t)
	server.SetModels("text-embedding-3-small", "gpt-4o", "tts-1", "gpt-realtime", "gpt-image-1", "gpt-7-pro", "gpt-7")
	same(t, "model", connect(t, r, "openai", "Bearer "+mock.Key, ""), "openai/gpt-7")
	same(t, "plan", r.Plan(), []string{"openai/gpt-7-pro", "openai/gpt-7", "openai/gpt-4o"})
}

func TestServersAreAddedByNameAndRemovedAgain(t *testing.T) {
	r, server := start(t)
	ask(t, r, connect(t, r, "local", "", strings.TrimPrefix(server.URL, "http://")), "")
	server.SetModels("org/big")
	model := connect(t, r, " Lab GPU ", mock.Key, server.URL+"/v1/chat/completions")
	same(t, "model", model, "lab-gpu/org/big")
	ask(t, r, model, "")
	same(t, "providers", r.Providers()[2:], []Provider{
		{Name: "local", Label: say.F("Local server"), Ready: true, BaseURL: server.URL + "/v1"},
		{Name: "lab-gpu", Label: say.Plain("lab-gpu"), Ready: true, KeySource: "file", BaseURL: server.URL + "/v1"},
	})
	same(t, "disconnect", r.Disconnect("lab-gpu"), nil)
	same(t, "plan", r.Plan(), []string{"local/mock-model"})
	same(t, "key", r.cfg.KeySource("lab-gpu"), "")
}

func TestAFailedConnectStoresNothing(t *testing.T) {
	r, server := start(t)
	stopped := httptest.NewServer(http.NotFoundHandler())
	stopped.Close()
	for _, c := range []struct {
		name, key, address string
		fault              llm.Fault
		words              string
	}{
		{"anthropic", "wrong", "", llm.FaultAuth, "Anthropic refused the key. Check that it is complete and not revoked."},
		{"openai", "wrong", "", llm.FaultAuth, "OpenAI refused the key"},
		{"openai", "", "", llm.FaultAuth, "no key for OpenAI"},
		{"openai", "sk-ant-dummy", "", llm.FaultAuth, "That is an Anthropic key"},
		{"anthropic", "sk-proj-dummy", "", llm.FaultAuth, "That is an OpenAI key"},
		{"openai", "sk-…wxyz", "", llm.FaultAuth, "shortened"},
		{"openai", mock.Key, stopped.URL, llm.FaultRejection, "OPENAI_BASE_URL is set"},
		{"local", "", stopped.URL, llm.FaultNetwork, "Start the server"},
		{"local", "", server.URL + "/other", llm.FaultRejection, "Check the address"},
		{"local", "", lister(t, `{"status":"ok"}`, nil), llm.FaultRejection, "Check the address"},
		{"local", "", lister(t, `{"data":null}`, nil), llm.FaultModel, "no chat model"},
		{"local", "", "not an address", llm.FaultRejection, "not a web address"},
		{"lab", "", "", llm.FaultModel, "has no address"},
		{"../lab", "", server.URL, llm.FaultRejection, "Give the server a name"},
	} {
		_, err := r.Connect(t.Context(), c.name, c.key, c.address)
		wantFailure(t, err, c.fault, c.words)
	}
	if files, _ := os.ReadDir(r.cfg.Dirs().Config); len(files) > 0 {
		t.Errorf("stored %v", files)
	}
}

func TestAKeyInTheEnvironmentIsNotSilentlyPreferredOrStored(t *testing.T) {
	r, _ := start(t, bothKeys...)
	_, err := r.Connect(t.Context(), "openai", "another", "")
	wantFailure(t, err, llm.FaultAuth, "OPENAI_API_KEY is set")
	connect(t, r, "openai", "", "")
	if _, err := os.Stat(r.cfg.Dirs().Config + "/keys.json"); !os.IsNotExist(err) {
		t.Errorf("the key was stored: %v", err)
	}
	wantFailure(t, r.Disconnect("openai"), llm.FaultRejection, "OPENAI_API_KEY")
}

func TestAServersKeyDoesNotFollowItsNameToAnotherHost(t *testing.T) {
	r, server := start(t)
	connect(t, r, "lab", mock.Key, server.URL)
	connect(t, r, "lab", "", lister(t, `[{"id":"m"}]`, func(req *http.Request) {
		same(t, "authorization", req.Header.Get("Authorization"), "")
	}))
	same(t, "key", r.cfg.KeySource("lab"), "")
}

func TestAFoundServerTakesNoOthersName(t *testing.T) {
	r, server := start(t, "FANOUT_LOCAL_SERVERS", "Ollama="+lister(t, `[{"id":"m"}]`, nil))
	connect(t, r, "ollama", mock.Key, server.URL)
	for range 2 {
		found, err := r.FindLocal(t.Context())
		same(t, "error", err, nil)
		same(t, "model", connect(t, r, found[0].Name, "", found[0].BaseURL), "ollama-2/m")
	}
	same(t, "key", r.cfg.KeySource("ollama"), "file")
}

func TestAProvidersOwnListOverrulesTheCatalogue(t *testing.T) {
	r, _ := start(t, "ANTHROPIC_BASE_URL", "")
	connect(t, r, "local", "", lister(t, `{"data":[{"id":"a","meta":{"n_ctx":4096}},{"id":"b","max_model_len":32768,"name":7}]}`, nil))
	connect(t, r, "anthropic", "dummy", lister(t, `{"data":[{"id":"claude-sonnet-4-6","display_name":"S","max_input_tokens":777,"capabilities":{
		"thinking":{"types":{"enabled":{"supported":true}}},"effort":{"low":{"supported":true},"max":{"supported":false}}}}]}`, nil)+"/v1")
	same(t, "known", r.Known(), []llm.Info{
		{ID: "anthropic/claude-sonnet-4-6", Label: say.Plain("S"), Window: 777}, {ID: "local/a", Label: say.Plain("a"), Window: 4096, Free: true}, {ID: "local/b", Label: say.Plain("b"), Window: 32768, Free: true},
	})
	settings, _ := r.cfg.Settings()
	spec := r.shelf(r.Providers()[0], settings).offered()[0]
	same(t, "thinking", spec.Thinking, provider.ThinksByBudget)
	same(t, "efforts", spec.Efforts, []llm.Effort{"low"})
}

func TestAddressesAreTakenAsPeoplePasteThem(t *testing.T) {
	for _, c := range [][3]string{
		{"local", " localhost:11434 ", "http://localhost:11434/v1"},
		{"local", "“192.168.1.5:8080/”", "http://192.168.1.5:8080/v1"},
		{"local", "[::1]:1234/v1/models", "http://[::1]:1234/v1"},
		{"lab", "gateway.example/api", "https://gateway.example/api/v1"},
		{"lab", "https://gateway.example/v1beta/openai/", "https://gateway.example/v1beta/openai"},
		{"anthropic", "'gateway.example/claude/v1/messages'", "https://gateway.example/claude"},
		{"local", "ftp://gateway.example", ""},
		{"local", "sk-dummy-in-the-wrong-field", ""},
	} {
		got, _ := cleanURL(c[0], c[1])
		same(t, c[1], got, c[2])
	}
}
