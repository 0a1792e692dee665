package engine

import (
	"cmp"
	"errors"
	"slices"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// Outside is a run of a thread as the outside agent that drives it sees it. Its
// methods are safe from any goroutine until the driver has returned.
type Outside struct {
	// Env has the project, the thread's id, its variables, Doing for its activity line, and Record for the changes that it makes.
	tool.Env
	// Mail has a value when Take may have something new.
	Mail <-chan struct{}
	run  *Run
}

// drive stands in for the loop. The driver returns when its agent is idle, and is called again if input has come.
func (r *Run) drive() error {
	env, err := r.env("")
	if err != nil {
		return err
	}
	r.limit = thread.ModelLimit
	mail := make(chan struct{}, 1)
	r.engine.runs.Go(func() {
		var told int64
		for r.engine.await(r.ctx, func() bool {
			news := r.woken() && r.state.Inbox[len(r.state.Inbox)-1].Seq > told
			if news {
				told = r.state.Inbox[len(r.state.Inbox)-1].Seq
			}
			return news
		}) == nil {
			select {
			case mail <- struct{}{}:
			default:
			}
		}
	})
	for {
		if err := r.afford(); err != nil {
			return err
		}
		_, err := guarded(func() (any, error) { return nil, r.equipment.Drive(r.ctx, &Outside{Env: env, Mail: mail, run: r}) })
		if err = errors.Join(err, r.ctx.Err()); err != nil {
			return say.Errorf("%s", say.Of(err).Map(r.hide))
		}
		if finished, err := r.finish(); finished || err != nil {
			return err
		}
	}
}

// Take empties the inbox, and returns its texts for the agent. The first call of
// a run always has one.
func (o *Outside) Take() (texts []string, err error) {
	r := o.run
	err = r.write(func(tx *txn) {
		for _, event := range r.state.Inbox {
			texts = append(texts, event.Body.(*thread.Input).Text)
		}
		if texts == nil && r.node.TakenAt < r.beganAt {
			tx.notify(r.node, goOn)
			texts = []string{goOn}
		}
		if texts != nil {
			r.runaway.fresh = r.runaway.fresh || r.woken()
			tx.add(r.node, &thread.Taken{})
			r.setActivity(thinking)
		}
	})
	return texts, err
}

// Show shows a piece of a reply that is being written.
func (o *Outside) Show(delta llm.Delta) { o.run.showDelta(delta) }

// Reply stores a whole reply, or only usage if it has no parts. Each of its calls is then open.
func (o *Outside) Reply(model string, reply llm.Reply) error {
	r := o.run
	reply.Parts = slices.Clone(reply.Parts)
	for i, part := range reply.Parts {
		if reply.Parts[i].Text = r.hide(part.Text); part.Call != nil {
			reply.Parts[i].Call = &llm.Call{ID: part.Call.ID, Name: part.Call.Name, Args: r.hide(part.Call.Args)}
		}
	}
	return r.engine.write(func(tx *txn) {
		if len(reply.Parts) > 0 {
			r.stream = stream{}
		} else {
			reply.Stop = ""
		}
		r.chargeOutside(reply.Usage)
		tx.add(r.node, &thread.Replied{Model: model, Reply: reply})
	})
}

func (o *Outside) hidden(intent tool.Intent) tool.Intent {
	hide := o.run.hide
	intent.Diff, intent.Subject, intent.Gists = hide(intent.Diff), hide(intent.Subject), tool.MapGists(intent.Gists, hide)
	return intent
}

// Called shows what an open call does. It decides nothing: the agent may run it unasked.
func (o *Outside) Called(callID string, intent tool.Intent) error {
	r, intent := o.run, o.hidden(intent)
	return r.write(func(tx *txn) {
		if call := r.state.OpenCall(callID); call != nil && !call.Announced {
			tx.add(r.node, &thread.Called{CallID: callID, Intent: intent})
			r.showIntent(intent)
		}
	})
}

// Approve puts a call through the policy and, if need be, to the user. The function that it returns
// waits for the verdict, and its error is the reason for a denial. The call's result withdraws the request.
func (o *Outside) Approve(callID string, intent tool.Intent) (wait func() error) {
	return o.run.gate(callID, o.hidden(intent), false)
}

// Stepped counts a step that made calls, and stops a run that is past a limit.
func (o *Outside) Stepped() error { return cmp.Or(o.run.checkProgress(), o.run.afford()) }

// Earlier returns what the agent has been told and has said, for one that has lost its own record of it.
// It is empty until the first Take.
func (o *Outside) Earlier() []llm.Message {
	o.run.engine.mu.Lock()
	defer o.run.engine.mu.Unlock()
	return o.run.state.Messages("")
}

// Returned stores the result of an open call. For any other it only withdraws the prompt.
func (o *Outside) Returned(callID string, result tool.Result, denied bool) error {
	r := o.run
	return r.engine.write(func(tx *txn) {
		if call := r.state.OpenCall(callID); call != nil {
			r.runaway.observe(call.Call, result.Text)
			tx.add(r.node, r.returned(callID, result, denied))
			r.setActivity(thinking)
		}
		for _, request := range r.node.Requests {
			if request.CallID == callID {
				tx.add(r.node, &thread.Answered{RequestID: request.ID, Answer: thread.Answer{Verdict: thread.Deny}})
			}
		}
	})
}
