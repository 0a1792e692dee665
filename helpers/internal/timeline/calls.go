package timeline

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/tool"
)

// callsPerRow bounds what is sent again when one call of a row changes.
const callsPerRow = 50

// call is what the fold knows of a tool call.
type call struct {
	tool string
	// row and position locate its Call; row is -1 while it has none.
	row, position int
	// spec is the spec that it writes.
	spec string
	// question and answer are set if it asks the user something.
	question, answer     string
	calledAt, returnedAt int64
}

func (t *Timeline) endsWithTools() bool {
	return len(t.rows) > 0 && t.rows[len(t.rows)-1].Kind == Tools && len(t.rows[len(t.rows)-1].Calls) < callsPerRow
}

func (t *Timeline) list(c *call, id, verb, subject string) {
	entry := Call{ID: id, Subject: subject, Thought: t.thought, verb: verb}
	t.thought = ""
	if !t.endsWithTools() {
		t.add(Row{Kind: Tools})
	}
	c.row = len(t.rows) - 1
	row := t.edit(c.row)
	c.position, row.Calls = len(row.Calls), append(slices.Clip(row.Calls), entry)
	t.setState(c, CallRunning, "")
}

func (t *Timeline) setState(c *call, state CallState, note string) {
	if c.row < 0 {
		return
	}
	row := t.edit(c.row)
	row.Calls = slices.Clone(row.Calls)
	entry := &row.Calls[c.position]
	entry.State, entry.Note = state, note
	entry.Label = label(*entry)
	row.Text = summarize(row.Calls)
}

func (t *Timeline) applyCalled(called *thread.Called) {
	c, intent := t.calls[called.CallID], called.Intent
	c.calledAt = t.event.Seq
	if intent.Effect == tool.Edit && len(intent.Targets) == 1 && tool.IsSpec(intent.Targets[0]) {
		c.spec = intent.Targets[0]
	}
	if intent.Verb != "" {
		t.list(c, called.CallID, intent.Verb, intent.Subject)
	}
}

func (t *Timeline) applyAsked(request thread.Request) {
	// A request by the app itself has no call.
	c := cmp.Or(t.calls[request.CallID], &call{row: -1})
	c.question = request.Question
	t.asking[request.ID] = c
	t.setState(c, CallAsking, "")
}

func (t *Timeline) applyAnswered(answered *thread.Answered) {
	c := t.asking[answered.RequestID]
	delete(t.asking, answered.RequestID)
	if answered.Answer.Verdict == thread.Deny {
		t.setState(c, CallDenied, "")
		return
	}
	c.answer = answered.Answer.Text
	t.setState(c, CallRunning, "")
}

func (t *Timeline) applyReturned(returned *thread.Returned) {
	result := returned.Result
	c := t.calls[result.CallID]
	c.returnedAt = t.event.Seq
	if c.question != "" {
		t.add(Row{Kind: Question, Text: c.question, Answer: c.answer, Call: result.CallID})
		return
	}
	switch {
	case returned.Denied:
		t.setState(c, CallDenied, returned.Note)
	case result.IsError:
		if c.row < 0 {
			t.list(c, result.CallID, "call", c.tool)
		}
		t.setState(c, CallFailed, returned.Note)
	default:
		t.setState(c, CallDone, returned.Note)
		if c.spec != "" {
			t.add(Row{Kind: Spec, Spec: c.spec})
		}
	}
}

// Sources returns the seqs of the events that make up a call's Detail.
func (t *Timeline) Sources(callID string) []int64 {
	if c := t.calls[callID]; c != nil {
		return []int64{c.calledAt, c.returnedAt}
	}
	return nil
}

// Apply adds one of a call's Sources to its Detail.
func (d *Detail) Apply(event thread.Event) {
	switch body := event.Body.(type) {
	case *thread.Called:
		d.Diff = body.Intent.Diff
	case *thread.Returned:
		d.Output = body.Result.Text
		for _, image := range body.Result.Images {
			d.Images = append(d.Images, "data:"+image.MediaType+";base64,"+base64.StdEncoding.EncodeToString(image.Data))
		}
	}
}

// wording is how calls with one verb are told of.
type wording struct{ past, one, many string }

var wordings = map[string]wording{
	"read":               {"read", "1 file", "files"},
	"search":             {"searched", "once", "times"},
	"edit":               {"edited", "1 file", "files"},
	"create":             {"created", "1 file", "files"},
	"run":                {"ran", "1 command", "commands"},
	"fetch":              {"fetched", "1 page", "pages"},
	"check":              {"ran", "1 board check", "board checks"},
	"view":               {"viewed", "1 picture", "pictures"},
	"trace":              {"traced", "1 connection", "connections"},
	"read the BOM of":    {"read", "1 BOM", "BOMs"},
	"price":              {"priced", "1 BOM", "BOMs"},
	"look up":            {"looked up", "1 part", "parts"},
	"search the web for": {"made", "1 web search", "web searches"},
	"listen to":          {"listened to", "the serial port", "serial readings"},
	"check on":           {"checked on", "1 command", "commands"},
	"stop":               {"stopped", "1 command", "commands"},
}

// doneLabels are for verbs whose one call reads otherwise than their count.
var doneLabels = map[string]string{"check": "checked", "read the BOM of": "read the BOM of", "search the web for": "searched the web for"}

// label is in the past tense only for what has happened.
func label(c Call) string {
	if c.State == CallDone {
		return capitalize(cmp.Or(doneLabels[c.verb], wordings[c.verb].past, c.verb))
	}
	return capitalize(c.verb)
}

// summarize words a row's calls: "Read 3 files, ran 1 command, 1 denied".
func summarize(calls []Call) string {
	var verbs, phrases []string
	counts, states := map[string]int{}, map[CallState]int{}
	seen := map[[2]string]bool{}
	for _, c := range calls {
		states[c.State]++
		verb := c.verb
		if _, known := wordings[verb]; !known {
			verb = ""
		}
		key := [2]string{verb, c.Subject}
		if c.State != CallDone || seen[key] && wordings[verb].many == "files" {
			continue
		}
		seen[key] = true
		if counts[verb]++; counts[verb] == 1 {
			verbs = append(verbs, verb)
		}
	}
	for _, verb := range verbs {
		words := cmp.Or(wordings[verb], wording{"used", "1 other tool", "other tools"})
		phrases = append(phrases, words.past+" "+count(counts[verb], words.one, words.many))
	}
	for _, state := range []struct {
		CallState
		words string
	}{{CallFailed, "failed"}, {CallDenied, "denied"}, {CallRunning, "running"}, {CallAsking, "waiting for you"}} {
		if n := states[state.CallState]; n > 0 {
			phrases = append(phrases, count(n, "1 step", "steps")+" "+state.words)
		}
	}
	return capitalize(strings.Join(phrases, ", "))
}

func count(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func capitalize(text string) string {
	first, rest := thread.Cut(text, 1)
	return strings.ToUpper(first) + rest
}
