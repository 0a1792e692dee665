package engine

import (
	"strconv"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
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
	s := &n.run.stream
	return n.view(), Live{Text: s.text.String(), Reasoning: s.reasoning.String(), Output: s.output, CallID: s.callID}, nil
}

// Holder returns the thread that has the event sent with a key, or "".
func (e *Engine) Holder(key string) (id string, err error) { return e.options.Store.ThreadWithKey(key) }

// Replay passes a thread's events with after < seq <= through to apply.
func (e *Engine) Replay(id string, after, through int64, apply func(thread.Event)) error {
	return e.options.Store.Replay(id, after, through, apply)
}

// Live is what a running thread has produced and not yet stored.
type Live struct {
	Text      string `json:"text"`
	Reasoning string `json:"reasoning"`
	// Output is the end of the output of the running call with the id CallID. It may hold SGR colour codes.
	Output string `json:"output"`
	CallID string `json:"callId"`
}

// outputTail is how many bytes of a running call's output are kept for the screen.
const outputTail = 8 << 10

// stream gathers a run's Live. The engine's lock guards it.
type stream struct {
	text, reasoning strings.Builder
	output, callID  string
}

func (r *Run) showDelta(delta llm.Delta) {
	if delta.Text == "" {
		return
	}
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	switch delta.Kind {
	case llm.KindText:
		r.stream.text.WriteString(delta.Text)
		r.setActivity(say.F("Writing…"))
	case llm.KindReasoning:
		r.stream.reasoning.WriteString(delta.Text)
		r.setActivity(thinking)
	default:
		r.setActivity(say.F("Preparing the next step…"))
		return
	}
	r.engine.options.Changed()
}

func (r *Run) showOutput(callID, more string) {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	if r.stream.callID != callID {
		r.stream.callID, r.stream.output = callID, ""
	}
	output := r.hide(r.stream.output + more)
	r.stream.output = text.Tail(output, outputTail)
	r.engine.options.Changed()
}

// showIntent keeps a read's line up until the model answers: the file is read in
// an instant, and it is the model's reading of it that takes the time.
func (r *Run) showIntent(intent tool.Intent) {
	if !intent.Activity.IsZero() {
		r.setActivity(intent.Activity)
		r.reading = looksOnly(intent.Effect)
	}
}

func (r *Run) showActivity(activity say.Text) {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	r.setActivity(activity)
}

// setActivity needs the engine's lock.
func (r *Run) setActivity(activity say.Text) {
	r.reading = false
	if r.activity != activity {
		r.activity = activity
		r.engine.touch(r.node)
	}
}
