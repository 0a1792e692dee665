package api

import (
	"encoding/json"
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/app/internal/hardware/parts"
	"fanout/app/internal/models"
	"fanout/app/internal/tools/mcp"
	"fanout/helpers"
)

// Patch is a JSON object with some of the fields of T.
type Patch[T any] struct {
	// RawMessage is also what is passed on to the owner.
	json.RawMessage
	given T
}

// UnmarshalJSON keeps the object as it came, which tells the fields that it has from those that are zero.
func (p *Patch[T]) UnmarshalJSON(data []byte) error {
	p.RawMessage = slices.Clone(data)
	return json.Unmarshal(data, &p.given)
}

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
	_ = action("prefer", inApp|announced, func(c *call, in Patch[config.Preferences]) error { return c.app.Prefer(in.given, in.RawMessage) })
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

// MCPResponse may differ whenever the AppState has changed.
type MCPResponse struct {
	mcp.Overview
	// Saved are the servers from Settings as they were entered, but for secret values.
	Saved []config.MCPServer `json:"saved"`
}

// SaveMCPRequest adds a server, or replaces the one named Former. A secret with no value keeps the one it had.
type SaveMCPRequest struct {
	Former string           `json:"former,omitempty"`
	Server config.MCPServer `json:"server"`
}

type named = struct{ Name string }

// The routes of MCP servers and of trust in a project.
var (
	// With Start, the servers that may run and never have are started.
	_ = route("mcp", inProject|repeats, func(c *call, in struct {
		Start bool `json:"start,omitempty"`
	}) (MCPResponse, error) {
		return MCPResponse{c.Servers.Overview(in.Start), append([]config.MCPServer{}, c.app.Config.Saved().MCP...)}, nil
	})
	_ = mcpAction("saveMcp", saveMCP)
	_ = mcpAction("removeMcp", func(c *call, in named) error { return c.app.Config.RemoveMCP(in.Name) })
	_ = mcpAction("restartMcp", func(c *call, in named) error {
		c.Servers.Restart(in.Name)
		return nil
	})
	// trust takes the digest of the files that the user was shown.
	_ = mcpAction("trust", func(c *call, in struct{ Digest string }) error { return c.app.Config.Trust(c.Dir, in.Digest) })
	_ = mcpAction("distrust", func(c *call, _ Empty) error { return c.app.Config.Revoke(c.Dir) })
)

func mcpAction[In any](name string, do func(*call, In) error) Route[In, Empty] {
	return action(name, inProject|announced|byUser, func(c *call, in In) error {
		// This stops at once what may no longer run.
		defer c.Servers.Overview(false)
		return do(c, in)
	})
}

func saveMCP(c *call, in SaveMCPRequest) error {
	server := in.Server
	server.Name, server.Command, server.URL = strings.TrimSpace(server.Name), strings.TrimSpace(server.Command), strings.TrimSpace(server.URL)
	for i, value := range server.Values {
		server.Values[i].Name, server.Values[i].Value = strings.TrimSpace(value.Name), strings.TrimSpace(value.Value)
	}
	others := slices.DeleteFunc(c.app.Config.Saved().MCP, func(other config.MCPServer) bool { return other.Name == in.Former })
	if err := mcp.Check(server, others); err != nil {
		return refusing(err)
	}
	return c.app.Config.SaveMCP(in.Former, server)
}

// ImportTypeRequest carries an agent file as bytes, since it may be in any encoding.
type ImportTypeRequest struct {
	File string
	Data []byte
	helpers.ImportOptions
}

// typeFile names a file in .embedr/agents.
type typeFile = struct{ File string }

// The routes by which the user imports and edits helper types. Each write is
// announced, so that the next sync has it without waiting for the watcher.
var (
	_ = route("importType", inProject|announced, func(c *call, in ImportTypeRequest) (helpers.Imported, error) {
		return c.Core.Types.Import(in.File, in.Data, in.ImportOptions), nil
	})
	_ = route("fixType", inProject|announced, func(c *call, in typeFile) (helpers.Imported, error) { return c.Core.Types.Fix(in.File), nil })
	_ = route("openType", inProject, func(c *call, in typeFile) (helpers.TypeDraft, error) { return c.Core.Types.Open(in.File) })
	_ = route("overrideType", inProject, func(c *call, in named) (helpers.TypeDraft, error) { return c.Core.Types.Override(in.Name) })
	_ = route("reviewType", inProject, func(c *call, in helpers.TypeDraft) (helpers.TypeReview, error) { return c.Core.Types.Review(in), nil })
	_ = route("saveType", inProject|announced, func(c *call, in helpers.TypeDraft) (helpers.HelperType, error) { return c.Core.Types.Save(in) })
	_ = action("removeType", inProject|announced, func(c *call, in typeFile) error { return c.Core.Types.Remove(in.File) })
)
