package cli

import (
	"fmt"
	"strings"

	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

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
	if lines = append(lines, say.Strings(run.Notes)...); run.Commands != nil {
		lines = append(lines, "To take it further:", "  "+strings.Join(run.Commands, "\n  "))
	}
	return strings.Join(lines, "\n")
}
