package tiers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/internal/tiers/tree"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const (
	// checkSeconds is the time-out of one acceptance command.
	checkSeconds = 1800
	// outputLimit is how many of the last bytes of its output are kept.
	outputLimit = 4000
)

// checksOf lists the acceptance commands of tasks that were not done before the run.
func (s *state) checksOf(tasks []string) (checks []check) {
	for _, id := range tasks {
		task := s.Tree.Task(id)
		for _, each := range task.Checks {
			if each.Command != "" && !task.Done {
				checks = append(checks, check{id, each.Command})
			}
		}
	}
	return checks
}

// unchecked says whether a command has neither passed nor been waived, as after an edit of a finished task.
func (s *state) unchecked() bool {
	return slices.ContainsFunc(s.Tree.Tasks, func(task tree.Task) bool {
		return slices.ContainsFunc(s.checksOf([]string{task.ID}), func(c check) bool { return !s.results[c].Passed && !s.waived[c] })
	})
}

// prepare makes a command an action of the shell tool, so that it is judged,
// confined and ended as an agent's command is.
func (r *run) prepare(ctx context.Context, dir, command string) (tool.Action, error) {
	r.mu.Lock()
	tools, mode := r.tools(dir), r.live.mode
	r.mu.Unlock()
	i := slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == "shell" })
	if i < 0 {
		return tool.Action{}, say.Errorf("there is no shell to run acceptance commands in")
	}
	args, err := json.Marshal(map[string]any{"command": command, "timeout_s": checkSeconds})
	if err != nil {
		return tool.Action{}, err
	}
	return tools[i].Prepare(ctx, tool.Env{Project: dir, Thread: r.id, Mode: mode, Background: ctx, Output: func(string) {}}, args)
}

// approve puts all of the tree's commands through the policy as one request of the first tier.
func (r *run) approve(ctx context.Context) error {
	var commands []string
	if err := r.update(func(tx txn) {
		tx.live.mode = tx.View(tx.id).Settings.Mode
		for _, task := range tx.Tree.Tasks {
			for _, each := range tx.checksOf([]string{task.ID}) {
				if !tx.waived[each] && !slices.Contains(commands, each.Command) {
					commands = append(commands, each.Command)
				}
			}
		}
	}); err != nil || commands == nil {
		return err
	}
	all := tool.Intent{Effect: tool.Command, Verb: "run", Subject: strings.Join(commands, "\n"), Sandboxed: true}
	var caution say.Text
	var asking []string
	for _, command := range commands {
		action, err := r.prepare(ctx, r.options.Project, command)
		if err != nil {
			return say.Errorf("the acceptance command %q cannot run: %w", text.Clip(command, 80), err)
		}
		all.Targets, caution = append(all.Targets, action.Targets...), cmp.Or(action.Caution, caution)
		all.Sandboxed, all.Insist = all.Sandboxed && action.Sandboxed, all.Insist || action.Insist
		all.Once, all.Secrets = all.Once || action.Once, append(all.Secrets, action.Secrets...)
		if action.Once {
			asking = append(asking, command)
		}
	}
	all.Caution = say.Sentences(say.F("These are the tree's acceptance commands. They run each time that a tier claims completion."), caution)
	r.show(func() { r.live.sandboxed, r.live.asking = all.Sandboxed, asking })
	if err := r.options.Engine.Approve(ctx, r.id, all); err != nil {
		return halt{say.F("The acceptance commands were not approved, so no tier was started. Approve them, or choose a mode that does not ask.")}
	}
	return nil
}

// runChecks runs the checks that the user has not waived, each command once, and refuses the claim if one fails.
func (r *run) runChecks(ctx context.Context, dir string, checks []check, judged *verdict) error {
	defer r.show(func() { r.live.checking = check{} })
	ran := map[string]result{}
	for _, each := range checks {
		var waived bool
		r.show(func() { waived, r.live.checking = r.waived[each], each })
		outcome, known := ran[each.Command]
		if waived {
			continue
		} else if !known {
			outcome = r.runCheck(ctx, dir, each.Command)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		outcome.check, outcome.Revision = each, judged.revision
		ran[each.Command], judged.results = outcome, append(judged.results, outcome)
	}
	var failures []say.Text
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, outcome := range judged.results {
		if !outcome.Passed && !r.waived[outcome.check] {
			failures = append(failures, say.F("The acceptance command of task %s failed:\n\n%s", outcome.Task, fence("$ "+outcome.Command+"\n"+outcome.Output)))
		}
	}
	if failures != nil {
		judged.fault = "acceptance-failed"
		judged.detail = paragraphs(say.F("Your claim of completion was refused."), paragraphs(failures[:min(len(failures), 8)]...))
	}
	return nil
}

func (r *run) runCheck(ctx context.Context, dir, command string) result {
	// What the command leaves running ends with it.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var outcome tool.Result
	action, err := r.prepare(ctx, dir, command)
	if err == nil && action.Once && !slices.Contains(r.live.asking, command) {
		err = errors.New("it would now flash a board or otherwise need approval each time, which it did not when it was approved")
	}
	if err == nil && r.live.sandboxed && !action.Sandboxed {
		err = errors.New("it was allowed only in the sandbox, and there is none here")
	}
	if err == nil {
		outcome, err = action.Run(ctx)
	}
	if err != nil {
		outcome = tool.Result{Text: "It could not run: " + err.Error(), Failed: true}
	}
	output := r.options.Engine.Hide(outcome.Text)
	if cut := len(output) - outputLimit; cut > 0 {
		output = "…" + output[cut:]
	}
	return result{Passed: !outcome.Failed, Output: strings.ToValidUTF8(output, "")}
}

// Waive lets a task complete though a command of its fails: the one given or,
// with none, each that has failed. A tier that was refused for it is judged again.
func (t *Runs) Waive(id, task, command string) error {
	r, err := t.find(id)
	if err != nil {
		return err
	}
	var waived []check
	err = r.update(func(tx txn) {
		if tx.Tree.Task(task) != nil {
			waived = where(tx.checksOf([]string{task}), func(c check) bool {
				outcome, ran := tx.results[c]
				return c.Command == command || command == "" && ran && !outcome.Passed
			})
		}
		for _, each := range waived {
			tx.record(record{Waived: &each})
			tx.announce(tx.top(), say.F("You waived a check of task %s: %s", task, each.Command))
		}
		for _, s := range tx.sessions {
			if waived == nil || s.refused == nil || tx.pending(s) {
				continue
			} else if tx.View(s.thread).Status.AtRest() {
				tx.record(record{Observed: &transition{Kind: completed, Session: s.SessionID, Tasks: tx.seenTasks(s), Text: s.refused.Evidence}})
			} else {
				tx.Deliver(s.thread, &thread.Input{Source: thread.Notice, Wake: true,
					Text: "The user has waived a failing check of task " + task + ". If nothing else is left, claim completion again."})
			}
		}
	})
	if err == nil && waived == nil {
		return say.Refuse("task %q has no such failed acceptance command to waive", task)
	}
	return err
}
