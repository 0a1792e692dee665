package engine

import (
	"cmp"
	"encoding/json"
	"math"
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

// write is an update that has nothing to refuse.
func (e *Engine) write(change func(*txn)) error { return e.update(unrefused(change)) }

func unrefused(change func(*txn)) func(*txn) error {
	return func(tx *txn) error {
		change(tx)
		return nil
	}
}

// durably is an update by the user, who is told only once it is on disk.
func (e *Engine) durably(change func(*txn) error) error {
	return e.update(func(tx *txn) error {
		if e.closing {
			return errClosing
		}
		tx.durable = true
		return change(tx)
	})
}

// command is such an update on one thread.
func (e *Engine) command(id string, change func(*txn, *node) error) error {
	return e.durably(func(tx *txn) error {
		n, err := e.find(id)
		if err != nil {
			return err
		}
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

// Batch is one transaction by a layer that directs threads from outside. Its
// methods take only ids that exist.
type Batch struct{ tx *txn }

// Batch runs change under the engine's lock, and returns once what it did is on disk.
func (e *Engine) Batch(change func(Batch)) error {
	return e.durably(unrefused(func(tx *txn) { change(Batch{tx}) }))
}

// View returns a thread as the transaction has left it so far.
func (b Batch) View(id string) View { return b.tx.engine.nodes[id].view() }

// Create makes a thread, at rest.
func (b Batch) Create(created *thread.Created) (id string) { return b.tx.create(created).ID }

// Deliver puts an input in a thread's inbox and, if a thread sent it, shows it there too.
func (b Batch) Deliver(id string, input *thread.Input) {
	to := b.tx.engine.nodes[id]
	if input.From != nil && input.From.ID != "" {
		b.tx.add(b.tx.engine.nodes[input.From.ID], &thread.Sent{To: to.Ref(), Text: input.Text, Said: input.Said, Letter: input.Letter})
	}
	b.tx.deliver(to, input)
}

// Begin starts a run of a thread at rest, however it came to rest.
func (b Batch) Begin(id string) {
	if n := b.tx.engine.nodes[id]; n.Status.AtRest() {
		b.tx.begin(n, false)
	}
}

// Settle brings a thread to rest with a status, and ends what it left running.
func (b Batch) Settle(id string, moved thread.Moved) {
	n := b.tx.engine.nodes[id]
	if n.Status.AtRest() {
		b.tx.add(n, &moved)
	}
	b.tx.stop(n, ending{silent: true, Moved: moved})
}

// EndCommands ends what a thread has left running.
func (b Batch) EndCommands(id string) { b.tx.engine.nodes[id].stopBackground() }

// Record adds a value to a stream, which is a part of the log that belongs to
// no thread, and returns its seq.
func (b Batch) Record(stream string, value any) (seq int64) {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // only for a type that JSON cannot hold
	}
	b.tx.engine.options.Changed()
	return b.tx.event(stream, &thread.Recorded{Value: data}).Seq
}

// Records passes a stream's values to apply, oldest first.
func Records[T any](e *Engine, stream string, apply func(seq int64, value T)) (err error) {
	unread := e.Replay(stream, 0, math.MaxInt64, func(event thread.Event) {
		var value T
		if err = cmp.Or(err, json.Unmarshal(event.Body.(*thread.Recorded).Value, &value)); err == nil {
			apply(event.Seq, value)
		}
	})
	return cmp.Or(unread, err)
}
