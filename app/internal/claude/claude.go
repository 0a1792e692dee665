// Package claude has the user's own Claude Code run a tab.
package claude

import (
	"fanout/app/internal/changes"
	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/shell"
	"fanout/helpers"
)

// Options is what a project's Claude Code tabs work with.
type Options struct {
	Shell   *shell.Shell
	Disk    *files.Disk
	Changes *changes.Tracker
	// Trusted says whether the user has agreed to the settings that the project brings.
	Trusted func() bool
}

// Agent returns Claude Code as the runner of tabs.
func Agent(Options) helpers.Agent { return helpers.Agent{Label: "Claude Code"} }
