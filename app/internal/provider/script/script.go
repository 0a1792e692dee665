// Package script is a model that follows a script, for the demo. It keeps no
// state: each step is chosen from the request, so a script survives restarts.
package script

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"fanout/helpers/llm"
)

// Model plays a script.
type Model struct {
	// Next chooses the reply to a conversation.
	Next func(Scene) Step
	// Pace is the time that one word takes. Zero plays without delay.
	Pace time.Duration
}

// Step is one reply.
type Step struct {
	// Pause is the silence before the reply, as a number of words.
	Pause int
	Think string
	Say   string
	Calls []Call
	// Fail, if set, ends the step in place of a reply.
	Fail *llm.Error
}

// Call is a tool call. Calls with the same Tool and Args are the same call.
type Call struct {
	Tool string
	Args Args
}

// Args are a call's arguments.
type Args map[string]any

// String panics on a value that JSON cannot hold, which is a mistake in the script.
func (a Args) String() string {
	data, err := json.Marshal(a)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// Stream implements llm.Model. It uses no tokens and costs nothing.
func (m Model) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Reply, error) {
	step := m.Next(Scene{req.Messages})
	if err := m.rest(ctx, step.Pause); err != nil {
		return llm.Reply{}, err
	}
	if step.Fail != nil {
		return llm.Reply{}, step.Fail
	}
	reply := llm.Reply{Stop: llm.StopEnd, Usage: llm.Usage{CostUSD: new(0.0)}}
	for _, part := range []llm.Part{{Kind: llm.KindReasoning, Text: step.Think}, llm.Text(step.Say)} {
		if part.Text == "" {
			continue
		}
		for word := range strings.SplitAfterSeq(part.Text, " ") {
			emit(llm.Delta{Kind: part.Kind, Text: word})
			if err := m.rest(ctx, 1); err != nil {
				return llm.Reply{}, err
			}
		}
		reply.Parts = append(reply.Parts, part)
	}
	for i, call := range step.Calls {
		id := fmt.Sprintf("call_%d_%d", len(req.Messages), i)
		reply.Parts = append(reply.Parts, llm.Part{Kind: llm.KindCall, Call: &llm.Call{ID: id, Name: call.Tool, Args: call.Args.String()}})
	}
	return reply, nil
}

func (m Model) rest(ctx context.Context, words int) error {
	select {
	case <-ctx.Done():
	case <-time.After(time.Duration(words) * m.Pace):
	}
	return ctx.Err()
}
