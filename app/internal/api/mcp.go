package api

import (
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/app/internal/tools/mcp"
)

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
	_ = route("mcp", inProject, func(c *call, in struct {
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
