package engine

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
)

// loop takes steps until the run is over. It returns nil only if it ended the run.
func (r *Run) loop() error {
	equipment := r.engine.options.Equip(r)
	for {
		settings, request, err := r.takeInbox()
		if err != nil {
			return err
		}
		request.System = equipment.System(settings)
		tools := equipment.Tools()
		for _, offered := range tools {
			request.Tools = append(request.Tools, offered.Tool)
		}
		calls, err := r.reply(settings.Model, request)
		if err != nil {
			return err
		}
		if len(calls) == 0 {
			if finished, err := r.finish(); finished || err != nil {
				return err
			}
			continue
		}
		if err := r.runCalls(tools, calls); err != nil {
			return err
		}
		if err := r.checkProgress(); err != nil {
			return err
		}
		if err := r.wait(); err != nil {
			return err
		}
	}
}

// takeInbox begins a step. It is the only place where input reaches the model,
// so nothing lands between a call and its result.
func (r *Run) takeInbox() (settings thread.Settings, request llm.Request, err error) {
	n := r.node
	err = r.update(func(tx *txn) error {
		unread := len(r.state.Inbox) > 0
		if !unread && !r.state.AwaitsReply() {
			tx.notify(n, "Go on from where you left off.")
			unread = true
		}
		if r.state.Unread(func(input *thread.Input) bool { return input.Source != thread.Notice }) {
			r.runaway.fresh = true
		}
		if unread {
			tx.add(n, &thread.Taken{})
		}
		r.stepAt = n.Last
		if !r.reading {
			r.setActivity(thinking)
		}
		return nil
	})
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	settings = n.view().Settings
	return settings, llm.Request{Messages: r.state.Messages(settings.Model), Effort: settings.Effort, CacheKey: n.ID}, err
}

// reply streams one reply, stores it and returns its calls.
func (r *Run) reply(modelID string, request llm.Request) (calls []llm.Call, err error) {
	model, info, err := r.engine.options.Models.Open(modelID)
	if err != nil {
		return nil, err
	}
	reply, failure := r.ask(modelID, model, request)
	err = r.engine.update(func(tx *txn) error {
		written := r.stream.text.String()
		r.stream = stream{}
		if failure == nil {
			calls = r.identifyCalls(reply.Parts)
			tx.add(r.node, &thread.Replied{Model: modelID, Reply: reply, Window: info.Window})
		} else if r.stopped != nil && strings.TrimSpace(written) != "" {
			tx.add(r.node, &thread.Replied{Model: modelID, Reply: llm.Reply{Parts: []llm.Part{llm.Text(written)}}, Partial: true})
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case failure == nil && reply.Stop == llm.StopRefusal:
		return nil, &llm.Error{Fault: llm.FaultRejection, Message: "The model declined to answer. Reword the request, or choose another model."}
	}
	return calls, failure
}

// identifyCalls returns a reply's calls, each with an id that is new to the
// thread: some servers leave ids out, or count from zero in every reply.
func (r *Run) identifyCalls(parts []llm.Part) (calls []llm.Call) {
	for _, part := range parts {
		if part.Kind != llm.KindCall {
			continue
		}
		call := part.Call
		if call.ID == "" || r.state.HasCall(call.ID) || slices.ContainsFunc(calls, func(c llm.Call) bool { return c.ID == call.ID }) {
			call.ID = "call_" + strings.ReplaceAll(uuid.NewString(), "-", "")
		}
		calls = append(calls, *call)
	}
	return calls
}
