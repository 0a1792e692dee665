package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"fanout/app/internal/api"
	"fanout/app/internal/link"
	"fanout/helpers"
)

// treeWatcher follows a run to its end, and tells of each task's progress.
type treeWatcher struct {
	client  *link.Client
	asker   *asker
	footer  footer
	run     *helpers.TreeRun
	threads map[string]helpers.Thread
	// told is what was last said of each task, check and request.
	told map[string]string
	// answers is false where there is no terminal, but a running app in which the user can answer.
	answers bool
}

func newTreeWatcher(client *link.Client, run *helpers.TreeRun, owned bool) *treeWatcher {
	w := &treeWatcher{client: client, asker: newAsker(), run: run, threads: map[string]helpers.Thread{}, told: map[string]string{}}
	w.answers = owned || w.asker.input != nil
	return w
}

func (w *treeWatcher) tiers() (tiers []helpers.Thread) {
	for _, session := range w.run.Sessions {
		tiers = append(tiers, w.threads[session.Thread])
	}
	return tiers
}

func (w *treeWatcher) overBudget() bool {
	return w.run.Status == "stopped" && slices.ContainsFunc(w.tiers(), func(t helpers.Thread) bool { return t.OverBudget })
}

func (w *treeWatcher) watch(ctx context.Context) error {
	defer w.footer.clear()
	cursors, shown := api.SyncRequest{App: -1}, int64(-1)
	// Calls within this process do not fail when the context ends.
	for ctx.Err() == nil {
		state, err := api.Sync.Call(ctx, w.client, cursors)
		if err != nil {
			return err
		}
		if state.TreeCursor != shown || state.Epoch != cursors.Epoch {
			now, err := api.Tree.Call(ctx, w.client, api.TreeRequest{Thread: w.run.ID})
			if err != nil {
				return err
			} else if now == nil {
				return errors.New("the run was deleted")
			}
			w.run = now
		}
		settled := state.TreeCursor == shown
		cursors.Epoch, cursors.Threads, shown = state.Epoch, state.ThreadsCursor, state.TreeCursor
		for _, t := range state.Threads {
			w.threads[t.ID] = t
		}
		w.show(ctx)
		if w.run.Status != "starting" && w.run.Status != "running" {
			// One more round brings the threads as they were when the run ended.
			if settled {
				return nil
			}
			continue
		}
		if _, err := api.Wait.Call(ctx, w.client, api.Tick{Tick: state.Tick}); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (w *treeWatcher) show(ctx context.Context) {
	for _, task := range w.run.Tasks {
		for _, check := range task.Checks {
			line := ""
			if check.State == "failed" || check.State == "waived" {
				line = fmt.Sprintf("%-9s %s  check %s: %s", "", task.ID, check.State, oneLine(check.Command))
			}
			w.tell("check "+task.ID+" "+check.Command, line)
		}
		if task.Leaf && !slices.Contains([]string{"pending", "blocked", "skipped"}, string(task.State)) {
			w.tell("task "+task.ID, fmt.Sprintf("%-9s %s  %s  (%s)", task.State, task.ID, oneLine(task.Name), task.Session))
		}
	}
	for _, tier := range w.tiers() {
		line := ""
		if tier.Status == "failed" {
			line = tier.Name + " has failed: " + tier.Reason
		}
		w.tell("tier "+tier.ID, line)
	}
	open := openRequests(w.tiers())
	if len(open) > 0 {
		w.footer.clear()
	}
	if w.answers {
		w.asker.attend(ctx, w.client, open)
	}
	for _, request := range open {
		if !w.answers {
			w.tell("request "+request.ID, request.thread.Name+" waits for you, in the app or with `fanout answer`: "+request.Summary)
		}
	}
	if len(open) == 0 {
		w.footer.draw(w.standing())
	}
}

func (w *treeWatcher) tell(subject, line string) {
	if line != "" && line != w.told[subject] {
		w.footer.clear()
		tell(os.Stderr, "%s", line)
	}
	w.told[subject] = line
}

// standing is the tally, and what each tier at work is doing.
func (w *treeWatcher) standing() []string {
	lines := []string{"", tally(w.run) + ", " + usageOf(w.tiers()...).cost()}
	for _, tier := range w.tiers() {
		if tier.Status == "working" {
			lines = append(lines, "  "+tier.Name+": "+oneLine(tier.Activity.String()))
		}
	}
	return lines
}
