package timeline

import (
	"cmp"
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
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
	entry := Call{ID: id, Subject: subject, Thought: t.thought, verb: Verb(t.verbs, verb)}
	t.thought = ""
	if !t.endsWithTools() {
		t.add(Row{Kind: Tools})
	}
	c.row = len(t.rows) - 1
	row := t.edit(c.row)
	c.position, row.Calls = len(row.Calls), append(slices.Clip(row.Calls), entry)
	t.setState(c, CallRunning, say.Text{})
}

func (t *Timeline) setState(c *call, state CallState, note say.Text) {
	if c.row < 0 {
		return
	}
	row := t.edit(c.row)
	row.Calls = slices.Clone(row.Calls)
	entry := &row.Calls[c.position]
	if entry.State, entry.Note, entry.Label = state, note, entry.verb.Do; state == CallDone {
		entry.Label = entry.verb.Did
	}
	row.Said = summarize(row.Calls)
	row.Text = capitalize(row.Said.String())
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
	t.setState(c, CallAsking, say.Text{})
}

func (t *Timeline) applyAnswered(answered *thread.Answered) {
	c := t.asking[answered.RequestID]
	delete(t.asking, answered.RequestID)
	if answered.Answer.Verdict == thread.Deny {
		t.setState(c, CallDenied, say.Text{})
		return
	}
	c.answer = answered.Answer.Text
	t.setState(c, CallRunning, say.Text{})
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
		d.Diff, d.Gists = body.Intent.Diff, body.Intent.Gists
	case *thread.Returned:
		d.Output, d.Failure = body.Result.Text, body.Failure
		for _, image := range body.Result.Images {
			d.Images = append(d.Images, image.URL())
		}
	}
}

var otherTools = tool.Verb{Tally: func(n int) say.Text { return say.Count(n, "used %d other tool", "used %d other tools") }}

// Verb finds the wording of an intent's verb. One that no tool carries is shown as it is.
func Verb(verbs []tool.Verb, name string) *tool.Verb {
	if i := slices.IndexFunc(verbs, func(v tool.Verb) bool { return v.Name == name }); i >= 0 {
		return &verbs[i]
	}
	label := say.Plain(capitalize(name))
	return &tool.Verb{Do: label, Did: label}
}

// summarize words a row's calls: "read 3 files, ran 1 command, 1 step denied".
func summarize(calls []Call) say.Text {
	var verbs []*tool.Verb
	counts, states := map[*tool.Verb]int{}, map[CallState]int{}
	seen := map[[2]string]bool{}
	for _, c := range calls {
		states[c.State]++
		verb := c.verb
		if verb.Tally == nil {
			verb = &otherTools
		}
		key := [2]string{verb.Name, c.Subject}
		if c.State != CallDone || seen[key] && verb.Distinct {
			continue
		}
		seen[key] = true
		if counts[verb]++; counts[verb] == 1 {
			verbs = append(verbs, verb)
		}
	}
	var phrases []say.Text
	for _, verb := range verbs {
		phrases = append(phrases, verb.Tally(counts[verb]))
	}
	if n := states[CallFailed]; n > 0 {
		phrases = append(phrases, say.Count(n, "%d step failed", "%d steps failed"))
	}
	if n := states[CallDenied]; n > 0 {
		phrases = append(phrases, say.Count(n, "%d step denied", "%d steps denied"))
	}
	if n := states[CallRunning]; n > 0 {
		phrases = append(phrases, say.Count(n, "%d step running", "%d steps running"))
	}
	if n := states[CallAsking]; n > 0 {
		phrases = append(phrases, say.Count(n, "%d step waiting for you", "%d steps waiting for you"))
	}
	return say.Join(phrases, ", ")
}

func capitalize(text string) string {
	first, rest := thread.Cut(text, 1)
	return strings.ToUpper(first) + rest
}
