// Package claude has the user's own Claude Code run a tab.
package claude

import (
	"context"
	"errors"
	"fmt"
	"os/exec"

	"fanout/app/internal/changes"
	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/shell"
	"fanout/helpers"
)

const program = "claude"

// Options is what a project's Claude Code tabs work with.
type Options struct {
	Shell   *shell.Shell
	Disk    *files.Disk
	Changes *changes.Tracker
	// Trusted says whether the user has agreed to the settings that the project brings.
	Trusted func() bool
}

// Agent returns Claude Code as the runner of tabs.
func Agent(o Options) helpers.Agent {
	return helpers.Agent{Label: "Claude Code", Find: o.find, Drive: o.drive}
}

func (o Options) find(ctx context.Context) error {
	_, err := o.Shell.Find(ctx, program)
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("there is no %s on your shell's PATH; install Claude Code, or leave out cli for the built-in agent", program)
	}
	return err
}
