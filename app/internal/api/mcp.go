package api

import (
	"context"
	"errors"
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/app/internal/tools/mcp"
	"fanout/helpers/say"
)

// The routes of MCP servers and of trust in a project.
var (
	MCP        = route[MCPRequest, MCPResponse]("mcp")
	SaveMCP    = route[SaveMCPRequest, Empty]("saveMcp")
	RemoveMCP  = route[MCPName, Empty]("removeMcp")
	RestartMCP = route[MCPName, Empty]("restartMcp")
	Trust      = route[TrustRequest, Empty]("trust")
	Distrust   = route[Empty, Empty]("distrust")
)

// MCPRequest asks how the servers are doing. With Start, those that may run and never have are started.
type MCPRequest struct {
	Start bool `json:"start,omitempty"`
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

// MCPName names a server.
type MCPName struct {
	Name string `json:"name"`
}

// TrustRequest carries the digest of the files that the user was shown.
type TrustRequest struct {
	Digest string `json:"digest"`
}

func (s *Server) routeMCP() {
	store := s.options.Config
	handle(s, MCP, atOwner(s, MCP, func(_ context.Context, open *session, in MCPRequest) (MCPResponse, error) {
		if open.project == nil {
			return MCPResponse{}, errNoProject
		}
		saved, _ := store.Settings() // the AppState reports damaged settings
		return MCPResponse{Overview: open.servers.Overview(in.Start), Saved: append([]config.MCPServer{}, saved.MCP...)}, nil
	}))
	changeMCP(s, SaveMCP, func(_ *session, in SaveMCPRequest) error { return saveMCP(store, in) })
	changeMCP(s, RemoveMCP, func(_ *session, in MCPName) error { return store.RemoveMCP(in.Name) })
	changeMCP(s, RestartMCP, func(open *session, in MCPName) error {
		open.servers.Restart(in.Name)
		return nil
	})
	changeMCP(s, Trust, func(open *session, in TrustRequest) error {
		err := store.Trust(open.dir, in.Digest)
		if errors.Is(err, config.ErrChanged) {
			return say.Refuse("%v", err)
		}
		return err
	})
	changeMCP(s, Distrust, func(open *session, _ Empty) error { return store.Revoke(open.dir) })
}

// changeMCP serves a route that decides which programs run.
func changeMCP[In any](s *Server, route Route[In, Empty], do func(*session, In) error) {
	changeApp(s, route, func(_ context.Context, open *session, in In) error {
		if open.project == nil {
			return errNoProject
		}
		if err := RequireUser(); err != nil {
			return err
		}
		// This stops at once what may no longer run.
		defer open.servers.Overview(false)
		return do(open, in)
	})
}

func saveMCP(store *config.Store, in SaveMCPRequest) error {
	server := in.Server
	server.Name, server.Command, server.URL = strings.TrimSpace(server.Name), strings.TrimSpace(server.Command), strings.TrimSpace(server.URL)
	for i, value := range server.Values {
		server.Values[i].Name, server.Values[i].Value = strings.TrimSpace(value.Name), strings.TrimSpace(value.Value)
	}
	saved, _ := store.Settings() // saving reports damaged settings
	others := slices.DeleteFunc(saved.MCP, func(other config.MCPServer) bool { return other.Name == in.Former })
	if err := mcp.Check(server, others); err != nil {
		return say.Refuse("%v", err)
	}
	return store.SaveMCP(in.Former, server)
}
