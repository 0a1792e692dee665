package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"fanout/app/internal/api"
	"fanout/helpers"
	"fanout/helpers/text"
)

// treeWatcher follows a run to its end, and tells of each task's progress.
type treeWatcher struct {
	watch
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

func (w *treeWatcher) follow() error {
	defer w.clearFooter()
	// Calls within this process do not fail when the context ends.
	for shown := int64(-1); w.ctx.Err() == nil; {
		epoch := w.cursors.Epoch
		state, err := w.sync()
		if err != nil {
			return err
		}
		settled := state.TreeCursor == shown
		if shown = state.TreeCursor; !settled || state.Epoch != epoch {
			now, err := ask(w.invocation, api.Tree, api.TreeRequest{Thread: w.run.ID})
			if now == nil {
				return cmp.Or(err, errors.New("the run was deleted"))
			}
			w.run = now
		}
		if w.show(); w.run.Status == "starting" || w.run.Status == "running" {
			err = w.wait()
		} else if settled {
			// The last round has brought the threads as they were when the run ended.
			if w.clearFooter(); !w.overBudget() || !w.spendsAgain(w.run.Reason) {
				return nil
			}
			shown, err = -1, w.resume(w.run.ID)
		}
		if err != nil {
			return err
		}
	}
	return w.ctx.Err()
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
	if w.input != nil || !w.joined {
		w.attend(w.ctx, w.client, open)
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
