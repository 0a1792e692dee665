// Package models knows which providers the user has set up and what their
// models are, and opens a model by its id.
package models

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"sync"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
	"fanout/app/internal/provider/anthropic"
	"fanout/app/internal/provider/brave"
	"fanout/app/internal/provider/openai"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// Registry implements llm.Source. It reads settings and keys on each call, so
// changes take effect at once. Damaged settings count as empty, except in the
// calls that can return the error.
type Registry struct {
	cfg    *config.Store
	client *http.Client
	brave  *brave.Client

	// served has what local servers have said of their models, and attempts each provider's last failure to list them.
	served, attempts sync.Map

	mu     sync.Mutex
	opened map[string]opened
}

// New returns a registry. It does no I/O.
func New(cfg *config.Store) *Registry {
	return &Registry{cfg: cfg, client: provider.NewClient(), brave: brave.New(), opened: map[string]opened{}}
}

// Provider is a vendor or a server, and how far it is set up.
type Provider struct {
	Name  string   `json:"name"`
	Label say.Text `json:"label"`
	// Ready means that a vendor has a key, or that a server has an address.
	Ready bool `json:"ready"`
	// KeySource is "environment", "keyring", "file" or "".
	KeySource string `json:"keySource"`
	BaseURL   string `json:"baseUrl"`
}

const (
	anthropicName = "anthropic"
	openaiName    = "openai"
	localName     = "local"
)

// kind is all that sets one provider apart from another.
type kind struct {
	name                    string
	label                   say.Text
	urlVariable, defaultURL string
	// addsVersion says that the adapter itself puts /v1 after the address.
	addsVersion bool
	// idPrefix is how its models' ids begin, and notChat matches more of those that hold no conversation.
	idPrefix string
	notChat  *regexp.Regexp
	seed     seed

	open func(provider.Endpoint, provider.Spec) llm.Model
	list func(context.Context, provider.Endpoint) ([]provider.Spec, error)
	// search is nil if it has no web search.
	search func(context.Context, provider.Endpoint, provider.Spec, string) ([]provider.Hit, error)
}

// builtIns has a row for each provider that the user need not add. The local server's stays last.
var builtIns = []kind{{
	name: anthropicName, label: say.Plain("Anthropic"), urlVariable: "ANTHROPIC_BASE_URL", defaultURL: "https://api.anthropic.com",
	open: anthropic.New, list: anthropic.List, search: anthropic.Search, seed: anthropicSeed, idPrefix: "claude", addsVersion: true,
}, {
	name: openaiName, label: say.Plain("OpenAI"), urlVariable: "OPENAI_BASE_URL", defaultURL: "https://api.openai.com/v1",
	open: openai.NewResponses, list: openai.List, search: openai.Search, seed: openaiSeed, idPrefix: "gpt",
	notChat: regexp.MustCompile(`audio|realtime|transcribe|image|search|instruct|computer-use|^(sora|davinci|babbage|chatgpt|gpt-3)`),
}, {
	name: localName, label: say.F("Local server"), urlVariable: "FANOUT_LOCAL_BASE_URL", open: openai.NewChat, list: openai.List,
}}

// kindOf takes any other name for that of an added server, which speaks Chat Completions.
func kindOf(name string) kind {
	if i := slices.IndexFunc(builtIns, func(k kind) bool { return k.name == name }); i >= 0 {
		return builtIns[i]
	}
	return kind{name: name, label: say.Plain(name), open: openai.NewChat, list: openai.List}
}

// vendor reports whether a provider has an address of its own, and so needs a key.
func vendor(name string) bool { return kindOf(name).defaultURL != "" }

// Providers lists those that are built in, then the added servers.
func (r *Registry) Providers() []Provider { return r.providers(r.cfg.Saved()) }

func (r *Registry) providers(settings config.Settings) (all []Provider) {
	for _, name := range names(settings) {
		all = append(all, r.provider(settings, name))
	}
	return all
}

func names(settings config.Settings) (all []string) {
	for _, k := range builtIns {
		all = append(all, k.name)
	}
	for _, server := range settings.Servers {
		if server.Name != "" && !slices.Contains(all, server.Name) {
			all = append(all, server.Name)
		}
	}
	return all
}

func (r *Registry) provider(settings config.Settings, name string) Provider {
	k := kindOf(name)
	p := Provider{Name: name, Label: k.label, KeySource: r.cfg.KeySource(name)}
	if i := slices.IndexFunc(settings.Servers, named(name)); i >= 0 {
		p.BaseURL = settings.Servers[i].BaseURL
	}
	p.BaseURL = cmp.Or(r.cfg.Variable(k.urlVariable), p.BaseURL, k.defaultURL)
	if address, err := cleanURL(name, p.BaseURL); err == nil {
		p.BaseURL = address
	}
	p.Ready = p.BaseURL != "" && (p.KeySource != "" || !vendor(name))
	return p
}

func named(name string) func(config.Server) bool {
	return func(server config.Server) bool { return server.Name == name }
}

// Secrets returns every key that the app has: those of providers, distributors and MCP servers.
func (r *Registry) Secrets() []string { return r.cfg.Secrets(names(r.cfg.Saved())) }
