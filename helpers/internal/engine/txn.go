package engine

import (
	"cmp"
	"slices"
	"time"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
)

// txn gathers events that are stored together. Summaries change as events are
// added, so later decisions in the txn see earlier ones; a run's State changes
// at the commit.
type txn struct {
	engine  *Engine
	events  []thread.Event
	touched []*node
	// erase names threads and streams whose earlier events go.
	erase []string
	// durable makes the commit wait for the disk.
	durable bool
	// at, if set, is the time to give events in place of now.
	at int64
}

// update runs change under the lock and commits what it added. A change that
// can refuse must do so before it adds anything.
func (e *Engine) update(change func(*txn) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.broken != nil {
		return e.broken
	}
	tx := &txn{engine: e}
	if err := change(tx); err != nil || len(tx.events) == 0 {
		return err
	}
	return tx.commit()
}

// command is an update on one thread by the user, who is told only once it is on disk.
func (e *Engine) command(id string, change func(*txn, *node) error) error {
	return e.update(func(tx *txn) error {
		if e.closing {
			return errClosing
		}
		n, err := e.find(id)
		if err != nil {
			return err
		}
		tx.durable = true
		return change(tx, n)
	})
}

func (tx *txn) event(id string, body thread.Body) thread.Event {
	tx.engine.seq++
	event := thread.Event{Seq: tx.engine.seq, Thread: id, At: cmp.Or(tx.at, time.Now().UnixMilli()), Body: body}
	tx.events = append(tx.events, event)
	return event
}

func (tx *txn) add(n *node, body thread.Body) {
	n.Summary = n.Apply(tx.event(n.ID, body))
	if !slices.Contains(tx.touched, n) {
		tx.touched = append(tx.touched, n)
	}
}

func (tx *txn) commit() error {
	e := tx.engine
	defer e.changed.Broadcast()
	summaries := make([]thread.Summary, len(tx.touched))
	for i, n := range tx.touched {
		summaries[i] = n.Summary
	}
	if err := e.options.Store.Append(tx.events, summaries, tx.durable, tx.erase...); err != nil {
		e.halt(err)
		return err
	}
	for _, event := range tx.events {
		if event.Thread == thread.ProjectWide {
			e.applyProjectWide(event)
		} else if n := e.nodes[event.Thread]; n != nil && n.run != nil && n.run.state != nil {
			n.run.state.Apply(event)
		}
	}
	for _, n := range tx.touched {
		e.touch(n)
		if n.Status.Running() && n.run == nil {
			e.launch(n)
		}
	}
	return nil
}

// halt ends all work once the log cannot be written. The log still says what was
// running, so the next start recovers as it does from a crash.
func (e *Engine) halt(err error) {
	e.broken = err
	for _, n := range e.order {
		if n.run != nil {
			n.run.cancel()
			n.run = nil
		}
		n.stopBackground()
		if !n.Status.AtRest() {
			n.Status, n.Requests = thread.Failed, nil
			n.Reason = say.Of(err)
			e.touch(n)
		}
	}
}
