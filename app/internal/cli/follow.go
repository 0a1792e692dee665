package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"fanout/app/internal/api"
	"fanout/app/internal/link"
	"fanout/app/internal/project"
	"fanout/helpers"
	"fanout/helpers/tool"
)

// follower watches one thread and its helpers, and tells of their progress.
type follower struct {
	client  *link.Client
	asker   *asker
	cursors api.SyncRequest
	tick    int64
	// threads are the followed thread and its helpers.
	threads []helpers.Thread
	// told is the number of rows that need no telling.
	told int
	// activity is what each thread was last said to be doing.
	activity map[string]string
	// answer is the latest prose, and untold says that nothing has followed it yet.
	answer string
	untold bool
}

func (f *follower) main() helpers.Thread { return f.threads[0] }

func (f *follower) begin(ctx context.Context, existing string, changes project.Changes, prompt string) error {
	if existing == "" {
		created, err := api.New.Call(ctx, f.client, api.NewRequest{Message: typed(prompt), Changes: changes})
		f.cursors.Thread = created.ID
		return err
	}
	found, err := api.Find.Call(ctx, f.client, api.ThreadRequest{Thread: existing})
	if err != nil {
		return err
	}
	f.cursors.Thread = found.ID
	rows, err := f.sync(ctx)
	if err != nil {
		return err
	}
	if len(rows) > 0 {
		f.told = rows[len(rows)-1].Index + 1
	}
	if changes.Mode == nil && found.Mode != tool.ModeDefault {
		tell(os.Stderr, "This thread is in mode %s; --mode changes that.", found.Mode)
	}
	f.asker.leave(openRequests(f.threads))
	if _, err := api.Configure.Call(ctx, f.client, api.ConfigureRequest{Thread: found.ID, Changes: changes}); err != nil {
		return err
	}
	if prompt == "" {
		return f.resume(ctx)
	}
	_, err = api.Send.Call(ctx, f.client, api.SendRequest{Thread: found.ID, Message: typed(prompt), Budget: changes.Budget})
	return err
}

func (f *follower) resume(ctx context.Context) error {
	_, err := api.Resume.Call(ctx, f.client, api.ThreadRequest{Thread: f.cursors.Thread})
	return err
}

func (f *follower) sync(ctx context.Context) ([]helpers.Row, error) {
	state, err := api.Sync.Call(ctx, f.client, f.cursors)
	if err != nil {
		return nil, err
	}
	if state.Timeline == nil {
		return nil, errors.New("the project was closed")
	}
	f.tick, f.cursors.Epoch, f.cursors.Threads, f.cursors.Rows = state.Tick, state.Epoch, state.ThreadsCursor, state.Timeline.Cursor
	for _, t := range family(state.Threads, f.cursors.Thread) {
		i := slices.IndexFunc(f.threads, func(known helpers.Thread) bool { return known.ID == t.ID })
		if i < 0 {
			i, f.threads = len(f.threads), append(f.threads, helpers.Thread{})
		}
		f.threads[i] = t
	}
	return state.Timeline.Rows, nil
}

func (f *follower) follow(ctx context.Context) error {
	for ctx.Err() == nil {
		rows, err := f.sync(ctx)
		if err != nil {
			return err
		}
		f.tell(rows)
		f.tellActivity()
		if !slices.ContainsFunc(f.threads, func(t helpers.Thread) bool { return !t.Status.AtRest() }) {
			if !f.main().OverBudget || !f.asker.confirm(ctx, f.main().Reason+goOn) {
				return nil
			} else if err := f.resume(ctx); err != nil {
				return err
			}
			continue
		}
		f.asker.attend(ctx, f.client, openRequests(f.threads))
		if _, err := api.Wait.Call(ctx, f.client, api.Tick{Tick: f.tick}); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// tell prints new rows as progress. Prose is held back until something follows
// it, since the last goes to standard output instead.
func (f *follower) tell(rows []helpers.Row) {
	for _, row := range rows {
		if row.Index < f.told {
			continue
		}
		f.told = row.Index + 1
		if slices.Contains([]string{"user", "reasoning", "tools", "failed", "stopped"}, string(row.Kind)) {
			continue
		}
		if f.untold {
			tell(os.Stderr, "%s", f.answer)
		}
		if f.untold = row.Kind == "prose"; f.untold {
			f.answer = row.Text
		} else {
			heading, _, _ := strings.Cut(row.String(), "\n")
			tell(os.Stderr, "%s", heading)
		}
	}
}

func (f *follower) tellActivity() {
	for _, t := range f.threads {
		if t.Status == "working" && t.Activity.String() != f.activity[t.ID] {
			f.activity[t.ID] = t.Activity.String()
			tell(os.Stderr, "%s", strings.Join(t.Doing(), "\n"))
		}
	}
}

// interrupt handles Ctrl-C. Closing interrupts an owner's threads; another app's must be told.
func (f *follower) interrupt(ctx context.Context, attached bool) (err error) {
	if attached {
		_, err = api.Stop.Call(ctx, f.client, api.StopRequest{Thread: f.cursors.Thread, All: true})
	}
	return errors.Join(errors.New("interrupted; continue with --thread "+f.cursors.Thread), suggestForce(err))
}
