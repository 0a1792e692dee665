package helpers

import (
	"cmp"
	"strings"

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
	view, live, err := p.Live(id)
	if err != nil {
		return err
	}
	f, cached := p.folds.Get(id)
	if !cached {
		f = timeline.New(p.verbs)
	}
	if f.Seq() < view.Last {
		if err := p.Replay(id, f.Seq(), view.Last, f.Apply); err != nil {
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
		if part = (Timeline{Cursor: t.Seq(), Live: live, Stale: p.stale(t.All())}); cursor == 0 {
			part.Rows = t.Page(len(t.All()), pageSize)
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
	err := p.withTimeline(id, func(t *timeline.Timeline, _ Live) { sources = t.Sources(callID) })
	if err == nil && sources == nil {
		err = say.Refuse("the thread has no call %q", callID)
	}
	for _, seq := range sources {
		err = cmp.Or(err, p.Replay(id, seq-1, seq, detail.Apply))
	}
	return detail, err
}

// Text returns a thread's whole timeline in the window's words, followed by
// what it and its helpers are doing or asking now.
func (p *Project) Text(id string) (string, error) {
	threads, _ := p.Threads(0)
	replaced := map[string]string{}
	for _, t := range threads {
		if t.Replaced {
			replaced[t.ID] = t.Name + ": this project's own " + *t.Type + ", in place of the built-in"
		}
	}
	var blocks []string
	if err := p.withTimeline(id, func(t *timeline.Timeline, live Live) {
		for _, row := range t.All() {
			blocks = append(blocks, row.Annotated(replaced))
		}
		for _, stale := range p.stale(t.All()) {
			blocks[stale.Index] += "\n  This report is stale. Changed since: " + strings.Join(stale.Files, ", ")
		}
		if live.Text != "" {
			blocks = append(blocks, live.Text)
		}
	}); err != nil {
		return "", err
	}
	var now []string
	for _, t := range threads {
		if t.ID == id || t.Parent != nil && *t.Parent == id {
			now = append(now, t.Doing()...)
			for _, request := range t.Requests {
				if request.Intent != nil && len(request.Intent.Gists) > 0 {
					now = append(now, tool.Tell(request.Intent.Gists))
				}
			}
		}
	}
	if len(now) > 0 {
		blocks = append(blocks, strings.Join(now, "\n"))
	}
	return strings.Join(blocks, "\n\n"), nil
}

// Doing words what a thread is doing, or each thing that it asks. It is empty
// for a thread at rest.
func (t Thread) Doing() (lines []string) {
	who := "The agent"
	if t.Parent != nil || t.Tier != nil {
		who = t.Name
	}
	for _, request := range t.Requests {
		asks := "asks: "
		if request.Intent != nil {
			asks = "wants to "
		}
		lines = append(lines, who+" "+asks+request.Summary+" (waiting for you, request "+request.ID+")")
	}
	switch {
	case lines != nil || t.Status.AtRest():
		return lines
	case !t.Status.Running():
		return []string{who + " is queued"}
	case t.Retry != nil:
		return []string{who + " will try again in a moment. " + t.Retry.Reason.String()}
	case t.Parent == nil && t.Tier == nil:
		return []string{t.Activity.String()}
	}
	return []string{who + ": " + t.Activity.String()}
}

// Markdown returns a thread, followed by each thread below it, as one document.
func (p *Project) Markdown(id string) (string, error) {
	threads, _ := p.Threads(0)
	included := map[string]bool{}
	var blocks []string
	for _, t := range threads {
		if included[t.ID] = t.ID == id || t.Parent != nil && included[*t.Parent]; !included[t.ID] {
			continue
		}
		heading := "# " + timeline.Escape(t.Name)
		if t.ID != id {
			heading = "---\n\n## " + timeline.Escape(t.Name+" ("+t.TypeLabel.String()+")")
		}
		blocks = append(blocks, heading)
		if err := p.withTimeline(t.ID, func(rows *timeline.Timeline, _ Live) {
			for _, row := range rows.All() {
				if text := row.Markdown(); text != "" {
					blocks = append(blocks, text)
				}
			}
		}); err != nil {
			return "", err
		}
	}
	return strings.Join(blocks, "\n\n") + "\n", nil
}
