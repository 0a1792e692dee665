package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"fanout/app/internal/api"
	"fanout/app/internal/project"
	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

func (in *invocation) upCommand() *cobra.Command {
	command := &cobra.Command{Use: "up TREE", Short: "Run a task tree as Manager and Worker tiers, or continue its run", Args: cobra.ExactArgs(1)}
	settings, flags := addSettingFlags(command, false), command.Flags()
	var start project.UpRequest
	workers := flags.Int("workers", 1, "how many Workers run side by side, from 1 to 4")
	publish := flags.Bool("pr", false, "push the branch and open a pull request at the end, without asking")
	flags.BoolVar(&start.Afresh, "afresh", false, "start a new run even if this tree has one")
	idle := flags.Duration("idle", time.Minute, "how long a tier may be idle before it is nudged")
	dry := flags.Bool("dry-run", false, "print the tiers' protocols and start nothing")
	return runs(command, in.findFolder, func(args []string) error {
		switch {
		case *workers == 0:
			return say.Refuse("--workers is from 1 to 4")
		case *idle <= 0:
			return say.Refuse("--idle must be more than 0, such as 60s")
		}
		if start.File = fromHere(args[0]); !filepath.IsAbs(start.File) {
			start.File = filepath.Join(in.dir, start.File)
		}
		planned, err := helpers.PlanTree(start.File, *workers, in.app.Config.Encoding())
		if err != nil {
			return err
		} else if *dry {
			return in.printPlan(planned)
		}
		// A run that continues keeps whatever is not given again.
		start.Changes = settings.changes()
		start.Defaults = project.Changes{Mode: new(tool.ModeDefault), Model: given(os.Getenv("FANOUT_MODEL"))}
		if flags.Changed("workers") {
			start.Workers = *workers
		}
		if flags.Changed("idle") {
			start.IdleSeconds = idle.Seconds()
		}
		if flags.Changed("pr") {
			start.Publish = publish
		}
		return in.up(start)
	})
}

func (in *invocation) printPlan(run helpers.TreeRun) error {
	var protocols []any
	text := []string{fmt.Sprintf("%s: depth %d", run.Name, run.Depth)}
	for _, session := range run.Sessions {
		protocols, text = append(protocols, session.Protocol), append(text, session.String())
	}
	return in.print(map[string]any{"depth": run.Depth, "sessions": protocols}, strings.Join(text, "\n\n"))
}

func (in *invocation) up(start project.UpRequest) error {
	in.err = in.open()
	w := &treeWatcher{in.newWatch(), ask(in, api.Up, start), in.attached()}
	if in.err != nil {
		return in.err
	}
	tell("%s", opening(w.run, start.Workers))
	if w.follow(); in.ctx.Err() != nil {
		// It fails if the run has just ended by itself.
		if _, err := api.Down.Call(context.WithoutCancel(in.ctx), in.server, api.DownRequest{Force: !in.attached()}); err != nil && api.ProblemOf(err).Code == api.CodeBusy {
			return err
		}
		return errors.New("interrupted; the same command continues the run")
	}
	defer w.linger()
	if in.err != nil {
		return in.err
	}
	return in.concludeRun(w)
}

func (in *invocation) concludeRun(w *treeWatcher) error {
	total, publish := usageOf(w.tiers()...), w.run.Publish
	asking := !publish && w.run.Remote != "" && w.lines != nil
	if asking {
		// The evidence comes before the question.
		if !in.json {
			fmt.Println(plain(summary(w.run, total)))
		}
		publish = w.confirm(fmt.Sprintf("Push %s to %s and open a pull request?", w.run.Branch, w.run.Remote))
	}
	// With --pr, this is left to do only for a run that was joined just as it ended.
	if publish && w.run.Remote != "" && (asking || w.run.Reason.IsZero()) {
		if published, err := api.Publish.Call(in.ctx, in.server, api.TreeRequest{Thread: w.run.ID}); err != nil {
			w.run.Reason = say.F("The pull request was not opened: %s", err)
		} else {
			w.run = published
		}
	}
	text := summary(w.run, total)
	if asking {
		text = strings.Join(pullRequestLines(w.run), "\n")
	}
	if err := in.print(struct {
		*helpers.TreeRun
		Total listedUsage `json:"total"`
	}{w.run, total}, text); err != nil {
		return err
	} else if w.overBudget() {
		return fmt.Errorf("%s To go on, run the same command, with --budget DOLLARS for another amount", w.run.Reason)
	} else if w.run.Status != "completed" {
		return fmt.Errorf("the run has %s. %s", w.run.Status, w.run.Reason)
	} else if !w.run.Reason.IsZero() {
		return errors.New(w.run.Reason.String())
	}
	return nil
}

func (in *invocation) downCommand() *cobra.Command {
	command := &cobra.Command{Use: "down", Short: "Stop the task tree that is running, and all its processes", Args: cobra.NoArgs}
	force := command.Flags().Bool("force", false, forceUsage)
	return runs(command, in.openBriefly, func([]string) error {
		stopped := ask(in, api.Down, api.DownRequest{Force: *force})
		if stopped != nil {
			tell("Stopped %s, with %s. `fanout up` continues it.", stopped.Name, tally(stopped))
		}
		return in.print(stopped, "")
	})
}

func (in *invocation) waiveCommand() *cobra.Command {
	command := &cobra.Command{Use: "waive TASK [COMMAND]", Short: "Let a task complete though its acceptance commands, or the one named, fail", Args: cobra.RangeArgs(1, 2)}
	return runs(command, in.openBriefly, func(args []string) error {
		return in.finish(ask(in, api.Waive, api.WaiveRequest{Task: args[0], Command: cmp.Or(args[1:]...)}))
	})
}
