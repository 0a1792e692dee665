package engine

import (
	"encoding/json"

	"fanout/helpers/internal/thread"
)

// Batch is one transaction by a layer that directs threads from outside. Its
// methods take only ids that exist.
type Batch struct{ tx *txn }

// Batch runs change under the engine's lock, and returns once what it did is on disk.
func (e *Engine) Batch(change func(Batch)) error {
	return e.update(func(tx *txn) error {
		if e.closing {
			return errClosing
		}
		tx.durable = true
		change(Batch{tx})
		return nil
	})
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
	e.mu.Lock()
	through := e.seq
	e.mu.Unlock()
	if unread := e.options.Store.Replay(stream, 0, through, func(event thread.Event) {
		var value T
		if err == nil {
			err = json.Unmarshal(event.Body.(*thread.Recorded).Value, &value)
		}
		if err == nil {
			apply(event.Seq, value)
		}
	}); unread != nil {
		return unread
	}
	return err
}
