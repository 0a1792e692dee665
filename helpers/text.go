package helpers

import (
	"strings"

	"fanout/helpers/internal/timeline"
)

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
		for _, row := range t.Page(t.Len(), t.Len()) {
			blocks = append(blocks, row.Annotated(replaced))
		}
		for _, stale := range p.stale(t.Reports()) {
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
			for _, row := range rows.Page(rows.Len(), rows.Len()) {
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
