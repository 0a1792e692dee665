package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fanout/app/internal/api"
	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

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
