package changes

import (
	"context"
	"path/filepath"
	"slices"

	"fanout/app/internal/tools/shell"
	"fanout/helpers/tool"
)

// run is a command that may be changing files. There is a scan whenever one
// starts or ends, so the same runs answer for all that a scan finds.
type run struct {
	env tool.Env
	// gone is set once the call has returned and left processes behind.
	gone <-chan struct{}
}

func (t *Tracker) command(ctx context.Context, env tool.Env, action tool.Action) (tool.Result, error) {
	r := &run{env: env}
	if err := t.begin(ctx, r); err != nil {
		return tool.Result{}, err
	}
	var gone <-chan struct{}
	defer func() { t.end(r, gone) }()
	return action.Run(shell.WithLinger(ctx, func(c <-chan struct{}) { gone = c }))
}

// Watch lays what changes from now on to a call that another program runs. end marks the
// call's return; if gone is not nil, the call has left processes that last until it closes.
func (t *Tracker) Watch(ctx context.Context, env tool.Env) (end func(gone <-chan struct{}), err error) {
	r := &run{env: env}
	if err := t.begin(ctx, r); err != nil {
		return nil, err
	}
	return func(gone <-chan struct{}) { t.end(r, gone) }, nil
}

func (t *Tracker) begin(ctx context.Context, r *run) error {
	if err := t.lockUnless(ctx); err != nil {
		return err
	}
	defer t.unlock()
	if len(t.runs) > 0 {
		t.catchUp()
	} else {
		t.scan(ctx)
	}
	if ctx.Err() == nil {
		t.runs = append(t.runs, r)
	}
	return ctx.Err()
}

func (t *Tracker) end(r *run, gone <-chan struct{}) {
	t.lock()
	defer t.unlock()
	t.catchUp()
	if r.gone = gone; gone == nil {
		t.runs = slices.DeleteFunc(t.runs, func(other *run) bool { return other == r })
		return
	}
	go func() {
		select {
		case <-gone:
			t.Reap()
		case <-t.closing:
		}
	}()
}

func (r *run) over() bool { return isClosed(r.gone) }

// Reap records the last changes of processes that outlived their calls and have now ended.
func (t *Tracker) Reap() {
	t.lock()
	defer t.unlock()
	if slices.ContainsFunc(t.runs, (*run).over) {
		t.catchUp()
	}
}

// catchUp records what the runs have changed since the last scan. Nothing stops
// it, since a stopped command's changes count too.
func (t *Tracker) catchUp() {
	if len(t.runs) > 0 {
		// One that ends during the scan may write behind it, and needs another.
		going := slices.DeleteFunc(slices.Clone(t.runs), (*run).over)
		t.scan(context.Background())
		t.runs = going
	}
}

// attribute gives changes to each thread that has a run.
func (t *Tracker) attribute(found []tool.Change) {
	if len(found) == 0 {
		return
	}
	for _, c := range found {
		t.store.pin(c.Before)
		t.store.pin(c.After)
	}
	t.store.flush()
	threads := map[string]*run{}
	for _, r := range t.runs {
		if threads[r.env.Thread] == nil || r.gone == nil {
			threads[r.env.Thread] = r
		}
	}
	for _, r := range threads {
		own := slices.Clone(found)
		for i := range own {
			own[i].Scanned, own[i].Uncertain = true, len(threads) > 1 || r.gone != nil
		}
		r.env.Record(own)
	}
}

// excuse keeps a write that Fanout itself made from being laid to the runs.
// What they had done to the file until then is still theirs.
func (t *Tracker) excuse(made tool.Change) {
	if len(t.runs) == 0 || filepath.IsAbs(filepath.FromSlash(made.Path)) {
		return
	}
	last, known := t.written[made.Path]
	if !known {
		last, known = t.tree.lookup(made.Path)
	}
	if known && last != before(made) && !unread(last.hash) {
		t.attribute([]tool.Change{change(made.Path, last, before(made))})
	}
	t.written[made.Path] = after(made)
}
