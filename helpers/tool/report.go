package tool

import (
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// Checker finds what a helper's report cites, and looks for each thing in its calls, which are
// oldest first. task is what the helper was asked. It must not change the calls.
type Checker func(report, task string, seen []Observation) []Reference

// Observation is one tool call, as the model saw it.
type Observation struct {
	// Thread made the call: for a fork, that may be its parent.
	Thread   string
	Call     llm.Call
	Intent   Intent
	Result   llm.Result
	Evidence []Evidence
	Facts    []Fact
}

// Standing is how a Reference compares with the helper's own log.
type Standing string

// The standings.
const (
	Verified     Standing = "verified"
	Unverified   Standing = "unverified"
	Contradicted Standing = "contradicted"
)

// Reference is something that a report cites.
type Reference struct {
	// Kind is line, page, quote, part or check.
	Kind string `json:"kind"`
	// Text is as the report has it.
	Text     string   `json:"text"`
	Standing Standing `json:"standing"`
	// Why says, in a sentence, what the log has or lacks.
	Why say.Text `json:"why"`
	// Thread and Call name the call that is the evidence, or that contradicts it.
	// Excerpt is the part of its result that matters.
	Thread  string `json:"thread,omitempty"`
	Call    string `json:"call,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
}
