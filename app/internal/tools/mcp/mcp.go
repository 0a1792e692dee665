// Package mcp offers the tools of MCP servers to the agents.
package mcp

import (
	"context"

	"fanout/app/internal/config"
	"fanout/app/internal/tools/shell"
	"fanout/helpers/tool"
)

// Options is what a project's servers work with.
type Options struct {
	Project string
	Config  *config.Store
	Shell   *shell.Shell
	// Changed is called when a server's state changes.
	Changed func()
}

// Servers are the MCP servers of one project.
type Servers struct{ options Options }

// New starts nothing.
func New(options Options) *Servers { return &Servers{options} }

// Tools is called before each step of each thread.
func (s *Servers) Tools(context.Context) []tool.Tool { return nil }

// Close ends every server.
func (s *Servers) Close() {}
