package engine

import (
	"strings"

	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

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

func (s *stream) snapshot() Live {
	return Live{Text: s.text.String(), Reasoning: s.reasoning.String(), Output: s.output, CallID: s.callID}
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
