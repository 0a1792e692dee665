package helpers

import (
	"fanout/helpers/internal/timeline"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const (
	pageSize    = 200
	cachedFolds = 8
)

// ownVerbs are for the core's tools, and for calls that failed before they had an intent.
var ownVerbs = []tool.Verb{
	{Name: "call", Do: say.F("Call"), Did: say.F("Call")},
	{Name: "look at", Do: say.F("Look at"), Did: say.F("Look at")},
	{Name: "delegate", Do: say.F("Delegate"), Did: say.F("Delegate")},
}

// withTimeline brings a thread's rows up to the instant of its Live, so that a
// reply is in exactly one of the two, and passes both to use.
func (p *Project) withTimeline(id string, use func(*timeline.Timeline, Live)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	view, live, err := p.engine.Live(id)
	if err != nil {
		return err
	}
	f, cached := p.folds.Get(id)
	if !cached {
		f = timeline.New(p.options.Verbs)
	}
	if f.Seq() < view.Last {
		if err := p.store.Replay(id, f.Seq(), view.Last, f.Apply); err != nil {
			return err
		}
	}
	p.folds.Add(id, f)
	use(f, live)
	return nil
}

// Timeline returns the rows that have changed since a cursor, or for 0 the last page.
func (p *Project) Timeline(id string, cursor int64) (part Timeline, err error) {
	err = p.withTimeline(id, func(t *timeline.Timeline, live Live) {
		if part = (Timeline{Cursor: t.Seq(), Live: live, Stale: p.stale(t.Reports())}); cursor == 0 {
			part.Rows = t.Page(t.Len(), pageSize)
		} else {
			part.Rows = t.Since(cursor)
		}
	})
	return part, err
}

// Rows returns the page of rows before an index.
func (p *Project) Rows(id string, before int) (rows []Row, err error) {
	err = p.withTimeline(id, func(t *timeline.Timeline, _ Live) { rows = t.Page(before, pageSize) })
	return rows, err
}

// Detail returns what one of a thread's tool calls did.
func (p *Project) Detail(id, callID string) (Detail, error) {
	detail := Detail{Images: []string{}}
	var sources []int64
	if err := p.withTimeline(id, func(t *timeline.Timeline, _ Live) { sources = t.Sources(callID) }); err != nil {
		return detail, err
	}
	if sources == nil {
		return detail, say.Refuse("the thread has no call %q", callID)
	}
	for _, seq := range sources {
		if err := p.store.Replay(id, seq-1, seq, detail.Apply); err != nil {
			return detail, err
		}
	}
	return detail, nil
}
