package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"fanout/app/internal/api"
	"fanout/app/internal/project"
	"fanout/app/internal/tools/files"
	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/text"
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
		start.File = files.Path(in.dir, fromHere(args[0]))
		planned, err := helpers.PlanTree(start.File, *workers, in.app.Config.Encoding())
		if err != nil {
			return err
		} else if *dry {
			return in.printPlan(planned)
		}
		// A run that continues keeps whatever is not given again.
		start.Changes = settings()
		start.Defaults = project.Changes{Mode: new(tool.ModeDefault), Model: callersModel()}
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
	return w.conclude()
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

// treeWatcher follows a run to its end, and tells of each task's progress.
type treeWatcher struct {
	*watch
	run *helpers.TreeRun
	// joined says that the run is in a running app, where the user can answer if there is no terminal.
	joined bool
}

func (w *treeWatcher) tiers() (tiers []helpers.Thread) {
	for _, session := range w.run.Sessions {
		if i, known := w.places[session.Thread]; known {
			tiers = append(tiers, w.threads[i])
		}
	}
	return tiers
}

func (w *treeWatcher) overBudget() bool {
	return w.run.Status == "stopped" && slices.ContainsFunc(w.tiers(), func(t helpers.Thread) bool { return t.OverBudget })
}

func (w *treeWatcher) follow() {
	defer w.clearFooter()
	for shown := int64(-1); w.going(); {
		epoch := w.cursors.Epoch
		state := w.sync()
		settled := state.TreeCursor == shown
		if shown = state.TreeCursor; !settled || state.Epoch != epoch {
			if w.run = ask(w.invocation, api.Tree, api.TreeRequest{Thread: w.run.ID}); w.run == nil {
				w.err = cmp.Or(w.err, errors.New("the run was deleted"))
				return
			}
		}
		if w.show(); w.run.Status == "starting" || w.run.Status == "running" {
			w.wait()
		} else if settled {
			// The last round has brought the threads as they were when the run ended.
			if w.clearFooter(); !w.overBudget() || !w.spendsAgain(w.run.ID, w.run.Reason) {
				return
			}
			shown = -1
		}
	}
}

func (w *treeWatcher) show() {
	for _, task := range w.run.Tasks {
		for _, check := range task.Checks {
			line := ""
			if check.State == "failed" || check.State == "waived" {
				line = fmt.Sprintf("%-9s %s  check %s: %s", "", task.ID, check.State, text.OneLine(check.Command))
			}
			w.update("check "+task.ID+" "+check.Command, line)
		}
		if task.Leaf && !slices.Contains([]string{"pending", "blocked", "skipped"}, string(task.State)) {
			w.update("task "+task.ID, fmt.Sprintf("%-9s %s  %s  (%s)", task.State, task.ID, text.OneLine(task.Name), task.Session))
		}
	}
	for _, tier := range w.tiers() {
		line := ""
		if tier.Status == "failed" {
			line = tier.Name + " has failed: " + tier.Reason.String()
		}
		w.update("tier "+tier.ID, line)
	}
	open := openRequests(w.tiers())
	if len(open) > 0 {
		w.clearFooter()
	}
	if w.lines != nil || !w.joined {
		w.attend(open)
	} else {
		for _, request := range open {
			w.update("request "+request.ID, fmt.Sprint(request.thread.Name, " waits for you, in the app or with `fanout answer`: ", request.Summary))
		}
	}
	if len(open) == 0 {
		w.drawFooter(w.standing())
	}
}

// standing is the tally, and what each tier at work is doing.
func (w *treeWatcher) standing() []string {
	lines := []string{"", tally(w.run) + ", " + usageOf(w.tiers()...).cost()}
	for _, tier := range w.tiers() {
		if tier.Status == "working" {
			lines = append(lines, "  "+tier.Name+": "+text.OneLine(tier.Activity.String()))
		}
	}
	return lines
}

func (w *treeWatcher) conclude() error {
	if w.err != nil {
		return w.err
	}
	total, publish := usageOf(w.tiers()...), w.run.Publish
	asking := !publish && w.run.Remote != "" && w.lines != nil
	if asking {
		// The evidence comes before the question.
		if !w.json {
			fmt.Println(plain(summary(w.run, total)))
		}
		publish = w.confirm(fmt.Sprintf("Push %s to %s and open a pull request?", w.run.Branch, w.run.Remote))
	}
	// With --pr, this is left to do only for a run that was joined just as it ended.
	if publish && w.run.Remote != "" && (asking || w.run.Reason.IsZero()) {
		if published, err := api.Publish.Call(w.ctx, w.server, api.TreeRequest{Thread: w.run.ID}); err != nil {
			w.run.Reason = say.F("The pull request was not opened: %s", err)
		} else {
			w.run = published
		}
	}
	text := summary(w.run, total)
	if asking {
		text = strings.Join(pullRequestLines(w.run), "\n")
	}
	if err := w.print(struct {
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

func tally(run *helpers.TreeRun) string {
	var done, all int
	for _, task := range run.Tasks {
		if !task.Leaf {
			continue
		}
		if all++; task.State == "done" || task.State == "skipped" {
			done++
		}
	}
	return fmt.Sprintf("%d of %d tasks done", done, all)
}

// opening tells what to know before any money is spent.
func opening(run *helpers.TreeRun, workers int) string {
	lines := []string{fmt.Sprintf("%s: depth %d, %s", run.Name, run.Depth, tally(run))}
	if run.Sessions[0].Complete && run.Tasks[0].State != "skipped" {
		return lines[0] + "\nThis tree's run has already completed; --afresh starts a new one."
	}
	if has := run.Workers(); workers > 0 && has != workers {
		lines = append(lines, fmt.Sprintf("--workers %d is ignored: this run has %d.", workers, has))
	}
	lines = append(lines, fmt.Sprintf("It uses %s in the mode %s.", run.Settings.Model, run.Settings.Mode))
	if run.Publish {
		lines = append(lines, "It ends with a push and a pull request; --pr=false takes that back.")
	}
	return strings.Join(append(lines, say.Strings(run.Notes)...), "\n")
}

func pullRequestLines(run *helpers.TreeRun) []string {
	if run.PullRequest == "" {
		return nil
	}
	return []string{"Pull request: " + run.PullRequest}
}

// summary tells how a run ended: its tasks, their evidence, its branch and its cost.
func summary(run *helpers.TreeRun, total listedUsage) string {
	lines := []string{fmt.Sprintf("%s: %s, %s", run.Name, run.Status, tally(run)), ""}
	for _, task := range run.Tasks {
		indent := strings.Repeat("  ", task.Depth-1)
		lines = append(lines, fmt.Sprintf("%-9s %s%s  %s", task.State, indent, task.ID, text.OneLine(task.Name)))
		detail := func(label, said string) {
			lines = append(lines, fmt.Sprintf("%-9s %s  %s: %s", "", indent, label, text.OneLine(said)))
		}
		for _, check := range task.Checks {
			if check.Command != "" && task.State != "skipped" {
				detail(string(check.State), check.Command)
			}
		}
		if !task.Evidence.IsZero() {
			detail("evidence", task.Evidence.String())
		}
	}
	lines = append(lines, "")
	if run.Branch != "" {
		lines = append(lines, "Branch: "+run.Branch)
	}
	lines = append(lines, pullRequestLines(run)...)
	lines = append(lines, fmt.Sprintf("Used: %d tokens in, %d out, %s", total.InputTokens, total.OutputTokens, total.cost()))
	if lines = append(lines, say.Strings(run.Notes)...); len(run.Commands) > 0 {
		lines = append(lines, "To take it further:", "  "+strings.Join(run.Commands, "\n  "))
	}
	return strings.Join(lines, "\n")
}
