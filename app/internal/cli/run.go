package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

func (in *invocation) runCommand() *cobra.Command {
	command := &cobra.Command{Use: "run PROMPT", Short: "Run until the thread and its helpers are at rest, and print the answer"}
	settings := addSettingFlags(command, true)
	existing := command.Flags().String("thread", "", "continue this thread; with no prompt, from where it paused or stopped")
	return runs(command, in.findFolder, func(args []string) error {
		prompt := strings.Join(args, " ")
		if strings.TrimSpace(prompt) == "" && (len(args) > 0 || *existing == "") {
			return say.Refuse("the prompt is empty")
		}
		if *existing == "" {
			// A running app's own choices do not leak into a script's run.
			settings.Mode = cmp.Or(settings.Mode, tool.ModeDefault)
			settings.defaultModel()
		}
		in.noteUntrusted()
		if err := in.open(); err != nil {
			return err
		}
		f := &follower{watch: in.newWatch()}
		if err := f.begin(*existing, settings.changes(), prompt); err != nil {
			return err
		}
		err := f.follow()
		if in.ctx.Err() != nil {
			return f.interrupt()
		} else if err == nil {
			err = in.conclude(f)
		}
		in.linger()
		return err
	})
}

func (in *invocation) linger() {
	in.app.Linger(in.ctx, func() {
		tell("This run is over, but others are using the project through it. Staying until they are done; Ctrl-C quits.")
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
		return errors.New(main.Reason.String())
	}
	return nil
}
