package engine

import (
	"context"
	"slices"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
)

// pause is a wait that a step's calls have asked for. It begins after the last
// of them has its result, so their order does not matter and no call stays open.
// A wait only blocks: reports and messages come through the inbox alone.
type pause struct {
	helpers []*node
	// askedAt is the seq of a message to the parent that awaits an answer.
	askedAt int64
	// mailFrom names those from whom any waking input is awaited.
	mailFrom say.Text
	// rest ends the run without another step, unless there is input.
	rest bool
}

// AwaitMail makes the step end in a wait for any input that wakes.
func (r *Run) AwaitMail(from say.Text) { r.pause.mailFrom = from }

// Rest makes the run end after this step's calls, unless input has come.
func (r *Run) Rest() { r.pause.rest = true }

func (r *Run) wait(pending pause) error {
	switch {
	case !pending.mailFrom.IsZero():
		return r.engine.await(r.ctx, func() bool {
			if r.awaitsHelpers = !r.woken(); r.awaitsHelpers {
				r.setActivity(say.F("Waiting for %s…", pending.mailFrom))
			}
			return !r.awaitsHelpers
		})
	case len(pending.helpers) > 0:
		return r.waitForHelpers(pending.helpers)
	case pending.askedAt > 0:
		return r.waitForAnswer(pending.askedAt)
	}
	return nil
}

// addressed reports whether the user or another agent has written to the thread.
func (r *Run) addressed() bool {
	return r.state.Unread(func(input *thread.Input) bool {
		return input.Source == thread.FromUser || input.Source == thread.Message
	})
}

func (r *Run) waitForHelpers(helpers []*node) error {
	if err := r.engine.await(r.ctx, func() bool {
		busy := atWork(helpers)
		if len(busy) == 0 || r.addressed() {
			return true
		}
		if !r.awaitsHelpers {
			r.awaitsHelpers = true
			r.engine.changed.Broadcast()
		}
		r.setActivity(say.F("Waiting for %s…", thread.Names(busy)))
		return false
	}); err != nil {
		return err
	}
	return r.write(func(tx *txn) {
		r.awaitsHelpers = false
		if busy := atWork(helpers); len(busy) > 0 {
			tx.notify(r.node, "A message ended your wait. Still at work, and will report: "+thread.Names(busy).String()+".")
		}
	})
}

// waitForAnswer gives up when the parent rests, or waits having seen the
// message; otherwise each would wait for the other.
func (r *Run) waitForAnswer(askedAt int64) error {
	parent := r.node.parent
	if err := r.engine.await(r.ctx, func() bool {
		r.setActivity(say.F("Waiting for an answer from the main agent…"))
		return r.addressed() || parent.run == nil || parent.run.awaitsHelpers && parent.TakenAt > askedAt
	}); err != nil {
		return err
	}
	return r.write(func(tx *txn) {
		if !r.addressed() {
			tx.notify(r.node, "No answer came from the main agent. Go on with your best assumption, and name it in your report.")
		}
	})
}

func atWork(helpers []*node) (busy []thread.Ref) {
	for _, helper := range helpers {
		if !helper.Status.AtRest() {
			busy = append(busy, helper.Ref())
		}
	}
	return busy
}

// AwaitRest returns once none of the threads is at work.
func (e *Engine) AwaitRest(ctx context.Context, ids []string) error {
	return e.await(ctx, func() bool {
		return !slices.ContainsFunc(ids, func(id string) bool { return !e.nodes[id].Status.AtRest() })
	})
}
