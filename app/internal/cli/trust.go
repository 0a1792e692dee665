package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"fanout/app/internal/api"
	"fanout/app/internal/config"
	"fanout/app/internal/tools/mcp"
	"fanout/helpers/say"
)

// trustCommand writes the settings itself: a running app watches them.
func (in *invocation) trustCommand() *cobra.Command {
	command := &cobra.Command{Use: "trust", Short: "Let the project's .mcp.json and Claude Code settings, as they are now, start programs", Args: cobra.NoArgs}
	revoke := command.Flags().Bool("revoke", false, "take the trust back")
	return runs(command, in.findFolder, func([]string) error {
		if err := api.RequireUser(); err != nil {
			return err
		} else if !*revoke {
			return in.trust(in.dir)
		}
		in.err = in.app.Config.Revoke(in.dir)
		return in.print(map[string]bool{"trusted": false}, in.dir+" is not trusted.")
	})
}

func (in *invocation) trust(dir string) error {
	shown := mcp.Preview(config.ReadBrought(dir))
	if len(shown.Brought.Files) == 0 {
		return in.print(shown, dir+" has no .mcp.json and no Claude Code settings, so there is nothing to trust.")
	}
	var text strings.Builder
	for _, file := range shown.Brought.Files {
		if !file.Problem.IsZero() {
			return errors.New(file.Problem.String())
		}
		fmt.Fprintf(&text, "%s:\n%s\n\n", file.Path, indented(strings.TrimSpace(file.Text)))
	}
	shown.Trusted, in.err = true, in.app.Config.Trust(dir, shown.Brought.Digest)
	for i, server := range shown.Servers {
		verdict := "will run"
		switch {
		case server.State == mcp.Untrusted:
			shown.Servers[i].State = mcp.NotStarted
		case !server.Problem.IsZero():
			verdict = "cannot run (" + server.Problem.String() + ")"
		default:
			verdict = "is off"
		}
		fmt.Fprintf(&text, "The MCP server %q %s:\n%s\n\n", server.Name, verdict, indented(strings.Join(say.Strings(server.Runs), "\n")))
	}
	if !shown.Problem.IsZero() {
		text.WriteString(shown.Problem.String() + "\n\n")
	}
	return in.print(shown, text.String()+dir+" is trusted until one of these files changes. `fanout trust --revoke` takes that back.")
}

// noteUntrusted stands in for the window's banner.
func (in *invocation) noteUntrusted() {
	untrusted := func(s mcp.Status) bool { return s.State == mcp.Untrusted }
	if !in.app.Config.Trusted(in.dir) && slices.ContainsFunc(mcp.Preview(config.ReadBrought(in.dir)).Servers, untrusted) {
		tell("The servers in .mcp.json are not trusted, so they do not start. Read the file, then run `fanout trust`.")
	}
}

func indented(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }
