package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fanout/app/internal/api"
	"fanout/app/internal/project"
	"fanout/helpers"
	"fanout/helpers/tool"
)

// follower watches one thread and its helpers, and tells of their progress.
type follower struct {
	watch
	// rowsTold is the number of rows that need no telling.
	rowsTold int
	// answer is the latest prose, and untold says that nothing has followed it yet.
	answer string
	untold bool
}

func (f *follower) main() helpers.Thread { return f.threads[0] }

func (f *follower) begin(existing string, changes project.Changes, prompt string) error {
	if f.cursors.Family = true; existing == "" {
		created, err := ask(f.invocation, api.New, api.NewRequest{Message: typed(prompt), Changes: changes})
		f.cursors.Thread = created.ID
		return err
	}
	found, err := ask(f.invocation, api.Find, api.ThreadRequest{Thread: existing})
	if err != nil {
		return err
	}
	f.cursors.Thread = found.ID
	rows, err := f.syncRows()
	if err != nil {
		return err
	}
	if len(rows) > 0 {
		f.rowsTold = rows[len(rows)-1].Index + 1
	}
	if changes.Mode == nil && found.Mode != tool.ModeDefault {
		tell("This thread is in mode %s; --mode changes that.", found.Mode)
	}
	f.leave(openRequests(f.threads))
	if _, err := ask(f.invocation, api.Configure, api.ConfigureRequest{Thread: found.ID, Changes: changes}); err != nil {
		return err
	}
	if prompt == "" {
		return f.resume(found.ID)
	}
	_, err = ask(f.invocation, api.Send, api.SendRequest{Thread: found.ID, Message: typed(prompt), Budget: changes.Budget})
	return err
}

func (f *follower) syncRows() ([]helpers.Row, error) {
	state, err := f.sync()
	if state.Timeline == nil {
		return nil, cmp.Or(err, errors.New("the project was closed"))
	}
	f.cursors.Rows = state.Timeline.Cursor
	return state.Timeline.Rows, nil
}

func (f *follower) follow() error {
	for f.ctx.Err() == nil {
		rows, err := f.syncRows()
		if err != nil {
			return err
		}
		f.tell(rows)
		for _, t := range f.threads {
			if t.Status == "working" && fmt.Sprint(t.Activity) != f.told[t.ID] {
				f.told[t.ID] = fmt.Sprint(t.Activity)
				tell("%s", strings.Join(t.Doing(), "\n"))
			}
		}
		if slices.ContainsFunc(f.threads, func(t helpers.Thread) bool { return !t.Status.AtRest() }) {
			f.attend(f.ctx, f.client, openRequests(f.threads))
			err = f.wait()
		} else if f.main().OverBudget && f.spendsAgain(f.main().Reason) {
			err = f.resume(f.main().ID)
		} else {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return f.ctx.Err()
}

// tell prints new rows as progress. Prose is held back until something follows
// it, since the last goes to standard output instead.
func (f *follower) tell(rows []helpers.Row) {
	for _, row := range rows {
		if row.Index < f.rowsTold {
			continue
		}
		f.rowsTold = row.Index + 1
		if slices.Contains([]string{"user", "reasoning", "tools", "failed", "stopped"}, string(row.Kind)) {
			continue
		}
		if f.untold {
			tell("%s", f.answer)
		}
		if f.untold = row.Kind == "prose"; f.untold {
			f.answer = row.Text
		} else {
			heading, _, _ := strings.Cut(row.String(), "\n")
			tell("%s", heading)
		}
	}
}

// interrupt handles Ctrl-C. Closing interrupts an owner's threads; another app's must be told.
func (f *follower) interrupt() (err error) {
	if f.attached() {
		_, err = api.Stop.Call(context.WithoutCancel(f.ctx), f.client, api.StopRequest{Thread: f.cursors.Thread, All: true})
	}
	return errors.Join(errors.New("interrupted; continue with --thread "+f.cursors.Thread), suggestForce(err))
}
