package engine

import (
	"strconv"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
)

// View is a snapshot of a thread. Its Settings hold the mode in force.
type View struct {
	thread.Summary
	// AgentID is set for a top-level thread or a tab: agent-3.
	AgentID       string
	Activity      say.Text
	AwaitsHelpers bool
	Retry         *Retry
	// ResumesWith is the id of the thread whose Resume also continues this one.
	ResumesWith string
}

func (n *node) view() View {
	view := View{Summary: n.Summary}
	view.Settings.Mode = n.mode()
	if n.agent > 0 {
		view.AgentID = "agent-" + strconv.Itoa(n.agent)
	}
	if above := n.resumesWith(); above != nil {
		view.ResumesWith = above.ID
	}
	if n.run != nil {
		view.Activity, view.AwaitsHelpers, view.Retry = n.run.activity, n.run.awaitsHelpers, n.run.retry
	}
	return view
}

// Views returns, oldest first, the threads that have changed since a cursor, and the next
// cursor. A deleted thread comes only to those who may know of it.
func (e *Engine) Views(since int64) (views []View, cursor int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return changedSince(e.order, since), e.revision
}

// Family is Views of one thread and those below it.
func (e *Engine) Family(id string, since int64) (views []View, cursor int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if n := e.nodes[id]; n != nil {
		views = changedSince(append([]*node{n}, n.descendants()...), since)
	}
	return views, e.revision
}

func changedSince(nodes []*node, since int64) (views []View) {
	if since == 0 {
		views = make([]View, 0, len(nodes))
	}
	for _, n := range nodes {
		if n.revision > since && (since > 0 || !n.Deleted) {
			views = append(views, n.view())
		}
	}
	return views
}

// Live returns a thread and, as of the same instant, what it has not yet stored.
func (e *Engine) Live(id string) (View, Live, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	n, err := e.find(id)
	if err != nil {
		return View{}, Live{}, err
	}
	if n.run == nil {
		return n.view(), Live{}, nil
	}
	return n.view(), n.run.stream.snapshot(), nil
}
