// Package timeline folds a thread's events into the rows that the window and
// the command line show.
package timeline

import (
	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// RowKind says what a Row shows.
type RowKind string

// The kinds of Row, with the fields that each one uses.
const (
	User      RowKind = "user"      // Text; Attachments; Pending until the model has seen it
	Withdrawn RowKind = "withdrawn" // nothing: a message that the user took back
	Prose     RowKind = "prose"     // Text, the agent's Markdown
	Reasoning RowKind = "reasoning" // Text
	Tools     RowKind = "tools"     // Text, such as "Read 3 files, ran 1 command"; Calls
	Started   RowKind = "started"   // Threads, the helpers that one step started
	Task      RowKind = "task"      // Threads[0], the parent; Text; Spec
	Message   RowKind = "message"   // Threads[0], the sender, with no id if it is Fanout; Text; Letter
	Sent      RowKind = "sent"      // Threads[0], the receiver; Text; Letter
	Report    RowKind = "report"    // Threads[0], the helper; Text; Outcome
	Question  RowKind = "question"  // Text, a question that is closed; Answer, if one came; Call, the id of the call that asked
	Spec      RowKind = "spec"      // Spec, a spec or a task tree that the agent has just written
	Notice    RowKind = "notice"    // Text, a remark by the app
	Stopped   RowKind = "stopped"   // Text, the reason
	Failed    RowKind = "failed"    // Text, the reason with its fix; Cause
)

// Row is one entry of a timeline. Rows are added at the end and may change,
// but never move or go.
type Row struct {
	Index int `json:"index"`
	// Seq is that of the event that made the row.
	Seq  int64   `json:"seq"`
	Kind RowKind `json:"kind"`
	At   int64   `json:"at"`
	Text string  `json:"text"`
	// Said is set if the Text is the app's own, which the page words in its language.
	Said        say.Text        `json:"said,omitzero"`
	Pending     bool            `json:"pending,omitempty"`
	Threads     []thread.Ref    `json:"threads,omitempty"`
	Calls       []Call          `json:"calls,omitempty"`
	Spec        string          `json:"spec,omitempty"`
	Answer      string          `json:"answer,omitempty"`
	Call        string          `json:"call,omitempty"`
	Outcome     *thread.Outcome `json:"outcome,omitempty"`
	Cause       thread.Cause    `json:"cause,omitempty"`
	Letter      *thread.Letter  `json:"letter,omitempty"`
	Attachments []Attached      `json:"attachments,omitempty"`

	changedAt int64
}

// Attached names an attachment. One with no Path is an image, which is fetched apart.
type Attached struct {
	Name string `json:"name"`
	Path string `json:"path,omitempty"`
}

// CallState is how far a Call has come.
type CallState string

// The states of a Call.
const (
	CallAsking  CallState = "asking"
	CallRunning CallState = "running"
	CallDone    CallState = "done"
	CallFailed  CallState = "failed"
	CallDenied  CallState = "denied"
)

// Call is one tool call in a Tools row. Its Detail is fetched apart.
type Call struct {
	ID string `json:"id"`
	// Label and Subject read as one line: "Read", "main.c".
	Label   say.Text  `json:"label"`
	Subject string    `json:"subject"`
	State   CallState `json:"state"`
	Note    say.Text  `json:"note,omitzero"`
	// Thought is the reasoning that led to the call.
	Thought string `json:"thought,omitempty"`

	verb *tool.Verb
}

// Detail is what a Call did, in full.
type Detail struct {
	Diff   string `json:"diff"`
	Output string `json:"output"`
	// Images are data: URLs.
	Images []string `json:"images"`
}
