package api

import (
	"encoding/json"
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/app/internal/hardware/parts"
	"fanout/app/internal/models"
)

// Patch is a JSON object with some of the fields of T.
type Patch[T any] struct {
	raw   []byte
	given T
}

// UnmarshalJSON keeps the object as it came, which tells the fields that it has from those that are zero.
func (p *Patch[T]) UnmarshalJSON(data []byte) error {
	p.raw = slices.Clone(data)
	return json.Unmarshal(data, &p.given)
}

// MarshalJSON passes it on to the owner.
func (p Patch[T]) MarshalJSON() ([]byte, error) { return json.Marshal(json.RawMessage(p.raw)) }

// ConnectRequest checks a provider and, if it answers, stores it. A Provider other
// than anthropic, openai and local adds a compatible server of that name.
type ConnectRequest struct {
	// Provider may be empty for a server, which then gets a name that is free.
	Provider string `json:"provider"`
	Key      string `json:"key,omitempty"`
	BaseURL  string `json:"baseUrl,omitempty"`
	// Keep refuses, with CodeReplaces, to overwrite a saved key or address.
	Keep bool `json:"keep,omitempty"`
}

// Services says how far distributors and web search are set up. It holds no key.
type Services struct {
	// Keys has, by its variable, where each key is: "environment", "keyring", "file" or "".
	Keys         map[string]string   `json:"keys"`
	Distributors []parts.Distributor `json:"distributors"`
	// Searcher names the engine that web_search would use, or is empty.
	Searcher string `json:"searcher"`
}

// The routes of the pages of Settings.
var (
	_ = action("prefer", inApp|announced, func(c *call, in Patch[config.Preferences]) error { return c.app.Prefer(in.given, in.raw) })
	_ = action("plan", inApp|announced, func(c *call, in struct{ Models []string }) error { return c.app.SetPlan(in.Models) })
	_ = action("setup", inProject|announced, func(c *call, in struct{ Command string }) error {
		return c.app.Config.UpdateProject(c.Dir, func(saved *config.Project) { saved.Setup = strings.TrimSpace(in.Command) })
	})

	_ = action("connect", inApp|announced, connect)
	_ = action("disconnect", inApp|announced, func(c *call, in struct{ Provider string }) error { return c.app.Disconnect(in.Provider) })
	_ = route("testProvider", inApp|announced, func(c *call, in struct{ Provider string }) (int, error) { return c.app.Models.Test(c, in.Provider) })
	_ = action("checkModel", inProject, func(c *call, in struct{ Model string }) error { return c.Core.CheckModel(c, in.Model) })
	_ = route("findLocal", here, func(c *call, _ Empty) ([]models.LocalServer, error) { return c.app.Models.FindLocal(c) })

	_ = route("services", inApp, func(c *call, _ Empty) (Services, error) {
		searcher, _ := c.app.Models.Searcher() // one that is not set up has no name
		out := Services{map[string]string{}, c.app.Workbench(c.Dir).Market.Distributors(), searcher.Name}
		for _, variable := range config.ServiceVariables() {
			out.Keys[variable] = c.app.Config.KeySource(variable)
		}
		return out, nil
	})
	// serviceKey stores a key, or with none removes it.
	_ = action("serviceKey", inApp|announced, func(c *call, in struct{ Variable, Key string }) error {
		return c.app.Models.SetServiceKey(in.Variable, in.Key)
	})
)

func connect(c *call, in ConnectRequest) error {
	registry := c.app.Models
	if in.Provider == "" {
		in.Provider = registry.NameFor(in.BaseURL)
	}
	if in.Keep {
		if loss := registry.Replaces(in.Provider, in.Key, in.BaseURL); !loss.IsZero() {
			return &Problem{loss, CodeReplaces}
		}
	}
	chosen := registry.Default()
	model, err := registry.Connect(c, in.Provider, in.Key, in.BaseURL)
	if err != nil || chosen != "" {
		return err
	}
	return c.app.Config.Update(func(saved *config.Settings) { saved.Model = model })
}
