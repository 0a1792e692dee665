package helpers

import (
	"fmt"
	"slices"
	"strings"

	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/internal/tiers"
	"fanout/helpers/internal/timeline"
	"fanout/helpers/say"
)

// Threads returns, oldest first, the threads that have changed since a cursor
// (all of them for 0), and the next cursor.
func (p *Project) Threads(since int64) (threads []Thread, cursor int64) {
	return p.describeAll(p.Views(since))
}

// Family is Threads of one thread and those below it.
func (p *Project) Family(id string, since int64) (threads []Thread, cursor int64) {
	return p.describeAll(p.Engine.Family(id, since))
}

func (p *Project) describeAll(views []engine.View, cursor int64) ([]Thread, int64) {
	threads := make([]Thread, len(views))
	for i, view := range views {
		threads[i] = p.describe(view)
	}
	return threads, cursor
}

// Find returns the thread with an id, an agent id or a layer, the one helper with a name in any case, or a tier of the latest run.
func (p *Project) Find(idOrName string) (Thread, error) {
	if view, _, err := p.Live(idOrName); err == nil {
		return p.describe(view), nil
	}
	if id, err := p.Tier(idOrName); err != nil {
		return Thread{}, err
	} else if id != "" {
		return p.Find(id)
	}
	views, _ := p.Views(0)
	names := map[string]string{}
	var found engine.View
	var choices []string
	for _, view := range views {
		names[view.ID] = view.Name
		if view.AgentID == idOrName && idOrName != "" {
			return p.describe(view), nil
		} else if view.IsHelper() && strings.EqualFold(view.Name, idOrName) || view.Layer() == idOrName {
			found, choices = view, append(choices, fmt.Sprintf("%s  (helper of %q)", view.ID, names[view.Parent]))
		}
	}
	switch len(choices) {
	case 0:
		return Thread{}, say.Refuse("there is no thread or helper %q; `fanout threads` lists them", idOrName)
	case 1:
		return p.describe(found), nil
	}
	return Thread{}, say.Refuse("%d helpers are named %s; give the id of one:\n%s", len(choices), found.Name, strings.Join(choices, "\n"))
}

func (p *Project) describe(view engine.View) Thread {
	t := Thread{
		ID: view.ID, Name: view.Name, Task: view.Task, Tier: view.Tier,
		Status: view.Status, Reason: view.Reason, Interrupted: view.Cause == thread.Interrupted,
		Capped: view.Cause.Capped(), OverBudget: view.Cause == thread.OverBudget, Edits: view.Edits, Undone: view.Undone, Partly: view.Partly, Files: view.Files,
		Activity: view.Activity, Retry: view.Retry, AwaitsHelpers: view.AwaitsHelpers, Requests: append([]Request{}, view.Requests...),
		Model: view.Settings.Model, Effort: view.Settings.Effort, Mode: view.Settings.Mode, Spec: view.Settings.Spec,
		Usage: Usage{
			InputTokens: view.Usage.InputTokens, OutputTokens: view.Usage.OutputTokens, CostUSD: view.Usage.Cost(),
			Millis: view.Usage.Millis, Context: view.Context, Window: view.Window,
			Estimated: view.Usage.Estimated, WindowEstimated: view.WindowEstimated,
		},
		Archived: view.Archived, Unread: view.Unread, Deleted: view.Deleted, Order: view.First, UpdatedAt: view.UpdatedAt,
	}
	if t.ResumesWith = view.ResumesWith; t.Name == engine.Untitled.String() {
		t.Said = engine.Untitled
	}
	for i, request := range t.Requests {
		if request.Intent != nil {
			t.Requests[i].Verb = timeline.Verb(p.verbs, request.Intent.Verb).Do
		}
	}
	if t.AgentID = view.AgentID; view.Tab != nil {
		t.Tab = &Tab{CLI: view.Tab.CLI, Closed: view.Closed}
	}
	if view.IsHelper() && !view.Deleted {
		t.Parent, t.Type = new(view.Parent), new(view.Type.Name)
		t.TypeLabel, t.Replaced = view.Type.Label, view.Type.Replaces
	}
	return t
}

// Mark sets whichever is given of whether a top-level thread is archived, and whether it is unread.
func (p *Project) Mark(id string, archived, unread *bool) error {
	return p.Engine.Mark(id, func(marks *thread.Marked) {
		if archived != nil {
			marks.Archived = *archived
		}
		if unread != nil {
			marks.Unread = *unread
		}
	})
}

// Delete erases a top-level thread and its helpers from the log, for good. Files stay as they are.
func (p *Project) Delete(id string) error {
	if p.Current() == id && id != "" {
		return say.Refuse("this task tree is running; stop it first")
	}
	defer p.export()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.folds.Purge()
	p.index = index{}
	return p.Engine.Delete(id, tiers.Stream(id))
}

// AttachedOnlyTo lists what was attached to a thread or its helpers, where a file that another thread has too counts as not Made.
func (p *Project) AttachedOnlyTo(id string) (own []Attachment, err error) {
	family, _ := p.Engine.Family(id, 0)
	shared := map[string]bool{}
	err = p.store.Sayings(0, func(event thread.Event) {
		input, ok := event.Body.(*thread.Input)
		if !ok {
			return
		}
		for _, attached := range input.Attachments {
			if slices.ContainsFunc(family, func(member engine.View) bool { return member.ID == event.Thread }) {
				own = append(own, attached)
			} else if attached.Path != "" {
				shared[attached.Path] = true
			}
		}
	})
	for i := range own {
		own[i].Made = own[i].Made && !shared[own[i].Path]
	}
	return own, err
}
