// Package models knows which providers the user has set up and what their
// models are, and opens a model by its id.
package models

import (
	"cmp"
	"net/http"
	"slices"
	"sync"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
	"fanout/app/internal/provider/brave"
	"fanout/helpers/say"
)

// Registry implements llm.Source. It reads settings and keys on each call, so
// changes take effect at once. Damaged settings count as empty, except in the
// calls that can return the error.
type Registry struct {
	cfg    *config.Store
	client *http.Client
	brave  brave.Client

	// served has what local servers have said of their models, and attempts each provider's last failure to list them.
	served, attempts sync.Map

	mu     sync.Mutex
	opened map[string]opened
}

// New returns a registry. It does no I/O.
func New(cfg *config.Store) *Registry {
	return &Registry{cfg: cfg, client: provider.NewClient(), opened: map[string]opened{}}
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

type builtIn struct {
	label                   say.Text
	urlVariable, defaultURL string
}

var builtIns = map[string]builtIn{
	anthropicName: {say.Plain("Anthropic"), "ANTHROPIC_BASE_URL", "https://api.anthropic.com"},
	openaiName:    {say.Plain("OpenAI"), "OPENAI_BASE_URL", "https://api.openai.com/v1"},
	localName:     {say.F("Local server"), "FANOUT_LOCAL_BASE_URL", ""},
}

// vendor reports whether a provider has its own protocol and needs a key.
func vendor(name string) bool { return name == anthropicName || name == openaiName }

// Providers lists anthropic, openai and local, then the added servers.
func (r *Registry) Providers() []Provider { return r.providers(r.cfg.Saved()) }

func (r *Registry) providers(settings config.Settings) (all []Provider) {
	for _, name := range names(settings) {
		all = append(all, r.provider(settings, name))
	}
	return all
}

func names(settings config.Settings) []string {
	all := []string{anthropicName, openaiName, localName}
	for _, server := range settings.Servers {
		if server.Name != "" && !slices.Contains(all, server.Name) {
			all = append(all, server.Name)
		}
	}
	return all
}

func (r *Registry) provider(settings config.Settings, name string) Provider {
	p := Provider{Name: name, Label: cmp.Or(builtIns[name].label, say.Plain(name)), KeySource: r.cfg.KeySource(name)}
	saved := ""
	if i := slices.IndexFunc(settings.Servers, func(s config.Server) bool { return s.Name == name }); i >= 0 {
		saved = settings.Servers[i].BaseURL
	}
	p.BaseURL = cmp.Or(r.environmentURL(name), saved, builtIns[name].defaultURL)
	if address, err := cleanURL(name, p.BaseURL); err == nil {
		p.BaseURL = address
	}
	p.Ready = p.BaseURL != "" && (p.KeySource != "" || !vendor(name))
	return p
}

func (r *Registry) environmentURL(name string) string {
	return r.cfg.Variable(builtIns[name].urlVariable)
}

// Secrets returns every key that the app has: those of providers, distributors and MCP servers.
func (r *Registry) Secrets() []string { return r.cfg.Secrets(names(r.cfg.Saved())) }
