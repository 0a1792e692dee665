package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"fanout/app/internal/api"
	"fanout/app/internal/link"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

func (in *invocation) runCommand() *cobra.Command {
	command := &cobra.Command{Use: "run PROMPT", Short: "Run until the thread and its helpers are at rest, and print the answer"}
	settings := addSettingFlags(command, true)
	existing := command.Flags().String("thread", "", "continue this thread; with no prompt, from where it paused or stopped")
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx, prompt := command.Context(), strings.Join(args, " ")
		if strings.TrimSpace(prompt) == "" && (len(args) > 0 || *existing == "") {
			return say.Refuse("the prompt is empty")
		}
		if *existing == "" {
			// A running app's own choices do not leak into a script's run.
			settings.Mode = cmp.Or(settings.Mode, tool.ModeDefault)
			settings.defaultModel()
		}
		in.noteUntrusted()
		return in.withProject(ctx, func(client *link.Client) error {
			f := &follower{client: client, asker: newAsker(), cursors: api.SyncRequest{App: -1, Family: true}, activity: map[string]string{}}
			if err := f.begin(ctx, *existing, settings.changes(), prompt); err != nil {
				return err
			}
			err := f.follow(ctx)
			if ctx.Err() != nil {
				return f.interrupt(context.WithoutCancel(ctx), in.attached())
			}
			if err == nil {
				err = in.conclude(f)
			}
			in.linger(ctx)
			return err
		})
	}
	return command
}

func (in *invocation) linger(ctx context.Context) {
	in.app.Linger(ctx, func() {
		tell(os.Stderr, "This run is over, but others are using the project through it. Staying until they are done; Ctrl-C quits.")
	})
}

func (in *invocation) conclude(f *follower) error {
	main := f.main()
	if err := in.print(map[string]any{"thread": main.ID, "status": main.Status, "answer": f.answer, "usage": usageOf(main), "total": usageOf(f.threads...)}, f.answer); err != nil {
		return err
	}
	if main.OverBudget {
		return fmt.Errorf("%s To go on: fanout run --thread %s [--budget DOLLARS]", main.Reason, main.ID)
	} else if main.Status == "failed" || main.Status == "stopped" {
		return errors.New(main.Reason)
	}
	return nil
}

const goOn = " Spend as much again?"
