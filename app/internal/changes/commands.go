package changes

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/djherbis/times"

	"fanout/app/internal/tools/shell"
	"fanout/helpers/tool"
)

// run is a command that may be changing files. There is a scan whenever one
// starts or ends, so the same runs answer for all that a scan finds.
type run struct {
	env tool.Env
	// gone is set once the call has returned and left processes behind.
	gone <-chan struct{}
	// ended is set once it has returned and left none.
	ended bool
	// forecast is set once the call has succeeded and left none.
	forecast Forecast
	// warned says that its thread's record has been marked as incomplete.
	warned bool
}

func (t *Tracker) command(ctx context.Context, env tool.Env, action tool.Action) (tool.Result, error) {
	end, err := t.Watch(ctx, env)
	if err != nil {
		return tool.Result{}, err
	}
	var trace shell.Trace
	var done Forecast
	defer func() { end(trace.Gone, done) }()
	result, err := action.Run(shell.WithTrace(ctx, &trace))
	if err == nil && !result.Failed {
		done = OfCommand(trace.Script)
	}
	return result, err
}

// Watch lays what changes from now on to a call. end marks the call's return. If gone is not nil, the call
// has left processes that last until it closes. done, if the call has succeeded, may say what it has written.
func (t *Tracker) Watch(ctx context.Context, env tool.Env) (end func(gone <-chan struct{}, done Forecast), err error) {
	if err := t.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer t.unlock()
	if len(t.runs) > 0 {
		t.catchUp()
	} else {
		t.scan(ctx)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	r := &run{env: env}
	t.runs = append(t.runs, r)
	t.saveRuns()
	return func(gone <-chan struct{}, done Forecast) {
		t.lock()
		defer t.unlock()
		if r.gone = gone; gone == nil {
			r.ended, r.forecast = true, done
		} else {
			go func() {
				select {
				case <-gone:
					t.Reap()
				case <-t.closing:
				}
			}()
		}
		t.catchUp()
	}, nil
}

func (r *run) over() bool { return r.ended || isClosed(r.gone) }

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
		t.scan(context.Background())
	}
}

// attribute gives a change to the thread whose call is proven to have made it, or else to each that has a run.
func (t *Tracker) attribute(found []tool.Change, now *node) {
	authors, origins := map[string]string{}, map[string]string{}
	unfollowed := map[*run][]string{}
	for _, r := range t.runs {
		if r.forecast == nil {
			continue
		}
		d := &draft{t, map[string]version{}, origins}
		r.forecast(d)
		unfollowed[r] = d.unfollowed(now)
		for _, c := range found {
			if d.proves(c) {
				authors[c.Path] = r.env.Thread
			}
		}
	}
	found = t.traced(found, now, origins)
	t.store.pinAll(found)
	told := map[string]bool{}
	for _, r := range t.runs {
		var own []tool.Change
		for _, c := range found {
			c.Scanned, c.Proven, c.Uncertain = true, authors[c.Path] != "", authors[c.Path] == ""
			if !told[r.env.Thread] && (c.Uncertain || authors[c.Path] == r.env.Thread) {
				own = append(own, c)
			}
		}
		if told[r.env.Thread] = true; (t.tree.Cut || now.Cut) && !r.warned {
			own, r.warned = append(own, tool.Change{Path: ".", Scanned: true, Unseen: true}), true
		}
		for _, name := range unfollowed[r] {
			if !slices.ContainsFunc(found, func(c tool.Change) bool { return c.Path == name }) {
				own = append(own, tool.Change{Path: name, Scanned: true, Unseen: true})
			}
		}
		if own != nil {
			r.env.Record(own)
		}
	}
}

// traced deals with files that have come from where scans do not see, of which there may be no other copy.
// If the place is known, their leaving it is a change too, so that undo moves them back. The others are marked.
func (t *Tracker) traced(found []tool.Change, now *node, origins map[string]string) []tool.Change {
	left, inodes := map[string]bool{}, map[any]bool{}
	for _, c := range found {
		if left[c.Before] = true; c.Before != "" && t.tree.find(c.Path) != nil {
			inodes[t.tree.find(c.Path).Stamp.Inode] = true
		}
	}
	for i, c := range found {
		n := now.find(c.Path)
		if c.After == "" || left[c.After] || n == nil {
			continue
		}
		untouched, origin := older(n.Stamp.Modified, t.scanned), origins[c.Path]
		if _, err := os.Lstat(t.full(origin)); origin != "" && os.IsNotExist(err) {
			// One that was edited on the way cannot be put back as it was.
			if found[i].Moved = !untouched; untouched {
				found = append(found, change(origin, after(c), state{}))
			}
		} else if birth := birthOf(t.full(c.Path)); !inodes[n.Stamp.Inode] && (untouched || birth > 0) {
			// What is unpacked or copied can have an old time too, but a new birth.
			found[i].Moved = older(birth, t.scanned)
		}
	}
	return found
}

// older compares a file's time with a moment, allowing for the file system's coarser clock.
func older(nanoseconds int64, than time.Time) bool {
	tick := 20 * time.Millisecond
	if nanoseconds%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second
	}
	return nanoseconds < than.Add(-tick).UnixNano()
}

// last returns what a file held when it was last scanned or written.
func (t *Tracker) last(name string) (s state, known bool) {
	if filepath.IsAbs(filepath.FromSlash(name)) {
		return state{}, false
	}
	if s, known = t.written[name]; known {
		return s, true
	}
	return t.tree.lookup(name)
}

// excuse keeps writes that Fanout itself made from being laid to the runs.
// What they had done to the files until then is still theirs.
func (t *Tracker) excuse(made ...tool.Change) {
	if len(t.runs) == 0 {
		return
	}
	var found []tool.Change
	for _, c := range made {
		if last, known := t.last(c.Path); known && last != before(c) && !unread(last.hash) {
			found = append(found, change(c.Path, last, before(c)))
		}
		if !filepath.IsAbs(filepath.FromSlash(c.Path)) {
			t.written[c.Path] = after(c)
		}
	}
	t.attribute(found, &node{})
	t.saveRuns()
}

// birthOf returns when a file was made, or 0 if the file system does not say.
func birthOf(path string) int64 {
	if known, err := times.Lstat(path); err == nil && known.HasBirthTime() {
		return known.BirthTime().UnixNano()
	}
	return 0
}
