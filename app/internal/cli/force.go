package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"fanout/app/internal/api"
)

func forceFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("force", false, "stop even if that cuts a flash command short")
}

// suggestForce adds the way round a stop that was refused for a flash command.
func suggestForce(err error) error {
	if err != nil && api.ProblemOf(err).Code == api.CodeBusy {
		return fmt.Errorf("%v; wait for it, or use `fanout stop --force` or `fanout down --force`", err)
	}
	return err
}
