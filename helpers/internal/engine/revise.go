package engine

import (
	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
)

// waking is the input that began a run, and the rest that it ended. No run outlasts the process, so it is not stored.
type waking struct {
	input  int64
	rested thread.Moved
}

// wake begins a run for the sake of the input with a seq.
func (tx *txn) wake(n *node, seq int64, input *thread.Input) {
	rested := thread.Moved{Status: n.Status, Cause: n.Cause, Reason: n.Reason, Quiet: n.Quiet, Back: true}
	if n.resumesWith() != nil {
		rested.With = n.StoppedWith
	}
	tx.begin(n, input.Source == thread.FromUser)
	n.woken = &waking{seq, rested}
}

// Revise replaces the text of a message of the user's that the model has not seen, or with none withdraws it.
// If that leaves a run that has yet to take a step with nothing to answer, the run is called off.
func (e *Engine) Revise(id string, seq int64, typed Typed) error {
	if typed.Text != "" {
		if err := e.clean(&typed); err != nil {
			return err
		}
	}
	return e.command(id, func(tx *txn, n *node) error {
		unread, err := e.unread(n)
		if err != nil {
			return err
		}
		message := unread[seq]
		if message == nil || message.Source != thread.FromUser {
			return say.Refuse("the agent has already read that message; send another to correct it")
		}
		revised := &thread.Revised{Input: seq, Text: typed.Text, Direct: typed.Helper != nil}
		if tx.add(n, revised); revised.Direct {
			typed.Attachments = message.Attachments
			tx.startDirectly(n, typed)
		}
		if !revised.Wakes() {
			delete(unread, seq)
			tx.callOff(n, unread)
		}
		return nil
	})
}

// unread returns, by seq, the inputs in a thread's inbox that deserve a step.
func (e *Engine) unread(n *node) (map[int64]*thread.Input, error) {
	inputs := map[int64]*thread.Input{}
	return inputs, e.options.Store.Replay(n.ID, n.TakenAt, n.Last, func(event thread.Event) {
		switch body := event.Body.(type) {
		case *thread.Input:
			if body.Wake {
				inputs[event.Seq] = body
			}
		case *thread.Revised:
			if !body.Wakes() {
				delete(inputs, body.Input)
			}
		}
	})
}

// callOff leaves aside what was unread before the thread was woken, since it rested in spite of that.
func (tx *txn) callOff(n *node, unread map[int64]*thread.Input) {
	if n.woken == nil || n.TakenAt > n.woken.input {
		return
	}
	for seq := range unread {
		if seq >= n.woken.input {
			return
		}
	}
	tx.endRun(n, ending{Moved: n.woken.rested})
}
