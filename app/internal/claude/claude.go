// Package claude has the user's own Claude Code run a tab.
package claude

import (
	"context"
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/changes"
	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/shell"
	"fanout/helpers"
	"fanout/helpers/say"
)

const program = "claude"

var (
	// oldest is the first version that knows client_composed. An earlier one reads any @path in a message, unasked.
	oldest      = []int{2, 1, 248}
	versionLine = regexp.MustCompile(`(\d+)\.(\d+)\.(\d+)\S* \(Claude Code\)`)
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
func Agent(o Options) helpers.Agent {
	return helpers.Agent{Label: "Claude Code", Find: o.find, Drive: o.drive}
}

func (o Options) find(ctx context.Context) error {
	said, err := o.Shell.Exec(ctx, "", program, "--version")
	if errors.Is(err, exec.ErrNotFound) {
		return say.Errorf("there is no %s on your shell's PATH; install Claude Code, or leave out cli for the built-in agent", program)
	} else if err != nil {
		return err
	}
	m := versionLine.FindStringSubmatch(said)
	if m == nil {
		return say.Errorf("%s --version said %.100q, which is not a version of Claude Code", program, strings.TrimSpace(said))
	}
	version := make([]int, len(oldest))
	for i := range version {
		version[i], _ = strconv.Atoi(m[i+1])
	}
	if slices.Compare(version, oldest) < 0 {
		return say.Errorf("your Claude Code is %s, and Fanout needs %d.%d.%d or later; run claude update", strings.Join(m[1:], "."), oldest[0], oldest[1], oldest[2])
	}
	return nil
}
