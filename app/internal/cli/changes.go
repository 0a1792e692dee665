package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"fanout/app/internal/api"
	"fanout/helpers"
)

func fileList(files []helpers.FileChange) string {
	lines := make([]string, len(files))
	for i, file := range files {
		if lines[i] = file.Change + "\t" + file.Path; file.Uncertain {
			lines[i] += "\t(perhaps by something else that ran at the time)"
		}
	}
	return table(lines)
}

func (in *invocation) changesCommand() *cobra.Command {
	command := &cobra.Command{Use: "changes THREAD", Short: "List the files that a thread has changed", Args: cobra.ExactArgs(1)}
	withDiffs := command.Flags().Bool("diff", false, "print the diffs too")
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		return in.withReader(ctx, func(client *api.Client) error {
			changed, err := api.ListChanges.Call(ctx, client, api.ThreadRequest{Thread: args[0]})
			if err != nil {
				return err
			}
			text := cmp.Or(fileList(changed.Files), "No files changed.")
			if changed.Undone {
				text = "Its changes have been undone; `fanout undo` restores them."
			}
			for _, file := range changed.Files {
				if *withDiffs && !in.json {
					diff, err := api.Diff.Call(ctx, client, api.DiffRequest{Thread: args[0], Path: file.Path})
					if err != nil {
						diff.Text = err.Error()
					}
					text += "\n\n" + strings.TrimSuffix(diff.Text, "\n")
				}
			}
			return in.print(changed, text)
		})
	}
	return command
}

func (in *invocation) undoCommand() *cobra.Command {
	command := &cobra.Command{Use: "undo THREAD", Short: "Take back a thread's changes and no others; once more, to restore them", Args: cobra.ExactArgs(1)}
	uncertain := command.Flags().String("uncertain", "", "keep or revert the changes that something else may have made")
	command.RunE = func(command *cobra.Command, args []string) error {
		if *uncertain != "" && *uncertain != "keep" && *uncertain != "revert" {
			return helpers.Refusal("--uncertain takes keep or revert")
		}
		return in.withReader(command.Context(), func(client *api.Client) error {
			result, err := api.Undo.Call(command.Context(), client, api.UndoRequest{Thread: args[0], Uncertain: *uncertain})
			if err != nil {
				return err
			}
			text := map[bool]string{true: "Undone. The same command restores the changes.", false: "Restored."}[result.Undone]
			if len(result.Conflicts) == 0 {
				return in.print(result, strings.TrimSpace(fileList(result.Files)+"\n"+text))
			}
			message := "nothing was written, because of these conflicts:"
			for _, conflict := range result.Conflicts {
				message += "\n" + strings.TrimSpace(conflict.Path+": "+conflict.Reason+"\n"+conflict.Diff)
			}
			if result.Uncertain {
				message += "\nChoose with --uncertain keep or --uncertain revert."
			}
			return errors.Join(in.print(result, ""), errors.New(message))
		})
	}
	return command
}
