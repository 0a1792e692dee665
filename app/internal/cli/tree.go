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
	"fanout/app/internal/link"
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
	command.RunE = func(command *cobra.Command, args []string) error {
		dir, err := in.dir()
		switch {
		case err != nil:
			return err
		case *workers == 0:
			return say.Refuse("--workers is from 1 to 4")
		case *idle <= 0:
			return say.Refuse("--idle must be more than 0, such as 60s")
		}
		if start.File = fromHere(args[0]); !filepath.IsAbs(start.File) {
			start.File = filepath.Join(dir, start.File)
		}
		planned, err := helpers.PlanTree(start.File, *workers)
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
		return in.withProject(command.Context(), func(client *link.Client) error { return in.up(command.Context(), client, start) })
	}
	return command
}

func (in *invocation) printPlan(run helpers.TreeRun) error {
	var protocols []any
	text := []string{fmt.Sprintf("%s: depth %d", run.Name, run.Depth)}
	for _, session := range run.Sessions {
		protocols, text = append(protocols, session.Protocol), append(text, session.String())
	}
	return in.print(map[string]any{"depth": run.Depth, "sessions": protocols}, strings.Join(text, "\n\n"))
}

func (in *invocation) up(ctx context.Context, client *link.Client, start project.UpRequest) error {
	started, err := api.Up.Call(ctx, client, start)
	if err != nil {
		return err
	}
	tell(os.Stderr, "%s", opening(started, start.Workers))
	owned := !in.attached()
	w := newTreeWatcher(client, started, owned)
	for err = w.watch(ctx); err == nil && w.overBudget() && w.asker.confirm(ctx, w.run.Reason+goOn); err = w.watch(ctx) {
		if _, err := api.Resume.Call(ctx, client, api.ThreadRequest{Thread: w.run.ID}); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		// It fails if the run has just ended by itself.
		if _, err := api.Down.Call(context.WithoutCancel(ctx), client, api.DownRequest{Force: owned}); err != nil && api.ProblemOf(err).Code == api.CodeBusy {
			return suggestForce(err)
		}
		return errors.New("interrupted; the same command continues the run")
	}
	if err == nil {
		err = in.concludeRun(ctx, w)
	}
	in.linger(ctx)
	return err
}

func (in *invocation) concludeRun(ctx context.Context, w *treeWatcher) error {
	total, publish := usageOf(w.tiers()...), w.run.Publish
	ask := !publish && w.run.Remote != "" && w.asker.input != nil
	if ask {
		// The evidence comes before the question.
		if !in.json {
			tell(os.Stdout, "%s", summary(w.run, total))
		}
		publish = w.asker.confirm(ctx, fmt.Sprintf("Push %s to %s and open a pull request?", w.run.Branch, w.run.Remote))
	}
	// With --pr, this is left to do only for a run that was joined just as it ended.
	if publish && w.run.Remote != "" && (ask || w.run.Reason == "") {
		if published, err := api.Publish.Call(ctx, w.client, api.TreeRequest{Thread: w.run.ID}); err != nil {
			w.run.Reason = "The pull request was not opened: " + err.Error()
		} else {
			w.run = published
		}
	}
	text := summary(w.run, total)
	if ask {
		text = strings.Join(pullRequestLines(w.run), "\n")
	}
	if err := in.print(struct {
		*helpers.TreeRun
		Total listedUsage `json:"total"`
	}{w.run, total}, text); err != nil {
		return err
	}
	if w.overBudget() {
		return fmt.Errorf("%s To go on, run the same command, with --budget DOLLARS for another amount", w.run.Reason)
	} else if w.run.Status != "completed" {
		return fmt.Errorf("the run has %s. %s", w.run.Status, w.run.Reason)
	} else if w.run.Reason != "" {
		return errors.New(w.run.Reason)
	}
	return nil
}

func (in *invocation) downCommand() *cobra.Command {
	var force *bool
	down := &cobra.Command{
		Use: "down", Short: "Stop the task tree that is running, and all its processes", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return in.withReader(command.Context(), func(client *link.Client) error {
				stopped, err := api.Down.Call(command.Context(), client, api.DownRequest{Force: *force})
				if err != nil {
					return suggestForce(err)
				}
				tell(os.Stderr, "Stopped %s, with %s. `fanout up` continues it.", stopped.Name, tally(stopped))
				return in.print(stopped, "")
			})
		},
	}
	force = forceFlag(down)
	return down
}

func (in *invocation) waiveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "waive TASK [COMMAND]", Short: "Let a task complete though its acceptance commands, or the one named, fail", Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			return in.withReader(command.Context(), func(client *link.Client) error {
				return in.finish(api.Waive.Call(command.Context(), client, api.WaiveRequest{Task: args[0], Command: cmp.Or(args[1:]...)}))
			})
		},
	}
}
