package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"fanout/app/internal/api"
	"fanout/app/internal/link"
)

func (in *invocation) adoptCommand() *cobra.Command {
	return &cobra.Command{
		Use: "adopt [FORMER_DIR]", Short: "Bring a moved project's threads over from where it was, or list such places", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				orphans, text := in.app.Orphans(), "No folder that has gone has threads."
				if len(orphans) > 0 {
					text = strings.Join(orphans, "\n")
				}
				return in.print(map[string]any{"folders": orphans}, text)
			}
			return in.withReader(command.Context(), func(*link.Client) error {
				return in.finish(api.Empty{}, in.app.Adopt(command.Context(), args[0]))
			})
		},
	}
}
